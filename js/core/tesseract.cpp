/// Forwards to js/src/ports/tesseract.ts.
#include "ports/tesseract.hpp"

#include <utility>

#include "values.hpp"

namespace octavo {
namespace {

using js::val;

val picture_of(const Pixmap& grey) {
  const std::size_t size = grey.stride() * (grey.height() - 1) + grey.width();
  val picture = val::object();
  picture.set("width", grey.width());
  picture.set("height", grey.height());
  picture.set("stride", grey.stride());
  picture.set("bytes", js::span_of({reinterpret_cast<const char*>(grey.row(0)), size}));
  return picture;
}

class WebTesseract final : public Tesseract {
 public:
  explicit WebTesseract(val engine) : engine_(std::move(engine)) {}

  std::string read_tsv(const Pixmap& grey, int psm) const override {
    return js::call(engine_, "readTsv", picture_of(grey), psm).as<std::string>();
  }

  std::optional<ScriptReading> detect_script(const Pixmap& grey) const override {
    const val reading = js::call(engine_, "detectScript", picture_of(grey));
    if (reading.isNull()) return std::nullopt;
    return ScriptReading{.script = reading["script"].as<std::string>(),
                         .script_confidence = reading["scriptConfidence"].as<double>(),
                         .orientation_degrees = reading["degrees"].as<int>(),
                         .orientation_confidence = reading["degreesConfidence"].as<double>()};
  }

 private:
  val engine_;
};

}  // namespace

std::unique_ptr<Tesseract> load_tesseract(const TesseractOptions& options) {
  return std::make_unique<WebTesseract>(js::call(
      js::host(), "loadTesseract", js::to_js(options.languages), options.oem, options.data_path));
}

}  // namespace octavo
