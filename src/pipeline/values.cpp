#include "pipeline/values.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "base/fail.hpp"
#include "imaging/pictures.hpp"
#include "schema/offsets.hpp"

namespace octavo {
namespace {

bool is_schema(Kind kind) {
  return visit_kind(kind, []<class T>(std::type_identity<T>) { return Record<T>; });
}

/// Absent and null fields keep their defaults, and unknown ones are passed over.
template <class T>
void read(T& target, const Value& value) {
  if (value.is_null()) return;
  if constexpr (Record<T>) {
    if (const T* same = value.get_if<T>()) {
      target = *same;
      return;
    }
    const auto& record = value.get<Row>();
    T::fields([&](const char* name, auto member) {
      try {
        read(target.*member, record[name]);
      } catch (const Error& error) {
        fail("`{}`: {}", name, error.what());
      }
    });
  } else if constexpr (std::is_same_v<T, int>) {
    // ScaleDP-TS's boxes may be fractional. The bound leaves room to add and scale them.
    const double number = std::round(value.number());
    if (!(std::abs(number) <= 1e9)) fail("{} is out of range.", number);
    target = static_cast<int>(number);
  } else if constexpr (std::is_same_v<T, double>) {
    target = value.number();
  } else if constexpr (std::is_same_v<T, Value>) {
    target = value;
  } else if constexpr (std::is_same_v<T, PicturePtr>) {
    const auto& file = value.get<Bytes>();
    if (file.size() > 0) target = image_from_bytes(file).data;
  } else if constexpr (kind_of<T> != Kind::null) {
    target = value.get<T>();
  } else {
    for (const Value& item : value.get<List>()) read(target.emplace_back(), item);
  }
}

/// The field that makes a record a `kind`: without it, one would pass for a page with nothing on
/// it.
std::string_view main_field(Kind kind) {
  if (kind == Kind::document) return "text";
  return kind == Kind::ner ? "entities" : "";
}

/// How well `record` fits the schema `kind`; 0 if it has none of the schema's content.
int likeness(const Row& record, Kind kind) {
  if (!main_field(kind).empty() && record.find(main_field(kind)) == nullptr) return 0;
  return visit_kind(kind, [&]<class T>(std::type_identity<T>) {
    int present = 0;
    int absent = 0;
    if constexpr (Record<T>) {
      T::fields([&](std::string_view name, auto) {
        if (name == "path" || name == "type" || name == "exception") return;
        ++(record.find(name) != nullptr ? present : absent);
      });
    }
    return present == 0 ? 0 : 100 * present - absent;
  });
}

Value from_record(const Value& value, Kind kind, OffsetUnit unit, const Row& row) {
  return visit_kind(kind, [&]<class T>(std::type_identity<T>) -> Value {
    if constexpr (Record<T>) {
      T record;
      read(record, value);
      if constexpr (std::is_same_v<T, NerOutput>) record = in_bytes(std::move(record), unit, row);
      if constexpr (std::is_same_v<T, Image>) {
        if (record.data && (record.width <= 0 || record.height <= 0)) {
          const Image decoded = image_from_bytes(value["data"].get<Bytes>());
          record.width = decoded.width;
          record.height = decoded.height;
        }
      }
      return record;
    } else {
      return value;
    }
  });
}

void scale(std::span<Box> boxes, double factor) {
  const auto scaled = [&](int at) { return static_cast<int>(std::lround(at * factor)); };
  for (Box& box : boxes) {
    box.width = scaled(box.x + box.width) - scaled(box.x);
    box.height = scaled(box.y + box.height) - scaled(box.y);
    box.x = scaled(box.x);
    box.y = scaled(box.y);
  }
}

}  // namespace

bool convertible(Kind given, Kind wanted) {
  return given == wanted || given == Kind::null || wanted == Kind::null ||
         (given == Kind::record && is_schema(wanted)) ||
         (given == Kind::string && wanted == Kind::document) ||
         (given == Kind::document && wanted == Kind::string) ||
         (given == Kind::pdf && wanted == Kind::bytes);
}

Value converted(const Value& value, std::span<const Kind> kinds, OffsetUnit unit, const Row& row) {
  const auto wants = [&](Kind kind) { return std::ranges::find(kinds, kind) != kinds.end(); };
  if (kinds.empty() || wants(value.kind()) || wants(Kind::null)) return value;
  if (const auto* record = value.get_if<Row>()) {
    const Kind best = std::ranges::max(kinds, {}, [&](Kind k) { return likeness(*record, k); });
    if (likeness(*record, best) > 0) return from_record(value, best, unit, row);
  }
  if (!value.exception().empty()) return failed(kinds[0], "", std::string(value.exception()));
  if (value.kind() == Kind::string && wants(Kind::document)) {
    return Document{.text = value.get<std::string>(), .type = "text"};
  }
  if (value.kind() == Kind::document && wants(Kind::string)) return value["text"];
  if (value.kind() == Kind::pdf && wants(Kind::bytes)) return value["data"];
  if (value.kind() == Kind::record && kinds.size() == 1 && !main_field(kinds[0]).empty()) {
    fail("Expected {}, but the record has no field `{}`.", kind_name(kinds[0]),
         main_field(kinds[0]));
  }
  fail("Expected {}, but found {}.", kind_name(kinds[0]), kind_name(value.kind()));
}

Value failed(Kind kind, const std::string& path, const std::string& message) {
  return visit_kind(kind, [&]<class T>(std::type_identity<T>) -> Value {
    if constexpr (requires(T t) { t.exception; }) {
      return T{.path = path, .exception = message};
    } else {
      return Row{{"path", path}, {"exception", message}};
    }
  });
}

Value with_path(const Value& value, const std::string& path) {
  return value.visit([&]<class T>(const T& content) -> Value {
    if constexpr (requires { content.path; }) {
      if (content.path.empty()) {
        T named = content;
        named.path = path;
        return named;
      }
    }
    return value;
  });
}

Value with_boxes_scaled(const Value& value, double factor) {
  if (factor == 1) return value;
  return value.visit([&]<class T>(const T& content) -> Value {
    if constexpr (requires { content.bboxes; }) {
      T scaled = content;
      scale(scaled.bboxes, factor);
      return scaled;
    } else if constexpr (std::is_same_v<T, NerOutput>) {
      T scaled = content;
      for (Entity& entity : scaled.entities) scale(entity.boxes, factor);
      return scaled;
    } else if constexpr (std::is_same_v<T, ImagePlacement>) {
      T scaled = content;
      scale(std::span(&scaled.box, 1), factor);
      for (double& number : scaled.matrix) number *= factor;
      return scaled;
    } else {
      return value;
    }
  });
}

std::optional<int> page_in(const Row& row, std::string_view column) {
  const Value& page = row[column];
  if (page.kind() != Kind::integer && page.kind() != Kind::number) return std::nullopt;
  const double number = page.number();
  const bool valid = number >= 0 && number <= std::numeric_limits<int>::max();
  return valid ? std::optional(static_cast<int>(number)) : std::nullopt;
}

bool is_unopened(const Row& row) {
  return page_in(row, "page") == 0 && row.failure().find(kNoPageRead) != std::string_view::npos;
}

void release_pixels(const Row& row) {
  for (const auto& [name, value] : row) {
    const auto* image = value.get_if<Image>();
    if (image != nullptr && image->data) image->data->release();
  }
}

}  // namespace octavo
