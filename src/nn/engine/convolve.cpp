#include "nn/engine/convolve.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/fail.hpp"
#include "octavo/call.hpp"

namespace octavo::engine {
namespace {

constexpr int kTileStep = 24;      // Whole groups of rows for every instruction set.
constexpr int kTileFloats = 4096;  // A tile's widest stage then stays in the first-level cache.
constexpr int kTaskPixels = 1536;  // A multiple of kTileStep.
constexpr int kLeastTaskRows = 4;  // Neighbouring tasks both convert the rows that they share.

/// A filter that sums fewer inputs than this gains little time from 8 bits, and loses most.
constexpr int kLeastQuickDepth = 32;

/// The largest integer that an input becomes.
float input_levels(bool quick) { return quick ? 255 : 4095; }

Scale scale_for(Range range, int bytes, bool quick) {
  if (bytes == sizeof(float)) return {};
  // One level is spare, since rounding the zero moves the others by up to half.
  const float step = std::max(range.high - range.low, 1e-20F) / (input_levels(quick) - 1);
  return {step, std::ceil(-range.low / step)};
}

/// Rounds one input's weights to integers, and files them under `word`'s place `slot`.
template <class T>
void pack_row(const float* weights, const float* factors, int outputs, int lanes,
              std::size_t vector_words, std::int32_t* word, int slot, float* sums) {
  constexpr int kPerWord = 4 / sizeof(T);
  for (int first = 0; first < outputs; first += lanes, word += vector_words) {
    T* to = reinterpret_cast<T*>(word) + slot;
    for (int o = first; o < std::min(outputs, first + lanes); ++o, to += kPerWord) {
      constexpr float kRounder = std::is_integral_v<T> ? 12582912 : 0;
      const float rounded = (weights[o] * factors[o] + kRounder) - kRounder;
      const auto value = static_cast<T>(rounded);
      std::memcpy(to, &value, sizeof(T));
      sums[o] += rounded;
    }
  }
}

}  // namespace

/// Memory that a thread uses again for each task.
struct Convolution::Scratch {
  template <class T>
  static T* reserve(Tensor& tensor, std::size_t count) {
    const auto bytes = static_cast<std::int64_t>(count * sizeof(T) + 4 * kSlack);
    if (!tensor.data || tensor.shape[0] < bytes) tensor = Tensor::allocate(Element::uint8, {bytes});
    return static_cast<T*>(tensor.data.get());
  }

