#include "terminal.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <mutex>
#include <set>
#include <utility>

#include "base/fail.hpp"
#include "base/utf8.hpp"
#include "native/model_store.hpp"
#include "output_file.hpp"

namespace octavo::cli {
namespace {

constexpr std::chrono::milliseconds kRedrawInterval{100};
constexpr int kBarCells = 24;

std::mutex screen_mutex;
bool status_shown = false;
std::atomic<bool> downloading = false;

bool on_terminal() {
  static const bool terminal = isatty(STDERR_FILENO) == 1;
  return terminal;
}

/// Needs `screen_mutex`.
void clear_status() {
  if (std::exchange(status_shown, false)) std::fputs("\r\x1b[K", stderr);
}

void show_status(double fraction, std::string_view label) {
  const int filled = static_cast<int>(std::clamp(fraction, 0.0, 1.0) * kBarCells);
  std::string line =
      fmt::format("[{:=<{}}{: <{}}] {}", "", filled, "", kBarCells - filled, printable(label));
  winsize window{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0) {
    line.resize(std::min<std::size_t>(line.size(), window.ws_col - 1));
  }
  const std::scoped_lock lock(screen_mutex);
  std::fputs(fmt::format("\r{}\x1b[K", line).c_str(), stderr);
  status_shown = true;
}

void show_download(const DownloadProgress& progress) {
  static std::set<std::string, std::less<>> announced;
  downloading = !progress.finished;
  if (on_terminal()) {
    show_status(
        static_cast<double>(progress.done) / std::max(1.0, static_cast<double>(progress.total)),
        fmt::format("{} of {}", megabytes(progress.done), progress.name));
  } else if (announced.emplace(progress.name).second) {
    report(fmt::format("Downloading {}.", progress.name));
  }
}

}  // namespace

std::string printable(std::string_view text) {
  std::string safe;
  safe.reserve(text.size());
  for (std::size_t at = 0; at < text.size();) {
    const char32_t letter = next_code_point(text, at);
    const bool control = letter < 0x20 || (letter >= 0x7F && letter < 0xA0);
    if (letter == '\r' && text.substr(at).starts_with('\n')) continue;
    append_utf8(safe, control && letter != '\n' && letter != '\t' ? U'\uFFFD' : letter);
  }
  return safe;
}

void print(std::string_view text) {
  const std::scoped_lock lock(screen_mutex);
  clear_status();
  write_all(STDOUT_FILENO, text, "the results");
}

void report(std::string_view message) {
  const std::scoped_lock lock(screen_mutex);
  clear_status();
  std::fputs(fmt::format("octavo: {}\n", printable(message)).c_str(), stderr);
}

std::string megabytes(std::uintmax_t bytes) {
  return fmt::format("{:.{}f} MB", static_cast<double>(bytes) / 1e6, bytes < 10'000'000 ? 1 : 0);
}

ProgressBar::ProgressBar(std::size_t inputs) : inputs_(inputs) {
  on_download_progress(show_download);
}

ProgressBar::~ProgressBar() {
  on_download_progress(nullptr);
  const std::scoped_lock lock(screen_mutex);
  clear_status();
}

void ProgressBar::update(const Progress& progress) {
  const Clock::time_point now = Clock::now();
  if (!on_terminal() || downloading || now - drawn_ < kRedrawInterval) return;
  drawn_ = now;
  // Files that are not yet open are guessed to be as long as those that are.
  const auto opened = static_cast<double>(std::max<std::size_t>(1, progress.inputs_opened));
  const double files = std::max(opened, static_cast<double>(inputs_));
  const double pages = std::max(1.0, static_cast<double>(progress.pages_found) * files / opened);
  const auto done = static_cast<double>(progress.pages_done);
  const bool exact = progress.inputs_opened == inputs_;
  show_status(done / pages,
              fmt::format("{} of {}{:.0f} pages, {:.1f} a second", progress.pages_done,
                          exact ? "" : "about ", pages,
                          done / std::chrono::duration<double>(now - started_).count()));
}

}  // namespace octavo::cli
