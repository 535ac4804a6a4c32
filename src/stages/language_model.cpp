#include "stages/language_model.hpp"

#include <utility>

#include "base/base64.hpp"
#include "base/fail.hpp"

#include "imaging/codecs.hpp"
#include "imaging/warp.hpp"
#include "llm/traffic.hpp"
#include "octavo/stage.hpp"
#include "pipeline/values.hpp"

namespace octavo {
namespace {

/// A larger PNG is of a scan or a photograph, which JPEG serves as well in a fraction of the size.
constexpr std::size_t kMaxPngBytes = 2'000'000;

}  // namespace

void LanguageModel::check_address() const {
  if (apiBase && !apiBase->empty()) checked_base(*apiBase, "`apiBase`");
}

Chat LanguageModel::chat(const Call& call) const {
  Endpoint endpoint = Endpoint::find(*provider, {.base = apiBase.value_or(""),
                                                 .key = apiKey.value_or(""),
                                                 .foreign = call.stage().has_foreign_address()});
  // ScaleDP's default models are other companies', whose keys and pages OpenAI should not be sent.
  if (endpoint.base == openai().base &&
      (model.starts_with("gemini") || model.starts_with("llama"))) {
    fail(
        "Nothing was sent, as OpenAI does not serve {}. Set `apiBase` or OPENAI_BASE_URL to the "
        "server that does, or change `model`.",
        model);
  }
  release_pixels(call.row());  // Many pages may wait for the server at once.
  return {*this, std::move(endpoint), call.run_state<Traffic>()};
}

std::string picture_url(const Image& image, double scale) {
  const Pixmap pixels = image.picture().pixels(scaled(image.size(), scale), Channels::native);
  image.picture().release();
  const Bytes png = encode(pixels, FileFormat::png);
  if (png.size() <= kMaxPngBytes) return "data:image/png;base64," + encode_base64(png.view());
  const Bytes jpeg = encode(pixels, FileFormat::jpeg);
  return "data:image/jpeg;base64," + encode_base64(jpeg.view());
}

}  // namespace octavo
