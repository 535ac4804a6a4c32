#pragma once

#include <string>

#include "octavo/spec.hpp"

namespace octavo {

/// The parameter of every stage that makes an Image: inherit it, and add `.params_of<ImageType>()`.
struct ImageType {
  std::string imageType = "file";

  static void params(auto& describe) {
    describe.param("imageType", &ImageType::imageType,
                   "How the image's data is encoded: as WebP, as JPEG, or otherwise as PNG.",
                   {.choices = {"file", "png", "jpeg", "webp", "pil", "opencv"},
                    .typescript = "png",
                    .advanced = true});
  }
};

}  // namespace octavo
