#include "octavo/row.hpp"

#include <algorithm>
#include <charconv>

#include "base/fail.hpp"
#include "base/utf8.hpp"

namespace octavo {
namespace {

template <class T>
Value field_value(const T& field) {
  if constexpr (std::is_same_v<T, PicturePtr>) {
    return field ? Value(field->encoded()) : Value();
  } else {
    return field;
  }
}

template <class T>
Value element(const std::vector<T>& items, std::string_view name) {
  if (name == "length") return items.size();
  std::size_t index = 0;
  const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), index);
  const bool found = error == std::errc() && end == name.data() + name.size();
  return found && index < items.size() ? Value(items[index]) : Value();
}

}  // namespace

const Picture& Image::picture() const {
  if (!data) fail("The Image has no `data`. JSON rows leave it out, so read the file again.");
  return *data;
}

std::string_view kind_name(Kind kind) {
  switch (kind) {
#define OCTAVO_KIND(name, type, label) \
  case Kind::name:                     \
    return label;
    OCTAVO_KINDS(OCTAVO_KIND)
#undef OCTAVO_KIND
    case Kind::null:
      break;
  }
  return "null";
}

template <class T>
std::shared_ptr<const void> Value::share(T value) {
  return std::make_shared<const T>(std::move(value));
}
#define OCTAVO_KIND(name, type, label) template std::shared_ptr<const void> Value::share(type);
OCTAVO_KINDS(OCTAVO_KIND)
#undef OCTAVO_KIND

void Value::throw_not(Kind wanted) const {
  fail("Expected {}, but found {}.", kind_name(wanted), kind_name(kind_));
}

double Value::number() const {
  const auto* integer = get_if<std::int64_t>();
  return integer != nullptr ? static_cast<double>(*integer) : get<double>();
}

Value Value::operator[](std::string_view name) const {
  return visit([&]<class T>(const T& content) -> Value {
    if constexpr (std::is_same_v<T, Row>) {
      return content[name];
    } else if constexpr (std::is_same_v<T, List>) {
      return element(content, name);
    } else if constexpr (std::is_same_v<T, std::string>) {
      return name == "length" ? Value(count_code_points(content)) : Value();
    } else if constexpr (Record<T>) {
      Value found;
      T::fields([&](std::string_view field, auto member) {
        if (field == name) found = field_value(content.*member);
      });
      return found;
    } else {
      return {};
    }
  });
}

std::string_view Value::exception() const {
  return visit([]<class T>(const T& content) -> std::string_view {
    if constexpr (std::is_same_v<T, Row>) {
      const auto* message = content["exception"].template get_if<std::string>();
      return message != nullptr ? *message : std::string_view();
    } else if constexpr (requires { content.exception; }) {
      return content.exception;
    } else {
      return {};
    }
  });
}

Row::Row(std::initializer_list<Entry> entries) {
  for (const auto& [name, value] : entries) set(name, value);
}

Row Row::from_file(const std::string& path) {
  return {{"path", path}, {"content", Bytes::from_file(path)}};
}

const Value* Row::find(std::string_view name) const {
  const auto entry = std::ranges::find(entries_, name, &Entry::first);
  return entry == entries_.end() ? nullptr : &entry->second;
}

const Value& Row::operator[](std::string_view name) const {
  static const Value null;
  const Value* value = find(name);
  return value != nullptr ? *value : null;
}

const Value& Row::require(std::string_view name) const {
  const Value* value = find(name);
  if (value == nullptr) fail("\"{}\" is missing.", name);
  return *value;
}

Value Row::at_path(std::string_view path) const {
  if (const Value* column = find(path)) return *column;
  std::size_t dot = path.find('.');
  Value value = (*this)[path.substr(0, dot)];
  while (dot != std::string_view::npos) {
    path.remove_prefix(dot + 1);
    dot = path.find('.');
    value = value[path.substr(0, dot)];
  }
  return value;
}

void Row::set(std::string_view name, Value value) {
  const auto entry = std::ranges::find(entries_, name, &Entry::first);
  if (entry == entries_.end()) {
    entries_.emplace_back(name, std::move(value));
  } else {
    entry->second = std::move(value);
  }
}

void Row::erase(std::string_view name) {
  std::erase_if(entries_, [&](const Entry& entry) { return entry.first == name; });
}

std::string_view Row::failure() const {
  for (const auto& [name, value] : entries_) {
    const std::string_view message = value.exception();
    if (!message.empty() && message != kNoEmbeddedImages) return message;
  }
  return {};
}

}  // namespace octavo
