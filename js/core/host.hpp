/// The way out to TypeScript: the `Host` of js/src/worker/core.ts.
#pragma once

#include <emscripten/val.h>

#include <string_view>
#include <utility>

#include "octavo/bytes.hpp"

namespace octavo::js {

using emscripten::val;

/// Calls `object[method](...arguments)` and waits for any promise that it gives. Throws Error if
/// that fails.
val call_with(const val& object, const char* method, const val& arguments);

template <class... Args>
val call(const val& object, const char* method, Args&&... args) {
  const val arguments = val::array();
  (arguments.call<void>("push", val(std::forward<Args>(args))), ...);
  return call_with(object, method, arguments);
}

val host();

/// A `Span`: where bytes lie in the core's memory. A Uint8Array would go stale when that grows.
val span_of(std::string_view bytes);
/// Copies a Uint8Array into `target`, which has room for it.
void copy_into(void* target, const val& array);
Bytes bytes_from(const val& array);

}  // namespace octavo::js
