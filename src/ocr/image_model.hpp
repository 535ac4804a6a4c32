#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>

#include "nn/engine/net.hpp"
#include "octavo/pixmap.hpp"
#include "ports/inference.hpp"

namespace octavo {

/// How a model wants its pixels: each channel as (value / 255 - mean) / deviation.
struct Normalization {
  std::array<float, 3> mean;
  std::array<float, 3> deviation;
  bool red_first = false;  ///< R, G, B, and not B, G, R.
};

/// ImageNet's figures for R, G, B. Paddle's models were trained with them on B, G, R, in place.
inline constexpr Normalization kImageNet{{0.485F, 0.456F, 0.406F}, {0.229F, 0.224F, 0.225F}};
inline constexpr Normalization kCentred{{0.5F, 0.5F, 0.5F}, {0.5F, 0.5F, 0.5F}};

/// A [1, 3, height, width] tensor, for a Network.
Tensor image_tensor(const Pixmap& pixels, const Normalization& normalization);

/// A network that turns a picture into a map of one channel, or into a sequence. Any thread may
/// use it.
class ImageModel {
 public:
  /// Takes Octavo's own engine if that knows the graph and `device` is the CPU, and otherwise ONNX
  /// Runtime.
  ImageModel(const Bytes& onnx, int device, const Normalization& normalization);
  ImageModel(engine::Layers layers, const Normalization& normalization);
  ImageModel(std::unique_ptr<Network> network, const Normalization& normalization);

  /// Lends the output to `read`.
  void run(const Pixmap& pixels, engine::Precision precision,
           const std::function<void(const engine::Map&)>& read) const;

 private:
  Normalization normalization_;
  std::unique_ptr<const engine::Nets> nets_;
  std::unique_ptr<const Network> network_;
};

}  // namespace octavo
