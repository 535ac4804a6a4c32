#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

namespace octavo {

/// Immutable bytes, in memory or in a file. Copies share them, and any thread may read them.
class Bytes {
 public:
  Bytes() = default;
  explicit Bytes(std::string data);
  /// Borrows `data`, which stays valid and unchanged for as long as `owner` lives.
  Bytes(std::string_view data, std::shared_ptr<const void> owner);

  /// Names a file without touching it. A file that cannot be read throws Error on first use.
  static Bytes from_file(std::string path);

  /// The file behind these bytes, or "" if they are in memory.
  const std::string& file() const { return file_; }
  std::size_t size() const;
  /// Up to `count` bytes from the start, without loading the rest.
  std::string head(std::size_t count) const { return part(0, count); }
  /// Up to `count` bytes from `offset`, without loading the rest.
  std::string part(std::size_t offset, std::size_t count) const;
  /// These bytes in memory. A file is read anew on each call, so that rows never pin its content.
  Bytes load() const;
  /// The content of bytes that are in memory: see `load`.
  std::string_view view() const&;
  std::string_view view() const&& = delete;

 private:
  std::string file_;
  std::string_view data_;
  std::shared_ptr<const void> owner_;
};

}  // namespace octavo
