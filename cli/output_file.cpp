#include "output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <optional>
#include <system_error>

#include "base/fail.hpp"

namespace octavo::cli {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void cannot_write(const std::string& what) {
  fail("Cannot write {}: {}.", what, std::generic_category().message(errno));
}

std::optional<struct stat> status_of(const fs::path& file) {
  struct stat status{};
  return stat(file.c_str(), &status) == 0 ? std::optional(status) : std::nullopt;
}

}  // namespace

void write_all(int descriptor, std::string_view data, const std::string& what) {
  while (!data.empty()) {
    const ssize_t written = write(descriptor, data.data(), data.size());
    if (written < 0) cannot_write(what);
    data.remove_prefix(written);
  }
}

void ProtectedFiles::add(const fs::path& file) {
  const auto status = status_of(file == "-" ? "/dev/stdin" : file);
  if (status && S_ISREG(status->st_mode)) inodes_.emplace(status->st_dev, status->st_ino);
}

bool ProtectedFiles::contains(const fs::path& file) const {
  const auto status = status_of(file);
  return status && inodes_.contains({status->st_dev, status->st_ino});
}

void ProtectedFiles::refuse(const fs::path& file) const {
  if (contains(file)) fail<ConfigError>("{} is an input. Write to another place.", file.string());
}

OutputFile::OutputFile(const fs::path& target, const fs::path& workspace) : target_(target) {
  static int serial = 0;
  const auto existing = status_of(target);
  if (existing && !S_ISREG(existing->st_mode)) {
    descriptor_ = open(target.c_str(), O_WRONLY | O_CLOEXEC);
  } else {
    if (existing) target_ = fs::canonical(target);  // A link keeps pointing at it.
    partial_ = (workspace.empty() ? target_.parent_path() : workspace) /
               fmt::format(".octavo-{}-{}.partial", getpid(), serial++);
    descriptor_ = open(partial_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC,
                       existing ? existing->st_mode & 0777 : 0666);
  }
  if (descriptor_ < 0) cannot_write(target);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!partial_.empty()) unlink(partial_.c_str());
}

void OutputFile::commit() {
  if (close(std::exchange(descriptor_, -1)) != 0) cannot_write(target_);
  if (!partial_.empty() && std::rename(partial_.c_str(), target_.c_str()) != 0)
    cannot_write(target_);
  partial_.clear();
}

}  // namespace octavo::cli