  Tensor rows;
  Tensor integers;
  Tensor floats;
};

void for_stretches(std::size_t count, std::size_t size,
                   const std::function<void(std::size_t, std::size_t)>& body) {
  if (count <= size) return body(0, count);
  parallel_for((count + size - 1) / size,
               [&](std::size_t i) { body(i * size, std::min(count, (i + 1) * size)); });
}

Convolution::Stage Convolution::pack(const Filter& filter, int rows, int inputs, bool quick) const {
  const Multiplier& multiplier = quick ? kernels_->quick : kernels_->exact;
  const int lanes = kernels_->lanes;
  const int outputs = filter.outputs();
  const int padded = (outputs + lanes - 1) / lanes * lanes;
  const int depth = static_cast<int>(filter.weights.size() / outputs);
  const int per_row = depth / rows;
  const int per_word = 4 / multiplier.bytes;
  const int words = (per_row + per_word - 1) / per_word;
  const Tensor storage = Tensor::allocate(Element::int32, {rows * words + 3, padded});
  std::memset(storage.data.get(), 0, storage.bytes());
  float* steps = storage.values<float>().data();
  float* sums = steps + padded;
  float* bias = sums + padded;
  std::int32_t* weights = storage.values<std::int32_t>().data() + std::ptrdiff_t{3} * padded;
  std::ranges::copy(filter.bias, bias);

  std::vector<float> largest(outputs, 1e-20F);
  std::vector<float> total(outputs);
  for (std::size_t at = 0; at < filter.weights.size(); at += outputs) {
    for (int o = 0; o < outputs; ++o) {
      largest[o] = std::max(largest[o], std::abs(filter.weights[at + o]));
      total[o] += std::abs(filter.weights[at + o]);
    }
  }
  // No sum of products may overflow, whatever the inputs and however the weights round.
  const float most_total = 0x1p31F / (input_levels(quick) + 1) - static_cast<float>(depth);
  const float most_weight = quick ? 127 : 32767;
  std::vector<float> factors(outputs);
  for (int o = 0; o < outputs; ++o) {
    if (!std::isfinite(total[o])) fail("The model's weights are damaged. Fetch it again.");
    steps[o] = per_word == 1 ? 1 : std::max(largest[o] / most_weight, total[o] / most_total);
    factors[o] = 1 / steps[o];
  }
  const auto pack_input = per_word == 1   ? pack_row<float>
                          : per_word == 2 ? pack_row<std::int16_t>
                                          : pack_row<std::int8_t>;
  for (int k = 0; k < depth; ++k) {
    const std::ptrdiff_t word = k / per_row * words + k % per_row / per_word;
    pack_input(&filter.weights[static_cast<std::size_t>(k) * outputs], factors.data(), outputs,
               lanes, static_cast<std::size_t>(rows) * words * lanes, weights + word * lanes,
               k % per_row % per_word, sums);
  }
  return {storage,           {weights, steps, sums, bias, outputs, rows, words},
          &multiplier,       quick,
          filter.activation, inputs};
}

Convolution::Convolution(const Layer& layer, const Kernels& kernels, bool quick)
    : kernels_(&kernels), y_(layer.y), x_(layer.x) {
  for (const Operand& input : layer.inputs) zooms_.push_back(input.zoom);
  int widest = 1;
  for (const Filter& filter : layer.filters) {
    const int depth = static_cast<int>(filter.weights.size() / filter.outputs());
    const bool first = stages_.empty();
    const int inputs = first ? depth / (y_.size * x_.size) : depth;
    stages_.push_back(
        pack(filter, first ? y_.size : 1, inputs, quick && depth >= kLeastQuickDepth));
    widest = std::max({widest, inputs, filter.outputs()});
  }
  tile_ = std::clamp(kTileFloats / widest / kTileStep, 1, 4) * kTileStep;
}

Product Convolution::quantize_tile(const Stage& stage, const float* input, int pixels,
                                   Scratch& scratch, std::optional<float> gelu_up_to) const {
  constexpr float kLeastGelu = -0.175F;
  const int bytes = stage.multiplier->bytes;
  const std::size_t pixel_bytes = static_cast<std::size_t>(stage.inputs) * bytes;
  const std::size_t count = static_cast<std::size_t>(stage.inputs) * pixels;
  const Range range =
      gelu_up_to ? Range{kLeastGelu, *gelu_up_to} : kernels_->widen({}, input, count);
  const Scale scale = scale_for(range, bytes, stage.quick);
  auto* integers = Scratch::reserve<std::byte>(scratch.integers, tile_ * pixel_bytes);
  if (gelu_up_to) {
    stage.multiplier->quantize_gelu(input, count, scale, integers);
  } else {
    stage.multiplier->quantize(input, count, 1, 1, scale, integers, 0);
  }
  return {.input = integers, .pixel_bytes = pixel_bytes, .scale = scale, .pixels = pixels};
}

/// Joins, zooms, pads and converts the rows from `top` to `bottom`, which may lie outside the map.
Product Convolution::quantize_rows(std::span<const Map> inputs, int top, int bottom,
                                   Scratch& scratch) const {
  const Multiplier& multiplier = *stages_[0].multiplier;
  const int height = inputs[0].height * zooms_[0];
  const int width = inputs[0].width * zooms_[0];
  Range range;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const int first = std::max(top, 0) / zooms_[i];
    const int last = (std::min(bottom, height) - 1) / zooms_[i];
    range = kernels_->widen(range, inputs[i].row(first), (last + 1 - first) * inputs[i].row_size());
  }
  const Scale scale = scale_for(range, multiplier.bytes, stages_[0].quick);
  const std::size_t channels = stages_[0].inputs;
  const std::size_t pixel_bytes = channels * multiplier.bytes;
  const std::size_t row_bytes = (x_.before + width + x_.after) * pixel_bytes;
  auto* const rows = Scratch::reserve<std::byte>(
      scratch.rows, (bottom - top) * row_bytes + pixel_bytes * kMostRows * x_.stride);
  const std::vector<float> zeros(channels + kSlack / sizeof(float));
  const auto pad = [&](std::byte* at, int pixels) {
    multiplier.quantize(zeros.data(), channels, 1, pixels, scale, at, pixel_bytes);
  };
  for (int y = top; y < bottom; ++y) {
    std::byte* at = rows + (y - top) * row_bytes;
    if (y < 0 || y >= height) {
      pad(at, x_.before + width + x_.after);
      continue;
    }
    pad(at, x_.before);
    at += x_.before * pixel_bytes;
    pad(at + width * pixel_bytes, x_.after);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      const Map& map = inputs[i];
      const bool whole = inputs.size() == 1 && zooms_[i] == 1;
      multiplier.quantize(map.row(y / zooms_[i]), whole ? map.row_size() : map.channels,
                          whole ? 1 : map.width, zooms_[i], scale, at, pixel_bytes);
      at += static_cast<std::size_t>(map.channels) * multiplier.bytes;
    }
  }
  return {.input = rows,
          .pixel_bytes = pixel_bytes * x_.stride,
          .row_bytes = row_bytes,
          .scale = scale};
}

