/// A graph as text, then damage to its file: two bytes for a place, and the byte to put there.
#include <numeric>

#include "base/fail.hpp"
#include "fuzz/onnx_text.hpp"
#include "fuzz/target.hpp"
#include "nn/engine/net.hpp"

namespace octavo::fuzz {
namespace {

using namespace engine;

void run(std::string_view input) {
  const auto texts = parts(input, 2);
  std::string file = onnx_from_text(texts[0]);
  for (std::string_view damage = texts[1]; damage.size() >= 3; damage.remove_prefix(3)) {
    const auto byte = [&](int i) -> std::size_t { return static_cast<unsigned char>(damage[i]); };
    file[(byte(0) << 8 | byte(1)) % file.size()] = damage[2];
  }
  const std::optional<Layers> layers = import_layers(file);
  if (!layers) fail("Left to ONNX Runtime.");
  const Kernels& kernels = *supported_kernels()[input.size() % supported_kernels().size()];
  const Net net(*layers, input.size() % 2 == 0 ? Precision::exact : Precision::quick, kernels);
  for (const auto& [height, width] : {std::pair(8, 16), std::pair(4, 4), std::pair(1, 7)}) {
    try {
      std::vector<float> output;
      net.run(
          height, width, [](const Map& map) { std::iota(map.data, map.row(map.height), -9.0F); },
          [&](const Map& map) { output.assign(map.data, map.row(map.height)); });
    } catch (const Error&) {
      if (height == 8) throw;
    }
  }
}

const Registration registration("onnx", run);

}  // namespace
}  // namespace octavo::fuzz
