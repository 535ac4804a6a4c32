#include "host.hpp"

#include <emscripten/bind.h>

#include <cstdint>
#include <memory>
#include <string>

#include "octavo/error.hpp"

namespace octavo::js {
namespace {

val& the_host() {
  static val instance;
  return instance;
}

EMSCRIPTEN_BINDINGS(host) {
  emscripten::function("setHost", +[](const val& given) { the_host() = given; });
}

}  // namespace

val host() { return the_host(); }

val call_with(const val& object, const char* method, const val& arguments) {
  // A JavaScript exception would skip the core's destructors, so `attempt` returns it as a value.
  val outcome = host().call<val>("attempt", object, val(method), arguments);
  if (outcome.instanceof(val::global("Promise"))) outcome = outcome.await();
  if (!outcome["error"].isUndefined()) throw Error(outcome["error"].as<std::string>());
  return outcome["value"];
}

val span_of(std::string_view bytes) {
  val span = val::object();
  span.set("address", reinterpret_cast<std::uintptr_t>(bytes.data()));
  span.set("length", bytes.size());
  return span;
}

void copy_into(void* target, const val& array) {
  const auto size = array["length"].as<std::size_t>();
  val(emscripten::typed_memory_view(size, static_cast<std::uint8_t*>(target)))
      .call<void>("set", array);
}

Bytes bytes_from(const val& array) {
  const auto size = array["length"].as<std::size_t>();
  const auto data = std::make_shared_for_overwrite<char[]>(size);
  copy_into(data.get(), array);
  return {{data.get(), size}, data};
}

}  // namespace octavo::js
