#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "octavo/row.hpp"

namespace octavo::test {

/// A path in the checkout, such as "tests/goldens/box.json".
std::string source_path(std::string_view relative);

Value read_json(std::string_view relative);

/// A new folder, removed with all that it holds.
class TempFolder {
 public:
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  const std::filesystem::path& path() const { return path_; }
  /// Writes a file, and returns its path.
  std::string write(std::string_view name, std::string_view content) const;

 private:
  std::filesystem::path path_;
};

}  // namespace octavo::test
