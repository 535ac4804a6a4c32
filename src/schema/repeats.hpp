#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "octavo/row.hpp"

namespace octavo {

/// Remembers what each column's last value became in another language. The rows that a stage makes
/// of one, such as a row for each chunk of a text, all hold that text, and converting it for each
/// would take quadratic time and memory.
template <class Converted>
class Repeats {
 public:
  Converted convert(std::string_view column, const Value& value, auto&& converter) {
    if (value.kind() < Kind::string) return converter(value);
    auto last = last_.find(column);
    if (last == last_.end() || address_of(last->second.first) != address_of(value)) {
      last = last_.insert_or_assign(std::string(column), std::pair(value, converter(value))).first;
    }
    return last->second.second;
  }

 private:
  static const void* address_of(const Value& value) {
    return visit_kind(value.kind(), [&]<class T>(std::type_identity<T>) -> const void* {
      if constexpr (std::is_null_pointer_v<T>) {
        return nullptr;
      } else {
        return value.get_if<T>();
      }
    });
  }

  std::map<std::string, std::pair<Value, Converted>, std::less<>> last_;
};

}  // namespace octavo
