#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace octavo::cli {

/// The exit statuses that scripts rely on.
enum Status : std::uint8_t {
  kAllRead = 0,
  kSomeFailed = 1,
  kNothingRan = 2,
  kInterrupted = 130,
};

/// The arguments of `octavo run`.
struct Request {
  std::string pipeline;
  std::vector<std::string> inputs;
  std::string rows;
  std::string output;
  std::string format;  ///< "text", "jsonl", or "" to go by `output`.
  std::vector<std::string> settings;
  std::vector<std::string> vars;
  std::string pages;
  std::string password;
  int threads = 0;
  bool timing = false;
};

/// Throws ConfigError if nothing could be run, and Error if the run broke off.
Status run(const Request& request);

}  // namespace octavo::cli
