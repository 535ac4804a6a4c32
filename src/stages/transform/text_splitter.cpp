#include "base/fail.hpp"
#include "base/stopwatch.hpp"
#include "octavo/describe.hpp"
#include "text/chunks.hpp"

namespace octavo {
namespace {

struct TextSplitter {
  int chunk_size = 500;
  int chunk_overlap = 0;

  static auto describe() {
    return Describe<TextSplitter>("TextSplitter", Group::transform,
                                  "Cut a text into chunks, at paragraphs, lines or sentences.")
        .reads<Document>("document")
        .writes<TextChunks>("chunks")
        .keeps_input(true, true)
        .param("chunk_size", &TextSplitter::chunk_size, "The most characters in a chunk.",
               {.min = 1})
        .param("chunk_overlap", &TextSplitter::chunk_overlap,
               "The most characters that a chunk repeats of the one before.", {.min = 0});
  }

  void prepare() const {
    if (chunk_overlap >= chunk_size) fail("chunk_overlap must be less than chunk_size.");
  }

  TextChunks apply(const Call& call) const {
    const Stopwatch stopwatch;
    const auto& document = call.input<Document>();
    return {.path = document.path,
            .chunks = cut_chunks(document.text, chunk_size, chunk_overlap),
            .processing_time = stopwatch.seconds()};
  }
};

const Registration<TextSplitter> registration;

}  // namespace
}  // namespace octavo
