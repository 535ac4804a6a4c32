#include "imaging/ink.hpp"
#include "octavo/describe.hpp"

namespace octavo {
namespace {

struct FitBoxesToInk : InkLimits {
  static auto describe() {
    return Describe<FitBoxesToInk>("FitBoxesToInk", Group::transform,
                                   "Grow boxes until they cover the glyphs that they cut.")
        .reads<Image>("image")
        .reads<DetectorOutput, Document>("boxes")
        .writes<void>("boxes")
        .keeps_input(true, true)
        .param("maxGrowAlong", &InkLimits::along, "The most that an end grows, in box heights.",
               {.min = 0, .max = 5})
        .param("maxGrowAcross", &InkLimits::across,
               "The most that the top or bottom grows, in box heights.", {.min = 0, .max = 5})
        .param("gapRatio", &InkLimits::gap,
               "The widest blank that an end grows over, in box heights.", {.min = 0, .max = 1});
  }

  Value apply(const Call& call) const {
    const auto fit = [&](auto record) -> Value {
      if (!record.bboxes.empty()) {
        record.bboxes =
            fit_to_ink(call.input<Image>().pixels(Channels::grey), record.bboxes, *this);
      }
      return record;
    };
    const auto* document = call.inputs().at(1).get_if<Document>();
    return document != nullptr ? fit(*document) : fit(call.input<DetectorOutput>(1));
  }
};

const Registration<FitBoxesToInk> registration;

}  // namespace
}  // namespace octavo
