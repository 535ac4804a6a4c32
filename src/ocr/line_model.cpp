#include "ocr/line_model.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/fail.hpp"
#include "base/utf8.hpp"

namespace octavo {
namespace {

constexpr auto kPrecision = engine::Precision::quick;
/// A common character beats the mean of the rare ones' logits by more than this when it is there.
constexpr float kRareMargin = 20;
constexpr float kSure = 0.9F;

LineStep step_of(std::span<const float> probabilities) {
  constexpr float kNegligible = 0.002F;
  LineStep step{.space_probability = probabilities.back()};
  for (int i = 0; i < std::ssize(probabilities); ++i) {
    if (probabilities[i] <= step.second_probability) continue;
    step.second = i;
    step.second_probability = probabilities[i];
    if (step.second_probability > step.best_probability) {
      std::swap(step.best, step.second);
      std::swap(step.best_probability, step.second_probability);
    }
    // The commonest classes come first, so most steps are settled early.
    if (step.best_probability + step.second_probability > 1 - kNegligible) break;
  }
  return step;
}

std::span<float> pixel(const engine::Map& map, std::size_t x) {
  return {map.data + x * map.channels, static_cast<std::size_t>(map.channels)};
}

engine::Layers classifier(engine::Filter filter) {
  const int outputs = filter.outputs();
  engine::Layers layers = {{.channels = static_cast<int>(filter.weights.size()) / outputs},
                           {.op = engine::Op::convolve, .channels = outputs, .inputs = {{0}}},
                           {.op = engine::Op::softmax, .channels = outputs, .inputs = {{1}}}};
  layers[1].filters.push_back(std::move(filter));
  return layers;
}

/// One output that stands for all the classes left out, and then those of `classes`.
engine::Filter narrowed(const engine::Filter& full, const std::vector<int>& classes) {
  const std::size_t count = full.bias.size();
  const auto narrow_row = [&](const float* row, std::vector<float>& out) {
    const std::size_t rest = out.size();
    out.push_back(std::reduce(row, row + count));
    for (const int kept : classes) {
      out.push_back(row[kept]);
      out[rest] -= row[kept];
    }
    out[rest] /= static_cast<float>(count - classes.size());
  };
  engine::Filter narrow;
  for (std::size_t at = 0; at < full.weights.size(); at += count) {
    narrow_row(&full.weights[at], narrow.weights);
  }
  narrow_row(full.bias.data(), narrow.bias);
  narrow.bias[0] += kRareMargin;
  return narrow;
}

/// The sum of a narrowed classifier's probabilities, but for the first.
float common_share(std::span<const float> probabilities) {
  if (probabilities[0] < 0.5F) return 1 - probabilities[0];
  return std::reduce(probabilities.begin() + 1, probabilities.end(), 1e-30F);
}

/// Calls `read(step, probabilities)` for each of `steps`.
void classify_steps(const engine::Net& net, const engine::Map& features,
                    std::span<const std::size_t> steps, auto&& read) {
  constexpr std::size_t kBatch = 16;  // Whose probabilities stay in the cache.
  for (std::size_t first = 0; first < steps.size(); first += kBatch) {
    const auto batch = steps.subspan(first, std::min(kBatch, steps.size() - first));
    net.run(
        1, static_cast<int>(batch.size()),
        [&](const engine::Map& input) {
          for (std::size_t i = 0; i < batch.size(); ++i) {
            std::ranges::copy(pixel(features, batch[i]), pixel(input, i).begin());
          }
        },
        [&](const engine::Map& output) {
          for (std::size_t i = 0; i < batch.size(); ++i) read(batch[i], pixel(output, i));
        });
  }
}

}  // namespace

bool is_rare(std::string_view character) {
  std::size_t at = 0;
  return !character.empty() && next_code_point(character, at) >= U'\u2300';
}

std::vector<Glyph> decode_steps(std::span<const LineStep> steps,
                                std::span<const std::string> dictionary) {
  const auto is_glyph = [&](int id) {
    return id > 0 && id <= std::ssize(dictionary) && dictionary[id - 1] != " " &&
           dictionary[id - 1] != "\u3000";
  };
  std::vector<Glyph> glyphs;
  Glyph next;
  for (std::size_t t = 0; t < steps.size(); ++t) {
    const LineStep& step = steps[t];
    const int before = t > 0 ? steps[t - 1].best : 0;
    const int after = t + 1 < steps.size() ? steps[t + 1].best : 0;
    const double centre = (static_cast<double>(t) + 0.5) / static_cast<double>(steps.size());
    // A character often spills into the step beside it, which changes nothing.
    const bool harmless = !is_glyph(step.second) || step.second == before || step.second == after;
    const double rival = harmless ? 0 : step.second_probability;
    next.space = std::max<double>(next.space, step.space_probability);
    if (!is_glyph(step.best)) {
      next.spaced = next.spaced || step.best != 0;
      Glyph& near = glyphs.empty() || next.spaced ? next : glyphs.back();
      near.doubt = std::max(near.doubt, rival);
    } else if (step.best == before) {
      Glyph& same = glyphs.back();
      same.score = std::max<double>(same.score, step.best_probability);
      same.centre += (centre - same.centre) / ++same.steps;
    } else {
      next.text = dictionary[step.best - 1];
      next.score = step.best_probability;
      next.centre = centre;
      glyphs.push_back(std::exchange(next, {}));
    }
  }
  if (!glyphs.empty()) glyphs.back().doubt = std::max(glyphs.back().doubt, next.doubt);
  for (Glyph& glyph : glyphs) glyph.doubt = std::max(glyph.doubt, 1 - glyph.score);
  return glyphs;
}

LineModel::LineModel(const Bytes& onnx, std::vector<std::string> dictionary, int device)
    : dictionary_(std::move(dictionary)) {
  const Bytes file = onnx.load();
  if (auto layers = device < 0 ? engine::import_layers(file.view()) : std::nullopt) {
    check_classes(layers->back().channels);
    split_off_classifier(*layers);
    model_.emplace(std::move(*layers), kCentred);
  } else {
    model_.emplace(load_network(file, {.device = device}), kCentred);
  }
}

void LineModel::check_classes(int count) const {
  if (count == std::ssize(dictionary_) + 2) return;
  fail("The recogniser tells {} characters apart, but its inference.yml lists {}. Get both anew.",
       count - 2, dictionary_.size());
}

/// Only if it is a layer of its own, which it is when it has thousands of classes.
void LineModel::split_off_classifier(engine::Layers& layers) {
  const int count = static_cast<int>(layers.size());
  if (count < 4) return;
  engine::Layer& last = layers[count - 2];
  if (layers.back().op != engine::Op::softmax || last.op != engine::Op::convolve ||
      !last.pointwise() || last.residual || last.filters.size() != 1 ||
      last.filters[0].activation != engine::Activation::none ||
      last.inputs != std::vector<engine::Operand>{{count - 3}}) {
    return;
  }
  for (int id = 0; id < last.channels; ++id) {
    const bool listed = id > 0 && id <= std::ssize(dictionary_);
    if (!listed || !is_rare(dictionary_[id - 1])) narrow_classes_.push_back(id);
  }
  if (2 * std::ssize(narrow_classes_) > last.channels) return;
  narrow_classifier_.emplace(classifier(narrowed(last.filters[0], narrow_classes_)));
  full_classifier_.emplace(classifier(std::move(last.filters[0])));
  layers.resize(count - 2);
}

/// A rare character is several steps wide, so it cannot hide in or beside a step that surely holds
/// a common one. Only the other steps need all the classes; and if one is rare, all steps get them.
std::vector<LineStep> LineModel::classify(const engine::Map& features, bool may_be_rare) const {
  std::vector<LineStep> steps(features.width);
  std::vector<std::size_t> all(steps.size());
  std::iota(all.begin(), all.end(), 0);
  std::vector<bool> settled(steps.size() + 2);  // One place to the right.
  classify_steps(narrow_classifier_->at(kPrecision), features, all,
                 [&](std::size_t t, std::span<const float> probabilities) {
                   LineStep step = step_of(probabilities.subspan(1));
                   const bool sure = step.best_probability > kSure && step.best != 0;
                   if (sure) settled[t] = settled[t + 1] = settled[t + 2] = true;
                   const float common = common_share(probabilities);
                   steps[t] = {narrow_classes_[step.best], narrow_classes_[step.second],
                               step.best_probability / common, step.second_probability / common,
                               step.space_probability / common};
                   if (may_be_rare && probabilities[0] > 0.5F) steps[t].best = -1;
                 });
  if (!may_be_rare) return steps;
  const auto open = std::ranges::stable_partition(
      all, [&](std::size_t t) { return settled[t + 1] && steps[t].best >= 0; });
  bool rare = false;
  const auto in_full = [&](std::size_t t, std::span<const float> probabilities) {
    steps[t] = step_of(probabilities);
    rare = rare || !std::ranges::binary_search(narrow_classes_, steps[t].best);
  };
  const engine::Net& full = full_classifier_->at(kPrecision);
  classify_steps(full, features, open, in_full);
  if (rare) classify_steps(full, features, {all.begin(), open.begin()}, in_full);
  return steps;
}

std::vector<Glyph> LineModel::read(const Pixmap& line, bool may_be_rare) const {
  std::vector<LineStep> steps;
  model_->run(line, kPrecision, [&](const engine::Map& output) {
    if (full_classifier_) {
      steps = classify(output, may_be_rare);
      return;
    }
    check_classes(output.channels);
    for (int t = 0; t < output.width; ++t) steps.push_back(step_of(pixel(output, t)));
  });
  return decode_steps(steps, dictionary_);
}

}  // namespace octavo
