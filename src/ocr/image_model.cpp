#include "ocr/image_model.hpp"

#include <utility>

#include "base/fail.hpp"

namespace octavo {
namespace {

/// Writes each pixel's three numbers `plane` apart, and each pixel `step` after the last.
void normalize(const Pixmap& pixels, const Normalization& normalization, float* output,
               std::size_t step, std::size_t plane) {
  std::array<std::array<float, 256>, 3> tables{};
  for (int c = 0; c < 3; ++c) {
    for (int value = 0; value < 256; ++value) {
      tables[c][value] =
          (static_cast<float>(value) / 255 - normalization.mean[c]) / normalization.deviation[c];
    }
  }
  const int channels = pixels.channels();
  const int green = channels / 3;
  const int first = normalization.red_first ? 0 : 2 * green;
  const int last = 2 * green - first;
  for (int y = 0; y < pixels.height(); ++y) {
    const std::uint8_t* pixel = pixels.row(y);
    for (int x = pixels.width(); x > 0; --x, pixel += channels, output += step) {
      output[0] = tables[0][pixel[first]];
      output[plane] = tables[1][pixel[green]];
      output[2 * plane] = tables[2][pixel[last]];
    }
  }
}

}  // namespace

Tensor image_tensor(const Pixmap& pixels, const Normalization& normalization) {
  Tensor tensor = Tensor::allocate(Element::float32, {1, 3, pixels.height(), pixels.width()});
  normalize(pixels, normalization, tensor.values<float>().data(), 1, tensor.count() / 3);
  return tensor;
}

ImageModel::ImageModel(const Bytes& onnx, int device, const Normalization& normalization)
    : normalization_(normalization) {
  const Bytes file = onnx.load();
  if (auto layers = device < 0 ? engine::import_layers(file.view()) : std::nullopt) {
    nets_ = std::make_unique<engine::Nets>(std::move(*layers));
  } else {
    network_ = load_network(onnx, {.device = device});
  }
}

ImageModel::ImageModel(engine::Layers layers, const Normalization& normalization)
    : normalization_(normalization), nets_(std::make_unique<engine::Nets>(std::move(layers))) {}

ImageModel::ImageModel(std::unique_ptr<Network> network, const Normalization& normalization)
    : normalization_(normalization), network_(std::move(network)) {}

void ImageModel::run(const Pixmap& pixels, engine::Precision precision,
                     const std::function<void(const engine::Map&)>& read) const {
  if (nets_) {
    const auto fill = [&](const engine::Map& input) {
      normalize(pixels, normalization_, input.data, 3, 1);
    };
    return nets_->at(precision).run(pixels.height(), pixels.width(), fill, read);
  }
  if (network_->inputs().size() != 1) {
    fail("The model has {} inputs, where one picture was expected.", network_->inputs().size());
  }
  const NamedTensor input{network_->inputs()[0].name, image_tensor(pixels, normalization_)};
  const Tensor output = network_->run({&input, 1}).at(0);
  const std::size_t rank = output.shape.size();
  if (output.element != Element::float32 || (rank != 3 && rank != 4) || output.count() == 0) {
    fail("The model gives neither a map of probabilities nor a sequence of them.");
  }
  float* data = output.values<float>().data();
  const auto rows = static_cast<int>(output.shape[rank - 2]);
  const auto columns = static_cast<int>(output.shape[rank - 1]);
  read(rank == 4 ? engine::Map{data, rows, columns, 1} : engine::Map{data, 1, rows, columns});
}

}  // namespace octavo
