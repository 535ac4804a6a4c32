#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "ports/http.hpp"

namespace octavo {

struct Download {
  HttpRequest request;
  std::string name;  ///< What progress reports call it.
  std::filesystem::path target;
  std::filesystem::path lock;  ///< Held by whichever process or thread is writing `target`.
  /// In hexadecimal: SHA-256, or git's SHA-1 of a blob. If empty, only the length is checked.
  std::string checksum;
};

/// Makes sure that `target` exists. It appears by rename, and only once it is whole and checked.
/// Throws Error or Cancelled.
void download(Download job);

/// Whether `text` is a checksum that `download` can check. Commits have the same form.
bool is_checksum(std::string_view text);

/// Where to write `target` until it is whole. No other process, on any machine, chooses the same.
std::filesystem::path partial_name(const std::filesystem::path& target);

}  // namespace octavo
