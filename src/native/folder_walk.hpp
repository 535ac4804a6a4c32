#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

namespace octavo {

struct InputFile {
  std::string path;            ///< As given, or as found in a folder that was given.
  std::filesystem::path name;  ///< Its place below that folder, or just its name.
};

/// Collects, in order of name and at any depth, the files that are PDFs or images by content or by
/// name, except hidden ones and those in the folder `output`.
class FolderWalk {
 public:
  explicit FolderWalk(std::filesystem::path output = {}) : output_(std::move(output)) {}

  std::vector<InputFile> files;
  std::size_t others = 0;  ///< Files that were passed over.

  /// `name` starts each file's own. Throws ConfigError for a folder that cannot be listed.
  void walk(const std::filesystem::path& folder, const std::filesystem::path& name);

 private:
  std::filesystem::path output_;
  std::vector<std::filesystem::path> trail_;
};

}  // namespace octavo
