#pragma once

namespace octavo::cli {

/// The arguments of `octavo builder`.
struct BuilderRequest {
  int port = -1;  ///< 0 takes any free port; -1 the usual one if it is free, and otherwise any.
  bool open = true;
};

/// Becomes the builder's server. That is a program of its own, so that no other command waits for
/// the HTTP library to load. Throws ConfigError if it is not installed.
[[noreturn]] void serve_builder(const BuilderRequest& request);

}  // namespace octavo::cli
