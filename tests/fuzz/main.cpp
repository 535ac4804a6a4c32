#include <cstdint>

#include "fuzz/target.hpp"
#include "octavo/error.hpp"

/// Each fuzzer is linked with one target.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
  octavo::fuzz::targets().begin()->second({reinterpret_cast<const char*>(data), size});
  return 0;
} catch (const octavo::Error&) {
  return 0;
}
