#include "library.hpp"

#include <mutex>

#include "callback.hpp"
#include "geometry/box.hpp"
#include "imaging/pictures.hpp"
#include "imaging/resize.hpp"
#include "imaging/warp.hpp"
#include "native/hub.hpp"
#include "octavo/json.hpp"

namespace octavo::python {
namespace {

struct Engine {
  std::shared_ptr<nb::object> object;
  mutable std::mutex turn;  ///< PyTorch spreads one page over its own threads.
};

/// From an `_extras.Found`.
Box box_of(nb::handle found) {
  Quad quad;
  for (std::size_t i = 0; i < quad.size(); ++i) {
    const nb::object corner = found.attr("corners")[i];
    quad[i] = {nb::cast<double>(corner[0]), nb::cast<double>(corner[1])};
  }
  Box box = box_from_quad(quad);
  box.text = from_python(found.attr("text")).get<std::string>();
  box.score = nb::cast<double>(found.attr("score"));
  return box;
}

}  // namespace

Lines Library::find(const Call& call, std::string_view engine, Row model,
                    const Row& options) const {
  model.set("device", device < 0 ? "cpu" : fmt::format("cuda:{}", device));
  const auto loaded = call.model<Engine>(fmt::format("{} {}", engine, to_json(model)), [&] {
    model.set("offline", offline());
    return with_gil([&] {
      const nb::object load = nb::module_::import_("octavo._extras").attr("load");
      return std::make_shared<Engine>(shared(load(to_python(engine), **to_python(model))));
    });
  });

  const auto& image = call.input<Image>();
  const Image page =
      image_from_pixels(image.picture().pixels(scaled(image.size(), scaleFactor), Channels::rgb));
  const Affine to_image = stretch(page.size(), image.size());
  const std::scoped_lock lock(loaded->turn);
  check_cancelled();
  return with_gil([&] {
    Lines lines;
    for (const nb::handle line : (*loaded->object)(to_python(page), **to_python(options))) {
      std::vector<Box>& boxes = lines.emplace_back();
      for (const nb::handle found : line) boxes.push_back(transformed(box_of(found), to_image));
    }
    return lines;
  });
}

}  // namespace octavo::python