void Convolution::run_tile(Product product, const float* residual, float* output,
                           Scratch& scratch) const {
  for (const Stage& stage : stages_) {
    const bool last = &stage == &stages_.back();
    const std::size_t count = static_cast<std::size_t>(product.pixels) * stage.filter.outputs;
    product.relu = stage.activation == Activation::relu;
    product.residual = last ? residual : nullptr;
    product.output = last ? output : Scratch::reserve<float>(scratch.floats, count);
    const float highest = stage.multiplier->multiply(stage.filter, product);
    const Stage* next = last ? nullptr : &stage + 1;
    const bool defer = next && stage.activation == Activation::gelu;
    if (!product.relu && !defer) kernels_->activate(stage.activation, product.output, count);
    if (!next) return;
    product = quantize_tile(*next, product.output, product.pixels, scratch,
                            defer ? std::optional(highest) : std::nullopt);
  }
}

void Convolution::run(std::span<const Map> inputs, const float* residual, const Map& output) const {
  static thread_local Scratch scratch;
  const auto finish = [&](const Product& product, std::size_t pixel) {
    const std::size_t at = pixel * output.channels;
    run_tile(product, residual ? residual + at : nullptr, output.data + at, scratch);
  };
  if (y_ == Axis{} && x_ == Axis{} && inputs.size() == 1 && zooms_[0] == 1) {
    return for_stretches(output.pixels(), kTaskPixels, [&](std::size_t begin, std::size_t end) {
      for (std::size_t pixel = begin; pixel < end; pixel += tile_) {
        const int pixels = static_cast<int>(std::min<std::size_t>(tile_, end - pixel));
        finish(
            quantize_tile(stages_[0], inputs[0].data + pixel * inputs[0].channels, pixels, scratch),
            pixel);
      }
    });
  }
  const int task_rows = std::max(kLeastTaskRows, kTaskPixels / output.width);
  for_stretches(output.height, task_rows, [&](std::size_t begin, std::size_t end) {
    const int top = static_cast<int>(begin) * y_.stride - y_.before;
    const int bottom = static_cast<int>(end - 1) * y_.stride - y_.before + y_.size;
    const Product rows = quantize_rows(inputs, top, bottom, scratch);
    for (std::size_t y = begin; y < end; ++y) {
      for (int x = 0; x < output.width; x += tile_) {
        Product tile = rows;
        tile.input += (y - begin) * y_.stride * rows.row_bytes + x * rows.pixel_bytes;
        tile.pixels = std::min(tile_, output.width - x);
        finish(tile, y * output.width + x);
      }
    }
  });
}

}  // namespace octavo::engine
