#include "stages/paddle.hpp"

#include "base/fail.hpp"
#include "imaging/warp.hpp"
#include "ocr/line_finder.hpp"
#include "ocr/line_words.hpp"
#include "ports/models.hpp"

namespace octavo {
namespace {

const Preset& preset_for(const Call& call, const std::string& fallback) {
  const Value value = call.optional_input("presetCol");
  std::vector<std::string> ids;
  if (const auto* script = value.get_if<ScriptOutput>()) {
    // Another script's model would read the page as plausible nonsense.
    if (!script->exception.empty()) fail("The page's script is unknown. {}", script->exception);
    ids = script->presets;
  }
  if (const auto* id = value.get_if<std::string>()) ids = {*id};
  for (const std::string& id : ids) {
    if (const Preset* preset = find_preset(id)) return *preset;
  }
  return *find_preset(fallback);
}

Bytes paddle_file(std::string_view repository, const std::string& file) try {
  return model_file(std::string(repository), file).load();
} catch (const Error& error) {
  fail("{} TesseractOcr reads pages without this model.", error.what());
}

std::shared_ptr<const LineModel> line_model(const Call& call, std::string_view name, int device) {
  return call.model<LineModel>(fmt::format("recogniser {} {}", device, name), [&] {
    const Bytes settings = paddle_file(name, "inference.yml");
    return std::make_shared<LineModel>(paddle_file(name, "inference.onnx"),
                                       read_dictionary(settings.view()), device);
  });
}

}  // namespace

std::vector<TextRegion> PaddleModels::find_lines(const Call& call, const Pixmap& pixels,
                                                 double resolution) const {
  const std::string_view name = preset_for(call, preset).detector;
  const auto detector = call.model<ImageModel>(fmt::format("detector {} {}", device, name), [&] {
    return std::make_shared<ImageModel>(paddle_file(name, "inference.onnx"), device, kImageNet);
  });
  return find_text_lines(*detector, pixels, resolution);
}

PaddleModels::Page PaddleModels::find_lines(const Call& call) const {
  const auto& image = call.input<Image>();
  const Pixmap pixels = image.picture().pixels(image.picture().detail(), Channels::native);
  const Affine to_image = stretch(pixels.size(), image.size());
  return {pixels, to_image, find_lines(call, pixels, image.resolution / to_image.a)};
}

std::vector<LineOnPage> PaddleReading::read_lines(const Call& call, const Pixmap& pixels,
                                                  const std::vector<TextRegion>& regions) const {
  std::vector<Rect> lines(regions.size());
  std::ranges::transform(regions, lines.begin(), &TextRegion::rect);
  return read_page_lines(line_reader(call), pixels, lines);
}

LineReader PaddleReading::line_reader(const Call& call) const {
  const Preset& models = preset_for(call, preset);
  const std::string_view checker = models.checker.empty() ? models.recognizer : models.checker;
  const WordReader reader{
      .model = line_model(call, models.recognizer, device),
      .checker = [&call, checker, device = device] { return line_model(call, checker, device); },
      .better_checker = !models.checker.empty(),
      .gap_ratio = wordGapRatio,
      .eager_spaces = spaceRecovery};
  return {.sure_score = 0.8,
          .headroom = 1.0 * kHeadroom / kLineHeight,
          .crop_size = line_size,
          .read = [=](const Pixmap& line) { return reader.read(line); }};
}

}  // namespace octavo
