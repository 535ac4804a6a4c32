#include "values.hpp"

#include <emscripten/bind.h>

#include <algorithm>
#include <cmath>
#include <exception>
#include <string>
#include <vector>

#include "base/fail.hpp"
#include "imaging/codecs.hpp"
#include "imaging/pictures.hpp"
#include "octavo/json.hpp"

namespace octavo::js {
namespace {

constexpr int kMaxDepth = 200;
constexpr double kMaxSafeInteger = 9007199254740991;
constexpr double kPreviewSide = 2000;

// An input file is copied in once for all its pages, and TypeScript holds it as a `CoreFile`.
EMSCRIPTEN_BINDINGS(values) {
  emscripten::class_<Bytes>("CoreFile")
      .constructor(&bytes_from)
      .function("span", +[](const Bytes& file) { return span_of(file.view()); });
}

Value read(const val& value, int depth) {
  if (depth > kMaxDepth) fail("A value is nested more than {} deep, or holds itself.", kMaxDepth);
  if (value.isNull() || value.isUndefined()) return {};
  if (value.isTrue() || value.isFalse()) return value.isTrue();
  // Half a surrogate pair would swallow the character after it.
  if (value.isString()) return value.call<std::string>("toWellFormed");
  if (value.isNumber()) {
    const auto number = value.as<double>();
    const bool whole = number == std::trunc(number) && std::abs(number) <= kMaxSafeInteger;
    return whole ? Value(static_cast<std::int64_t>(number)) : Value(number);
  }
  // One text crosses far more quickly than each field by itself.
  if (const val json = host().call<val>("plainJson", value); json.isString()) {
    return parse_json(json.as<std::string>());
  }
  if (value.isArray()) {
    List items;
    for (const val& item : value) items.push_back(read(item, depth + 1));
    return items;
  }
  if (value.instanceof(val::global("Uint8Array"))) return bytes_from(value);
  if (value.instanceof(val::module_property("CoreFile"))) return value.as<Bytes>();
  if (const auto type = value["constructor"]["name"].as<std::string>(); type != "Object") {
    fail("A row holds plain objects, arrays, Uint8Arrays and scalars, but was given a {}.", type);
  }
  std::vector<Row::Entry> entries;
  for (const val& entry : val::global("Object").call<val>("entries", value)) {
    if (entry[1].isUndefined()) continue;
    entries.emplace_back(entry[0].as<std::string>(), read(entry[1], depth + 1));
  }
  return Row(std::move(entries));
}

/// Whether JSON text says all of it, as JavaScript would have it.
bool is_plain(const Value& value) {
  if (const auto* list = value.get_if<List>()) return std::ranges::all_of(*list, is_plain);
  if (const auto* row = value.get_if<Row>()) {
    return std::ranges::all_of(*row, is_plain, &Row::Entry::second);
  }
  if (const auto* number = value.get_if<double>()) return std::isfinite(*number);
  const Kind kind = value.kind();
  return kind != Kind::bytes && kind != Kind::image && kind != Kind::pdf && kind != Kind::ner;
}

val through_json(const Value& value) {
  return val::global("JSON").call<val>("parse", to_json(value));
}

struct Writer {
  static val write(std::nullptr_t) { return val::null(); }
  static val write(bool value) { return val(value); }
  static val write(int value) { return val(value); }
  static val write(std::int64_t value) { return val(static_cast<double>(value)); }
  static val write(double value) { return val(value); }
  static val write(const std::string& value) { return val(value); }
  static val write(const Value& value) { return to_js(value); }
  static val write(const PicturePtr& picture) {
    return write(picture ? picture->encoded() : Bytes());
  }
  static val write(const Bytes& bytes) {
    return host().call<val>("takeBytes", span_of(bytes.view()));
  }
  static val write(const Row& row) {
    Repeats<val> none;
    return row_to_js(row, none);
  }
  template <class T>
  static val write(const std::vector<T>& items) {
    val array = val::array();
    for (const T& item : items) array.call<void>("push", write(item));
    return array;
  }
  template <Record T>
  static val write(const T& record) {
    val object = val::object();
    T::fields([&](const char* name, auto member) { object.set(name, write(record.*member)); });
    return object;
  }
};

Bytes prespan_of(const Image& image) {
  const double scale = std::min(1.0, kPreviewSide / std::max(image.width, image.height));
  const auto scaled = [&](int side) { return std::max(1, static_cast<int>(side * scale)); };
  const Size size{scaled(image.width), scaled(image.height)};
  return encode(image.data->pixels(size, Channels::native), FileFormat::jpeg);
}

/// As `encoded`, but in a format that browsers show.
Bytes file_of(const Image& image) {
  Bytes file = image.data->encoded();

  if (file_format(file) != FileFormat::tiff) return file;
  return encode(image.pixels(Channels::native), FileFormat::png, image.resolution);
}

}  // namespace

Value from_js(const val& value) { return read(value, 0); }

val to_js(const Value& value) {
  if (const auto* ner = value.get_if<NerOutput>()) {
    return through_json(in_units(*ner, OffsetUnit::utf16));
  }
  const bool has_parts = value.kind() >= Kind::list;
  if (has_parts && is_plain(value)) return through_json(value);
  return value.visit([](const auto& content) { return Writer::write(content); });
}

val row_to_js(const Row& row, Repeats<val>& repeats) {
  const val entries = val::array();
  for (const auto& [name, value] : row) {
    const val cell = repeats.convert(name, value, to_js);
    entries.call<void>("push", val::global("Array").call<val>("of", name, cell));
  }
  // Assignment would treat the name "__proto__" specially.
  return val::global("Object").call<val>("fromEntries", entries);
}

void with_image_data(Row& row, std::string_view mode) {
  for (const auto& [name, value] : Row(row)) {
    const auto* original = value.get_if<Image>();
    if (original == nullptr || !original->data) continue;
    Image image = *original;
    image.data = nullptr;
    try {
      if (mode == "full") image.data = image_from_bytes(file_of(*original)).data;
      if (mode == "preview") image.data = image_from_bytes(prespan_of(*original)).data;
    } catch (const std::exception& error) {
      image.exception = error.what();
    }
    original->data->release();
    row.set(name, std::move(image));
  }
}

}  // namespace octavo::js
