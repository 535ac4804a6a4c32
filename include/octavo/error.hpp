#pragma once

#include <stdexcept>

namespace octavo {

/// A failure whose message is written for the user: it names the cause, and the remedy if known.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The pipeline cannot run as described: an unknown stage, a bad parameter or faulty wiring.
class ConfigError : public Error {
 public:
  using Error::Error;
};

/// The run was cancelled. Never captured in a row.
class Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("The run was cancelled.") {}
};

}  // namespace octavo
