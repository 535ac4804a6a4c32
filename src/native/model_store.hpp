/// What front ends see of the model store. Stages use ports/models.hpp. See docs/models.md.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace octavo {

struct ModelFolders {
  std::filesystem::path own;  ///< OCTAVO_MODELS, where users put models as OWNER/NAME/FILE.
  std::filesystem::path hub;  ///< The Hugging Face cache, shared with other programs.
};

ModelFolders model_folders();

struct StoredModel {
  std::string name;  ///< A repository, or the name of a file that came from a URL.
  std::filesystem::path folder;
  std::uintmax_t bytes = 0;
};

/// Every model in the two folders, other programs' too, by name. It opens no connection.
std::vector<StoredModel> stored_models();

/// A repository's file, downloaded first if need be; nothing if it has no such file. Unlike
/// `optional_model_file`, it never takes `repository` for a path or a URL.
std::optional<std::filesystem::path> repository_model_file(const std::string& repository,
                                                           const std::string& file);

struct DownloadProgress {
  std::string_view name;  ///< "OWNER/NAME/FILE", or the last part of a URL.
  std::uint64_t done = 0;
  std::uint64_t total = 0;  ///< 0 if unknown.
  bool finished = false;    ///< The last report on this file, whether or not it arrived.
};

/// Sets the process's listener, or with null removes it. It is called on the downloading threads,
/// one call at a time and about ten a second for each file. It must not throw.
void on_download_progress(std::function<void(const DownloadProgress&)> listener);

}  // namespace octavo
