#include <set>
#include <string_view>
#include <tuple>
#include <vector>

#include "base/fail.hpp"
#include "octavo/describe.hpp"
#include "text/layout.hpp"

namespace octavo {
namespace {

auto identity(const Box& box) {
  return std::tuple(box.x, box.y, box.width, box.height, std::string_view(box.text));
}

struct DocumentDelta {
  static auto describe() {
    return Describe<DocumentDelta>(
               "DocumentDelta", Group::transform,
               "Keep the words that the second Document has and the first lacks, one to a line.")
        .reads<Document>("document")
        .reads<Document>("merged")
        .writes<Document>("delta")
        .reads_failures()
        .keeps_input(true, true);
  }

  static Document apply(const Call& call) {
    if (call.inputs()[1].is_null()) fail("This row lacks the second Document.");
    const Document none;
    const auto& before = call.inputs()[0].is_null() ? none : call.input<Document>(0);
    const auto& after = call.input<Document>(1);

    std::set<decltype(identity(Box{}))> known;
    for (const Box& box : before.bboxes) known.insert(identity(box));
    std::vector<Box> added;
    for (const Box& box : after.bboxes) {
      if (!known.contains(identity(box))) added.push_back(box);
    }
    Document delta = plain_document(std::move(added), "\n");
    delta.type = after.type;
    const bool first_failed = !before.exception.empty() && before.exception != kNoEmbeddedImages;
    delta.exception = first_failed ? before.exception : after.exception;
    return delta;
  }
};

const Registration<DocumentDelta> registration;

}  // namespace
}  // namespace octavo
