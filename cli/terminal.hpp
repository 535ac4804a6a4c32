/// Results go to stdout, and progress and problems to stderr.
#pragma once

#include <chrono>
#include <cstddef>
#include <string>
#include <string_view>

#include "octavo/pipeline.hpp"

namespace octavo::cli {

/// `text` with U+FFFD for each control character but newline and tab, so that a document or a file
/// name cannot drive the terminal.
std::string printable(std::string_view text);

/// Writes results. Throws Error if stdout does not take them.
void print(std::string_view text);

/// Writes one line about a problem.
void report(std::string_view message);

/// "433 MB"
std::string megabytes(std::uintmax_t bytes);

/// While it lives, shows pages and downloads on a line that a terminal redraws. Elsewhere it only
/// says when a download starts.
class ProgressBar {
 public:
  /// `inputs` is 0 if their number is unknown.
  explicit ProgressBar(std::size_t inputs);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void update(const Progress& progress);

 private:
  using Clock = std::chrono::steady_clock;

  std::size_t inputs_;
  Clock::time_point started_ = Clock::now();
  Clock::time_point drawn_ = started_;
};

}  // namespace octavo::cli
