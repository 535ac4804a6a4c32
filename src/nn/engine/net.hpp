/// Octavo's own engine for small convolutional networks. See docs/performance.md.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "nn/engine/convolve.hpp"

namespace octavo::engine {

enum class Precision : std::uint8_t {
  exact,  ///< Within about a thousandth of what floats give.
  /// Within about a hundredth. It rounds alike on every processor that multiplies integers, so
  /// that a page reads the same on each, though only some are faster for it.
  quick,
};

/// Layers that are ready to run. Many threads may run them at once.
class Net {
 public:
  explicit Net(const Layers& layers, Precision precision = Precision::exact,
               const Kernels& kernels = *supported_kernels().front());

  /// `fill` writes the input, and `read` is lent the output. Large maps are shared out among idle
  /// workers, with no effect on the result. Throws Error if the size does not suit the network.
  void run(int height, int width, const std::function<void(const Map&)>& fill,
           const std::function<void(const Map&)>& read) const;

 private:
  std::vector<Map> shapes(int height, int width) const;
  std::vector<std::size_t> offsets(const std::vector<Map>& maps, std::size_t& total) const;
  void run_layer(std::size_t index, const std::vector<Map>& maps) const;

  const Kernels* kernels_;
  Layers layers_;  ///< Without the filters that `convolutions_` hold.
  std::vector<std::optional<Convolution>> convolutions_;
  std::vector<std::size_t> last_readers_;
};

/// A Net at each precision. Neither is packed before it is needed.
class Nets {
 public:
  explicit Nets(Layers layers) : layers_(std::move(layers)) {}

  const Net& at(Precision precision) const;

 private:
  Layers layers_;
  mutable std::array<std::once_flag, 2> packed_;
  mutable std::array<std::unique_ptr<const Net>, 2> nets_;
};

}  // namespace octavo::engine
