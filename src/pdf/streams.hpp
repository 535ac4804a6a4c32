/// Whether a PDF's streams decode to their ends.
#pragma once

#include <optional>
#include <string>

#include "pdf/objects.hpp"

namespace octavo::pdf {

/// The decoded data of a content stream; nothing if it is damaged.
std::optional<std::string> whole_content(const Object& stream);

/// JBIG2 and Group 3 fax data are taken on trust.
bool is_whole_picture(const Object& picture);

}  // namespace octavo::pdf
