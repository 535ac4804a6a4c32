#include "native/download.hpp"

#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstdio>
#include <memory>
#include <mutex>
#include <random>
#include <thread>
#include <utility>

#include "base/fail.hpp"
#include "native/digest.hpp"
#include "native/model_store.hpp"
#include "octavo/call.hpp"

namespace octavo {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

constexpr std::size_t kSha1Digits = 40;
constexpr std::size_t kSha256Digits = 64;

std::mutex listener_mutex;
std::function<void(const DownloadProgress&)> progress_listener;

[[noreturn]] void cannot_write(const fs::path& file) {
  fail("Cannot write {}: {}.", file.string(), std::generic_category().message(errno));
}

File create(const fs::path& path) {
  fs::create_directories(path.parent_path());
  File file(std::fopen(path.c_str(), "w+be"), std::fclose);
  if (!file) cannot_write(path);
  return file;
}

/// The same lock as huggingface_hub's. It goes with the process, however that ends. Some shared
/// file systems have no locks, which costs only a download that is made twice.
File locked(const fs::path& path) {
  File file = create(path);
  while (flock(fileno(file.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    check_cancelled();
    std::this_thread::sleep_for(50ms);
  }
  return file;
}

/// Tells the listener how far a download is, and at last that it is over.
class Reporter {
 public:
  explicit Reporter(std::string_view name) : progress_{.name = name} {}
  Reporter(const Reporter&) = delete;
  Reporter& operator=(const Reporter&) = delete;
  ~Reporter() {
    progress_.finished = true;
    if (progress_.done > 0) report();
  }

  void advance(std::size_t bytes, std::uint64_t total) {
    progress_.done += bytes;
    progress_.total = total;
    if (const auto now = std::chrono::steady_clock::now(); now >= next_) {
      next_ = now + 100ms;
      report();
    }
  }

 private:
  void report() const {
    const std::scoped_lock lock(listener_mutex);
    if (progress_listener) progress_listener(progress_);
  }

  DownloadProgress progress_;
  std::chrono::steady_clock::time_point next_;
};

/// Sums what was written to `file`, in the way that `expected` was summed.
bool has_checksum(std::FILE* file, std::string_view expected) {
  const bool git = expected.size() == kSha1Digits;
  Digest digest(git ? Digest::Algorithm::sha1 : Digest::Algorithm::sha256);
  if (git) digest.add(fmt::format("blob {}", ftello(file)) + '\0');
  if (fseeko(file, 0, SEEK_SET) != 0) return false;
  std::string piece(std::size_t{1} << 20, '\0');
  while (std::feof(file) == 0 && std::ferror(file) == 0) {
    check_cancelled();
    digest.add({piece.data(), std::fread(piece.data(), 1, piece.size(), file)});
  }
  return digest.hex() == expected;
}

void receive(Download& job, const fs::path& partial) {
  const File file = create(partial);
  Reporter reporter(job.name);
  job.request.follow_redirects = true;
  job.request.on_body = [&](std::string_view piece, std::uint64_t total) {
    if (std::fwrite(piece.data(), 1, piece.size(), file.get()) != piece.size()) {
      cannot_write(partial);
    }
    reporter.advance(piece.size(), total);
  };
  const HttpResponse response = send_http(job.request);
  if (response.status != 200) fail("The server answered with status {}.", response.status);
  if (std::fflush(file.get()) != 0 || fsync(fileno(file.get())) != 0) cannot_write(partial);
  if (!job.checksum.empty() && !has_checksum(file.get(), job.checksum)) {
    fail("The download did not match the hub's checksum, and was discarded.");
  }
}

}  // namespace

void download(Download job) {
  if (fs::exists(job.target)) return;
  const File lock = locked(job.lock);
  if (fs::exists(job.target)) return;
  const fs::path partial = partial_name(job.target);
  try {
    receive(job, partial);
    fs::rename(partial, job.target);
  } catch (...) {
    std::error_code ignored;
    fs::remove(partial, ignored);
    throw;
  }
}

fs::path partial_name(const fs::path& target) {
  return fmt::format("{}.{:08x}.incomplete", target.string(), std::random_device()());
}

bool is_checksum(std::string_view text) {
  return (text.size() == kSha1Digits || text.size() == kSha256Digits) &&
         text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

void on_download_progress(std::function<void(const DownloadProgress&)> listener) {
  const std::scoped_lock lock(listener_mutex);
  progress_listener = std::move(listener);
}

}  // namespace octavo
