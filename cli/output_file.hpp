#pragma once

#include <cstdint>
#include <filesystem>
#include <set>
#include <string>
#include <string_view>
#include <utility>

namespace octavo::cli {

/// Throws Error, naming `what`, if any of `data` is not written.
void write_all(int descriptor, std::string_view data, const std::string& what);

/// The files that a run reads, by whatever names, so that it never writes over one.
class ProtectedFiles {
 public:
  /// "-" is the file behind stdin, if there is one.
  void add(const std::filesystem::path& file);
  bool contains(const std::filesystem::path& file) const;
  /// Throws ConfigError if `file` is one of them.
  void refuse(const std::filesystem::path& file) const;

 private:
  std::set<std::pair<std::uint64_t, std::uint64_t>> inodes_;
};

/// A file that appears whole, by rename, or not at all. A device or a pipe is written directly.
class OutputFile {
 public:
  /// The unfinished file lies in `workspace`, or else beside `target`. Throws Error.
  explicit OutputFile(const std::filesystem::path& target,
                      const std::filesystem::path& workspace = {});
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view data) { write_all(descriptor_, data, target_); }
  void commit();

 private:
  std::filesystem::path target_;
  std::filesystem::path partial_;
  int descriptor_ = -1;
};

}  // namespace octavo::cli
