#include <algorithm>
#include <utility>

#include "base/fail.hpp"
#include "base/utf8.hpp"
#include "octavo/describe.hpp"
#include "octavo/json.hpp"
#include "stages/device.hpp"
#include "stages/entities/gliner_model.hpp"
#include "stages/entities/mentions.hpp"
#include "text/casing.hpp"
#include "text/regex.hpp"

namespace octavo {
namespace {

struct GlinerNer : EntityFinder, OnDevice {
  std::string model = "gliner-multi-pii";
  std::string modelFile;
  std::vector<std::string> labels = {
      "person", "organization",   "location", "email",   "phone_number", "url",
      "id",     "account_number", "zip_code", "address", "ip_address",   "date",
      "ssn",    "driver_license", "passport", "age",     "credit_card",  "medical_condition"};
  double threshold = 0.5;
  int chunkLength = 500;
  int chunkStride = 480;
  bool normaliseCasing = true;
  bool quantize = true;

  static auto describe() {
    return Describe<GlinerNer>("GlinerNer", Group::entities,
                               "Find entities of any kinds that you name, with a GLiNER model.")
        .reads<Document>("text")
        .writes<NerOutput>("ner")
        .keeps_input(true, true)
        .param("model", &GlinerNer::model,
               "gliner-multi-pii, gliner-pii-edge, gliner-small, gliner-multi, or the repository "
               "or folder of another model that has been exported to ONNX.",
               {.required = true})
        .param("modelFile", &GlinerNer::modelFile,
               "The model's graph, such as onnx/model.onnx, if not the usual one.",
               {.advanced = true})
        .param("labels", &GlinerNer::labels,
               "What to look for, in your own words. The wording affects the scores.")
        .param("threshold", &GlinerNer::threshold, "The lowest score to keep.",
               {.min = 0, .max = 1})
        .params_of<EntityFinder>()
        .param("chunkLength", &GlinerNer::chunkLength,
               "The characters that the model reads at once.", {.min = 1, .advanced = true})
        .param("chunkStride", &GlinerNer::chunkStride,
               "The most characters from one chunk to the next. Chunks always overlap by more "
               "words than the model's longest span.",
               {.min = 1, .advanced = true})
        .param("normaliseCasing", &GlinerNer::normaliseCasing,
               "Read a text that is mostly in capitals as if it were not.")
        .param("quantize", &GlinerNer::quantize,
               "On the CPU, compute span models in 16 bits: far faster, and about as exact as a "
               "half-precision graph.",
               {.advanced = true})
        .params_of<OnDevice>();
  }

  void prepare() {
    for (std::string& label : std::exchange(labels, {})) {
      if (std::ranges::count(labels, label) == 0) labels.push_back(std::move(label));
    }
  }

  NerOutput apply(const Call& call) const {
    const auto gliner = call.model<GlinerModel>(
        fmt::format("GlinerNer {} {} {} {}", device, quantize, modelFile, model),
        [&] { return std::make_shared<GlinerModel>(model, modelFile, device, quantize); });
    NerOutput output = entities(call, [&](std::string_view text) {
      return find(*gliner, normaliseCasing ? calm_capitals(text) : std::string(text));
    });
    output.json = to_json(in_units(output, OffsetUnit::code_point).entities);
    return output;
  }

  std::vector<Mention> find(const GlinerModel& gliner, std::string_view text) const {
    if (labels.empty()) return {};
    std::vector<GlinerModel::Ids> prompt;
    prompt.reserve(labels.size());
    for (const std::string& label : labels) prompt.push_back(gliner.encode(label));

    // Words as the models were trained to see them.
    static const Regex word(R"([\p{L}\p{N}_]++(?:-[\p{L}\p{N}_]++)*+|\S)");
    std::vector<Regex::Match> places;
    std::vector<GlinerModel::Ids> words;
    std::vector<int> costs;
    const int least_cost = (chunkLength - 1) / gliner.window_words() + 1;
    for (const Regex::Match& place : word.find_all(text)) {
      const std::string_view spelling = text.substr(place.begin, place.end - place.begin);
      GlinerModel::Ids ids = gliner.encode(spelling);
      if (ids.empty()) continue;
      const int space = !places.empty() && places.back().end < place.begin ? 1 : 0;
      costs.push_back(std::max(least_cost, space + static_cast<int>(count_code_points(spelling))));
      places.push_back(place);
      words.push_back(std::move(ids));
    }

    const std::vector<Window> windows =
        cut_windows(costs, {.budget = chunkLength,
                            .overlap = std::max(0, chunkLength - chunkStride),
                            .shared_words = gliner.span_words() + 1});
    std::vector<std::vector<ScoredSpan>> found(windows.size());
    parallel_for(windows.size(), [&](std::size_t w) {
      found[w] = gliner.score(prompt, words, windows[w], threshold);
    });
    std::vector<Mention> mentions;
    for (const ScoredSpan& span : choose_spans(windows, found)) {
      mentions.push_back(
          {places[span.begin].begin, places[span.end - 1].end, labels[span.label], span.score});
    }
    return mentions;
  }
};

const Registration<GlinerNer> registration;

}  // namespace
}  // namespace octavo
