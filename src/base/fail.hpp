#pragma once

#include <fmt/core.h>

#include <utility>

#include "octavo/error.hpp"

namespace octavo {

/// Throws an `E` with a formatted message.
template <class E = Error, class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> message, Args&&... args) {
  throw E(fmt::format(message, std::forward<Args>(args)...));
}

}  // namespace octavo
