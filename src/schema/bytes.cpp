#include "octavo/bytes.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "base/fail.hpp"

namespace octavo {
namespace {

[[noreturn]] void cannot_read(const std::string& file, std::error_code cause) {
  fail("Cannot read {}: {}.", file, cause.message());
}

}  // namespace

Bytes::Bytes(std::string data) {
  auto owner = std::make_shared<const std::string>(std::move(data));
  data_ = *owner;
  owner_ = std::move(owner);
}

Bytes::Bytes(std::string_view data, std::shared_ptr<const void> owner)
    : data_(data), owner_(std::move(owner)) {}

Bytes Bytes::from_file(std::string path) {
  Bytes bytes;
  bytes.file_ = std::move(path);
  return bytes;
}

std::size_t Bytes::size() const {
  if (file_.empty()) return data_.size();
  std::error_code cause;
  const auto size = std::filesystem::file_size(file_, cause);
  if (cause) cannot_read(file_, cause);
  return size;
}

std::string Bytes::part(std::size_t offset, std::size_t count) const {
  const std::size_t total = size();
  offset = std::min(offset, total);
  if (file_.empty()) return std::string(data_.substr(offset, count));
  std::string data(std::min(count, total - offset), '\0');
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(file_.c_str(), "rbe"),
                                                             std::fclose);
  const bool placed =
      file && (offset == 0 || fseeko(file.get(), static_cast<off_t>(offset), SEEK_SET) == 0);
  if (placed) data.resize(std::fread(data.data(), 1, data.size(), file.get()));
  if (!placed || std::ferror(file.get()) != 0) cannot_read(file_, {errno, std::generic_category()});
  return data;
}

Bytes Bytes::load() const { return file_.empty() ? *this : Bytes(head(std::string::npos)); }

std::string_view Bytes::view() const& {
  if (!file_.empty()) throw std::logic_error("Bytes::view needs Bytes::load first.");
  return data_;
}

}  // namespace octavo
