/// Reads the JSON files that come with a model.
#pragma once

#include <string>
#include <string_view>
#include <type_traits>

#include "octavo/row.hpp"

namespace octavo {

/// The JSON object in `file`, or an Error that names the file.
Value read_settings(const Bytes& file);

/// A number without its fraction, or Error if it is not from `least` to `most`.
std::int64_t whole_number(const Value& value, double least = -1e9, double most = 1e9);

/// A field of a parsed JSON object, or `fallback` if it is null or missing. Error if it is no T.
template <class T>
T setting(const Value& object, std::string_view name, T fallback) {
  const Value value = object[name];
  if (value.is_null()) return fallback;
  if constexpr (std::is_floating_point_v<T>) {
    return static_cast<T>(value.number());
  } else if constexpr (std::is_same_v<T, std::size_t>) {
    return static_cast<T>(whole_number(value, 0, 0x1p53));
  } else if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
    return static_cast<T>(whole_number(value));
  } else {
    return value.get<T>();
  }
}

inline std::string setting(const Value& object, std::string_view name, const char* fallback) {
  return setting<std::string>(object, name, fallback);
}

}  // namespace octavo
