#pragma once

#include <cstdlib>
#include <filesystem>
#include <initializer_list>
#include <optional>
#include <string>

namespace octavo {

/// The first of these environment variables that is set and not empty.
inline std::optional<std::string> environment(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    const char* value = std::getenv(name);
    if (value != nullptr && *value != '\0') return value;
  }
  return std::nullopt;
}

/// HOME, or for a service that has none, the working folder.
inline std::filesystem::path home_folder() { return environment({"HOME"}).value_or("."); }

/// As `environment`, for a path, which may start with "~/".
inline std::optional<std::filesystem::path> environment_path(
    std::initializer_list<const char*> names) {
  const auto value = environment(names);
  if (value && value->starts_with("~/")) return home_folder() / value->substr(2);
  return value;
}

}  // namespace octavo
