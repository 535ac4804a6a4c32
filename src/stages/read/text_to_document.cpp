#include "octavo/describe.hpp"

namespace octavo {
namespace {

struct TextToDocument {
  static auto describe() {
    return Describe<TextToDocument>("TextToDocument", Group::read,
                                    "Wrap plain text as a Document with no boxes.")
        .reads<std::string>("value")
        .writes<Document>("text")
        .keeps_input(true, true);
  }

  static Document apply(const Call& call) {
    return {.text = call.input<std::string>(), .type = "text"};
  }
};

const Registration<TextToDocument> registration;

}  // namespace
}  // namespace octavo
