#pragma once

#include <string_view>

namespace octavo {

/// A file compiled into the library by cmake/Embed.cmake.
struct EmbeddedFile {
  std::string_view stem;
  std::string_view content;
};

}  // namespace octavo
