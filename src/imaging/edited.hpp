#pragma once

#include <functional>
#include <string>

#include "octavo/schema.hpp"

namespace octavo {

/// A copy of `source` that `edit` has changed. `edit` runs now, and again if the pixels are needed
/// after they were released, so that finished rows do not each hold a page of them.
Image edited_image(const Image& source, Channels channels, std::function<void(Pixmap&)> edit,
                   std::string image_type);

}  // namespace octavo
