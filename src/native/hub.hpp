/// The Hugging Face hub, and its cache in huggingface_hub's layout:
///
///     models--OWNER--NAME/refs/main                  the commit in use
///                         blobs/CHECKSUM
///                         snapshots/COMMIT/FILE      a link to a blob
///                         .no_exist/COMMIT/FILE      a file that the commit lacks
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "native/download.hpp"
#include "native/model_store.hpp"

namespace octavo {

/// Whether HF_HUB_OFFLINE forbids downloads.
bool offline();

/// XDG_CACHE_HOME, or ~/.cache.
std::filesystem::path user_cache_folder();
std::filesystem::path hub_cache_folder();
std::vector<StoredModel> cached_hub_models();

/// A file of a repository, or nothing if it has none. It connects only if the cache cannot tell.
/// Throws Error with the cause alone, or std::filesystem::filesystem_error.
std::optional<std::filesystem::path> hub_file(const std::string& repository,
                                              const std::string& file);

/// How to download any URL: with the token and the checksum if it is on the hub.
/// Throws Error under HF_HUB_OFFLINE.
Download plan_download(const std::string& url);

}  // namespace octavo
