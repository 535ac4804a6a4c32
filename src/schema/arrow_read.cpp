#include <algorithm>
#include <cstring>
#include <string_view>
#include <utility>

#include "base/fail.hpp"
#include "schema/arrow.hpp"

namespace octavo {
namespace {

/// The interface lets a field have no name.
std::string_view name_of(const ArrowSchema& type) { return type.name != nullptr ? type.name : ""; }

/// The kind that `arrow_value` gives; null if it gives none.
Kind plain_kind(const ArrowSchema& type) {
  if (type.dictionary != nullptr) return plain_kind(*type.dictionary);
  const std::string_view format = type.format;
  if (format == "b") return Kind::boolean;
  if (format == "f" || format == "g") return Kind::number;
  if (format == "u" || format == "U" || format == "vu") return Kind::string;
  if (format == "z" || format == "Z" || format == "vz") return Kind::bytes;
  if (format == "+l" || format == "+L") return Kind::list;
  if (format == "+s") return Kind::record;
  const bool integer = format.size() == 1 && format.find_first_of("cCsSiIlL") == 0;
  return integer ? Kind::integer : Kind::null;
}

template <class T>
bool has_fields_of(const ArrowSchema& type) {
  std::int64_t count = 0;
  bool all = Record<T>;
  if constexpr (Record<T>) {
    const std::span children(type.children, type.n_children);
    T::fields([&](std::string_view name, auto) {
      ++count;
      all = all &&
            std::ranges::any_of(children, [&](auto* child) { return name == name_of(*child); });
    });
  }
  return all && count == type.n_children;
}

/// Buffers need not be aligned.
template <class T>
T element(const void* buffer, std::int64_t index) {
  T value;
  std::memcpy(&value, static_cast<const char*>(buffer) + index * sizeof value, sizeof value);
  return value;
}

bool bit(const void* buffer, std::int64_t index) {
  return (element<std::uint8_t>(buffer, index / 8) >> (index % 8) & 1) != 0;
}

std::int64_t integer_at(char format, const void* buffer, std::int64_t at) {
  switch (format) {
    case 'c':
      return element<std::int8_t>(buffer, at);
    case 'C':
      return element<std::uint8_t>(buffer, at);
    case 's':
      return element<std::int16_t>(buffer, at);
    case 'S':
      return element<std::uint16_t>(buffer, at);
    case 'i':
      return element<std::int32_t>(buffer, at);
    case 'I':
      return element<std::uint32_t>(buffer, at);
    default:
      return element<std::int64_t>(buffer, at);
  }
}

/// Where an element of varying length starts and ends. A capital letter means 64-bit offsets.
std::pair<std::int64_t, std::int64_t> extent(std::string_view format, const ArrowArray& array,
                                             std::int64_t at) {
  const char width = format.back() <= 'Z' ? 'l' : 'i';
  return {integer_at(width, array.buffers[1], at), integer_at(width, array.buffers[1], at + 1)};
}

std::string bytes_at(std::string_view format, const ArrowArray& array, std::int64_t at) {
  const auto buffer = [&](int index) { return static_cast<const char*>(array.buffers[index]); };
  if (!format.starts_with('v')) {
    const auto [start, end] = extent(format, array, at);
    return {buffer(2) + start, buffer(2) + end};
  }
  // A view is 16 bytes: the length, then the content itself, or a prefix, a buffer and an offset.
  const char* view = buffer(1) + 16 * at;
  const auto word = [&](int index) { return element<std::int32_t>(view, index); };
  const char* start = word(0) <= 12 ? view + 4 : buffer(2 + word(2)) + word(3);
  return {start, start + word(0)};
}

}  // namespace

Kind arrow_kind(const ArrowSchema& type) {
  const Kind kind = plain_kind(type);
  if (kind == Kind::null && std::string_view(type.format) != "n") {
    fail<ConfigError>(R"(Stages cannot read the column "{}", whose Arrow format is "{}".)",
                      name_of(type), type.format);
  }
  if (kind != Kind::record) return kind;
#define OCTAVO_KIND(name, T, label) \
  if (has_fields_of<T>(type)) return Kind::name;
  OCTAVO_KINDS(OCTAVO_KIND)
#undef OCTAVO_KIND
  return kind;
}

Value arrow_value(const ArrowSchema& type, const ArrowArray& array, std::int64_t index) {
  const Kind kind = plain_kind(type);
  const std::int64_t at = array.offset + index;
  if (kind == Kind::null || (array.buffers[0] != nullptr && !bit(array.buffers[0], at))) return {};
  const std::string_view format = type.format;
  if (type.dictionary != nullptr) {
    return arrow_value(*type.dictionary, *array.dictionary,
                       integer_at(format[0], array.buffers[1], at));
  }
  switch (kind) {
    case Kind::boolean:
      return bit(array.buffers[1], at);
    case Kind::integer: {
      const std::int64_t value = integer_at(format[0], array.buffers[1], at);
      if (format != "L" || value >= 0) return value;
      return static_cast<double>(static_cast<std::uint64_t>(value));  // As in JSON.
    }
    case Kind::number:
      return format == "f" ? element<float>(array.buffers[1], at)
                           : element<double>(array.buffers[1], at);
    case Kind::string:
      return bytes_at(format, array, at);
    case Kind::bytes:
      return Bytes(bytes_at(format, array, at));
    case Kind::list: {
      List items;
      for (auto [item, end] = extent(format, array, at); item < end; ++item) {
        items.push_back(arrow_value(*type.children[0], *array.children[0], item));
      }
      return items;
    }
    default: {
      Row record;
      for (std::int64_t i = 0; i < type.n_children; ++i) {
        record.set(name_of(*type.children[i]),
                   arrow_value(*type.children[i], *array.children[i], at));
      }
      return record;
    }
  }
}

}  // namespace octavo
