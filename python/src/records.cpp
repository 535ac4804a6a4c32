/// What the methods of the record classes call.
#include <nanobind/ndarray.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <cstring>
#include <string>
#include <utility>

#include "base/fail.hpp"
#include "bindings.hpp"
#include "geometry/box.hpp"
#include "imaging/pictures.hpp"
#include "text/layout.hpp"
#include "values.hpp"

namespace octavo::python {
namespace {

using Pixels = nb::ndarray<const std::uint8_t, nb::ndim<3>, nb::c_contig, nb::device::cpu>;

Box box(nb::handle object) { return record_from<Box>(object); }

std::vector<Box> boxes(nb::handle objects) {
  std::vector<Box> all;
  for (const nb::handle object : objects) all.push_back(box(object));
  return all;
}

auto without_gil(auto&& work) {
  const nb::gil_scoped_release released;
  return work();
}

Pixmap copy_of(const Pixels& pixels) {
  const auto extent = [&](std::size_t axis) { return static_cast<int>(pixels.shape(axis)); };
  if (pixels.size() == 0 || (extent(2) != 1 && extent(2) != 3)) {
    fail("An image needs at least one pixel, and one or three channels.");
  }
  Pixmap copy({extent(1), extent(0)}, extent(2));
  const std::size_t row = pixels.shape(1) * pixels.shape(2);
  for (int y = 0; y < copy.height(); ++y) std::memcpy(copy.row(y), pixels.data() + y * row, row);
  return copy;
}

/// Rows without gaps, and the number of channels.
nb::tuple pixels_of(nb::handle object, bool rgb) {
  const auto image = record_from<Image>(object);
  if (!image.exception.empty()) throw Error(image.exception);
  const Pixmap pixels = without_gil([&] {
    const Pixmap drawn = image.pixels(rgb ? Channels::rgb : Channels::native);
    image.picture().release();
    return drawn.clone();
  });
  return nb::make_tuple(nb::bytearray(pixels.row(0), pixels.stride() * pixels.height()),
                        pixels.height(), pixels.width(), pixels.channels());
}

void bind_boxes(nb::module_& module) {
  module.def("box_from_polygon",
             [](const std::vector<std::pair<double, double>>& corners, int padding) {
               std::vector<Point> points;
               points.reserve(corners.size());
               for (const auto& [x, y] : corners) points.push_back({x, y});
               return to_python(padded(box_from_polygon(points), padding));
             });
  module.def("is_rotated", [](nb::handle a) { return is_rotated(box(a)); });
  module.def("iou", [](nb::handle a, nb::handle b) { return iou(box(a), box(b)); });
  module.def("merge", [](nb::handle a, nb::handle b) { return to_python(merged(box(a), box(b))); });
  module.def("on_same_line", [](nb::handle a, nb::handle b, double degrees, double offset) {
    return on_same_line(box(a), box(b), {degrees, offset});
  });
  module.def("merge_overlapping",
             [](nb::handle all, double min_iou, double degrees, double offset) {
               if (!(min_iou >= 0)) fail("The threshold on overlap cannot be negative.");
               return to_python(merge_overlapping(boxes(all), min_iou, {degrees, offset}));
             });
  module.def("formatted_text", [](nb::handle all, double tolerance) {
    return to_python(formatted_document(boxes(all), tolerance).text);
  });
}

void bind_images(nb::module_& module) {
  nb::class_<PictureHandle>(module, "Picture").def("encoded", [](const PictureHandle& handle) {
    return to_python(without_gil([&] {
      Bytes file = handle.picture->encoded().load();
      handle.picture->release();
      return file;
    }));
  });
  module.def("image_from_bytes", [](const nb::bytes& file, const std::string& type) {
    return to_python(image_from_bytes(Bytes(std::string(file.c_str(), file.size())), type));
  });
  module.def("image_from_pixels", [](const Pixels& pixels, int dpi, const std::string& type) {
    return to_python(image_from_pixels(copy_of(pixels), dpi, type));
  });
  module.def("pixels", &pixels_of);
}

}  // namespace

void bind_records(nb::module_& module) {
  bind_boxes(module);
  bind_images(module);
}

}  // namespace octavo::python
