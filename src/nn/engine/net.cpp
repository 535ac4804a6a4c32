#include "nn/engine/net.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <mutex>
#include <numeric>

#include "base/fail.hpp"

namespace octavo::engine {
namespace {

constexpr std::size_t kSlackFloats = kSlack / sizeof(float);
constexpr int kMostZoom = 32;

/// Memory for one run's maps. It is kept for later runs of any network, since fresh pages cost
/// about as much as the arithmetic on them: there are as many blocks as runs were ever at once.
class Arena {
 public:
  explicit Arena(std::size_t floats) {
    {
      const std::scoped_lock lock(mutex);
      if (!idle.empty()) {
        block_ = std::move(idle.back());
        idle.pop_back();
      }
    }
    if (block_.data && block_.count() >= floats) return;
    block_ = {};
    block_ = Tensor::allocate(Element::float32, {static_cast<std::int64_t>(floats + floats / 2)});
  }
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena() {
    const std::scoped_lock lock(mutex);
    idle.push_back(std::move(block_));
  }

  float* data() const { return block_.values<float>().data(); }

 private:
  static inline std::mutex mutex;
  static inline std::vector<Tensor> idle;
  Tensor block_;
};

/// Calls `body(y)` for each row of `map`, on any idle workers.
void for_rows(const Map& map, auto&& body) {
  constexpr std::size_t kTaskFloats = 1 << 17;
  for_stretches(map.height, 1 + kTaskFloats / map.row_size(),
                [&](std::size_t begin, std::size_t end) {
                  for (std::size_t y = begin; y < end; ++y) body(static_cast<int>(y));
                });
}

void slide(const Kernels& kernels, const Layer& layer, const Map& input, const Map& output) {
  for_rows(output, [&](int y) {
    const int top = y * layer.y.stride - layer.y.before;
    const int first = std::max(top, 0);
    WindowRow row{.input = input.row(first),
                  .rows = std::min(top + layer.y.size, input.height) - first,
                  .width = input.width,
                  .channels = input.channels,
                  .x = layer.x,
                  .output = output.row(y)};
    if (layer.op == Op::maximum) return kernels.window(row);
    const Filter& filter = layer.filters[0];
    row.weights =
        &filter.weights[static_cast<std::size_t>(first - top) * layer.x.size * input.channels];
    row.bias = filter.bias.data();
    kernels.window(row);
    kernels.activate(filter.activation, row.output, output.row_size());
  });
}

void mean(const Kernels& kernels, const Map& input, const Map& output) {
  const int channels = input.channels;
  std::vector<float> sums(static_cast<std::size_t>(input.height) * channels + kSlackFloats);
  const float one = 1;
  for_rows(input, [&](std::size_t y) {
    kernels.combine(&one, 0, input.row(static_cast<int>(y)), channels, input.width, channels,
                    &sums[y * channels]);
  });
  const float share = 1 / static_cast<float>(input.pixels());
  kernels.combine(&share, 0, sums.data(), channels, input.height, channels, output.data);
}

void blend(const Kernels& kernels, const Layer& layer, const std::vector<Map>& maps,
           const Map& output) {
  const Map& input = maps[layer.inputs[0].layer];
  std::vector<float> gate(output.channels + kSlackFloats, layer.number);
  for (int c = 0; c < output.channels; ++c) {
    gate[c] += layer.inputs.size() > 1 ? maps[layer.inputs[1].layer].data[c] : 1;
  }
  const int zoom = layer.residual ? layer.residual->zoom : 1;
  for_rows(output, [&](int y) {
    const float* residual = layer.residual ? maps[layer.residual->layer].row(y / zoom) : nullptr;
    kernels.blend(input.row(y), gate.data(), residual, zoom, output.width, output.channels,
                  output.row(y));
  });
}

void unfold(const Map& input, const Map& output) {
  const std::size_t pair = 2 * static_cast<std::size_t>(output.channels);
  for_rows(output, [&](int y) {
    const float* from = input.row(y / 2) + y % 2 * pair;
    float* to = output.row(y);
    for (int x = 0; x < input.width; ++x, from += 2 * pair, to += pair) {
      // A detector's last layer has one channel, for which a call would cost more than the copy.
      pair == 2 ? std::memcpy(to, from, 2 * sizeof(float))
                : std::memcpy(to, from, pair * sizeof(float));
    }
  });
}

void normalize(float epsilon, const Map& input, const Map& output) {
  const int channels = input.channels;
  for (std::size_t at = 0; at < input.pixels() * channels; at += channels) {
    const float* x = input.data + at;
    const float mean = std::reduce(x, x + channels) / static_cast<float>(channels);
    const float squares = std::transform_reduce(x, x + channels, 0.0F, std::plus(),
                                                [&](float v) { return (v - mean) * (v - mean); });
    const float factor = 1 / std::sqrt(squares / static_cast<float>(channels) + epsilon);
    std::transform(x, x + channels, output.data + at, [&](float v) { return (v - mean) * factor; });
  }
}

void attend(const Kernels& kernels, const Layer& layer, const Map& input, const Map& output) {
  const std::size_t steps = input.pixels();
  const int count = static_cast<int>(steps);
  const std::size_t channels = output.channels;
  const int depth = output.channels / layer.heads;
  std::vector<float> keys(depth * steps + kSlackFloats);  // One head's, transposed and scaled.
  std::vector<float> scores(steps + kSlackFloats);
  for (std::size_t head = 0; head < channels; head += depth) {
    const float* queries = input.data + head;
    for (std::size_t t = 0; t < steps; ++t) {
      for (int d = 0; d < depth; ++d) {
        keys[d * steps + t] = queries[(3 * t + 1) * channels + d] * layer.number;
      }
    }
    for (std::size_t t = 0; t < steps; ++t) {
      kernels.combine(queries + 3 * t * channels, 1, keys.data(), steps, depth, count,
                      scores.data());
      kernels.softmax(scores.data(), count, scores.data());
      kernels.combine(scores.data(), 1, queries + 2 * channels, 3 * channels, count, depth,
                      output.data + t * channels + head);
    }
  }
}

}  // namespace

Net::Net(const Layers& layers, Precision precision, const Kernels& kernels)
    : kernels_(&kernels), convolutions_(layers.size()), last_readers_(layers.size()) {
  for (std::size_t i = 0; i < layers.size(); ++i) {
    const Layer& layer = layers[i];
    layers_.push_back({layer.op,
                       layer.channels,
                       layer.inputs,
                       layer.residual,
                       layer.y,
                       layer.x,
                       {},
                       layer.number,
                       layer.heads});
    if (layer.op == Op::convolve) {
      convolutions_[i].emplace(layer, kernels, precision == Precision::quick);
    } else if (layer.op == Op::depthwise) {
      Filter& filter = layers_[i].filters.emplace_back(layer.filters[0]);
      filter.weights.resize(filter.weights.size() + kSlackFloats);
      filter.bias.resize(filter.bias.size() + kSlackFloats);
    }
    for (const Operand& input : layer.inputs) last_readers_[input.layer] = i;
    if (layer.residual) last_readers_[layer.residual->layer] = i;
  }
}

std::vector<Map> Net::shapes(int height, int width) const {
  std::vector<Map> maps;
  for (const Layer& layer : layers_) {
    const auto size_of = [&](Operand operand) {
      const Map& map = maps[operand.layer];
      return std::pair(map.height * operand.zoom, map.width * operand.zoom);
    };
    const std::pair in =
        layer.op == Op::input ? std::pair(height, width) : size_of(layer.inputs[0]);
    std::pair out(layer.y.places(in.first), layer.x.places(in.second));
    if (layer.op == Op::mean) out = {1, 1};
    if (layer.op == Op::unfold) out = {2 * in.first, 2 * in.second};
    bool fits =
        out.first > 0 && out.second > 0 && (!layer.residual || size_of(*layer.residual) == out);
    if (layer.op == Op::convolve) {
      for (const Operand& input : layer.inputs) fits = fits && size_of(input) == in;
    }
    // Each `unfold` doubles the sides, so a damaged graph could ask for any size.
    fits = fits && out.first / kMostZoom <= height && out.second / kMostZoom <= width;
    if (!fits) fail("The model cannot take a picture of {} by {} pixels.", width, height);
    maps.push_back({nullptr, out.first, out.second, layer.channels});
  }
  return maps;
}

/// Puts each map in the first gap among those that are still to be read.
std::vector<std::size_t> Net::offsets(const std::vector<Map>& maps, std::size_t& total) const {
  struct Block {
    std::size_t begin, end, last_reader;
  };
  std::vector<Block> live;
  std::vector<std::size_t> offsets;
  for (std::size_t i = 0; i < maps.size(); ++i) {
    const std::size_t size =
        (maps[i].pixels() * maps[i].channels / kSlackFloats + 2) * kSlackFloats;
    std::erase_if(live, [&](const Block& block) { return block.last_reader < i; });
    std::size_t begin = 0;
    auto next = live.begin();
    for (; next != live.end() && next->begin < begin + size; ++next) begin = next->end;
    live.insert(next, {begin, begin + size, last_readers_[i]});
    offsets.push_back(begin);
    total = std::max(total, begin + size);
  }
  return offsets;
}

void Net::run_layer(std::size_t index, const std::vector<Map>& maps) const {
  const Layer& layer = layers_[index];
  const Map& input = maps[layer.inputs[0].layer];
  const Map& output = maps[index];
  switch (layer.op) {
    case Op::convolve: {
      std::vector<Map> inputs;
      inputs.reserve(layer.inputs.size());
      for (const Operand& operand : layer.inputs) inputs.push_back(maps[operand.layer]);
      const float* residual = layer.residual ? maps[layer.residual->layer].data : nullptr;
      return convolutions_[index]->run(inputs, residual, output);
    }
    case Op::depthwise:
    case Op::maximum:
      return slide(*kernels_, layer, input, output);
    case Op::mean:
      return mean(*kernels_, input, output);
    case Op::blend:
      return blend(*kernels_, layer, maps, output);
    case Op::unfold:
      return unfold(input, output);
    case Op::normalize:
      return normalize(layer.number, input, output);
    case Op::attend:
      return attend(*kernels_, layer, input, output);
    case Op::softmax:
      for (std::size_t at = 0; at < input.pixels() * input.channels; at += input.channels) {
        kernels_->softmax(input.data + at, input.channels, output.data + at);
      }
      return;
    case Op::input:
      return;
  }
}

void Net::run(int height, int width, const std::function<void(const Map&)>& fill,
              const std::function<void(const Map&)>& read) const {
  std::vector<Map> maps = shapes(height, width);
  std::size_t total = 0;
  const std::vector<std::size_t> places = offsets(maps, total);
  const Arena arena(total);
  for (std::size_t i = 0; i < maps.size(); ++i) maps[i].data = arena.data() + places[i];
  fill(maps.front());
  for (std::size_t i = 1; i < maps.size(); ++i) run_layer(i, maps);
  read(maps.back());
}

const Net& Nets::at(Precision precision) const {
  const auto index = static_cast<std::size_t>(precision);
  std::call_once(packed_[index], [&] { nets_[index] = std::make_unique<Net>(layers_, precision); });
  return *nets_[index];
}

}  // namespace octavo::engine
