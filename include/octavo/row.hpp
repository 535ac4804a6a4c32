#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "octavo/schema.hpp"

namespace octavo {

class Row;
class Value;
struct VisualExtractorOutput;
using List = std::vector<Value>;

/// Every kind of Value: its enumerator, its C++ type, and the name that users see.
#define OCTAVO_KINDS(KIND)                               \
  KIND(boolean, bool, "boolean")                         \
  KIND(integer, std::int64_t, "integer")                 \
  KIND(number, double, "number")                         \
  KIND(string, std::string, "string")                    \
  KIND(bytes, Bytes, "bytes")                            \
  KIND(list, List, "list")                               \
  KIND(record, Row, "record")                            \
  KIND(box, Box, "Box")                                  \
  KIND(image, Image, "Image")                            \
  KIND(document, Document, "Document")                   \
  KIND(boxes, DetectorOutput, "DetectorOutput")          \
  KIND(entity, Entity, "Entity")                         \
  KIND(ner, NerOutput, "NerOutput")                      \
  KIND(script, ScriptOutput, "ScriptOutput")             \
  KIND(placement, ImagePlacement, "ImagePlacement")      \
  KIND(pdf, PdfDocument, "PdfDocument")                  \
  KIND(chunks, TextChunks, "TextChunks")                 \
  KIND(embeddings, EmbeddingsOutput, "EmbeddingsOutput") \
  KIND(extract, ExtractorOutput, "ExtractorOutput")      \
  KIND(visual_extract, VisualExtractorOutput, "VisualExtractorOutput")

#define OCTAVO_KIND(name, type, label) name,
enum class Kind : std::uint8_t { null, OCTAVO_KINDS(OCTAVO_KIND) };
#undef OCTAVO_KIND

template <class T>
inline constexpr Kind kind_of = Kind::null;
#define OCTAVO_KIND(name, type, label) \
  template <>                          \
  inline constexpr Kind kind_of<type> = Kind::name;
OCTAVO_KINDS(OCTAVO_KIND)
#undef OCTAVO_KIND

std::string_view kind_name(Kind kind);

/// Calls `f(std::type_identity<T>{})` with the C++ type of `kind`; std::nullptr_t for null.
decltype(auto) visit_kind(Kind kind, auto&& f) {
  switch (kind) {
#define OCTAVO_KIND(name, type, label) \
  case Kind::name:                     \
    return f(std::type_identity<type>{});
    OCTAVO_KINDS(OCTAVO_KIND)
#undef OCTAVO_KIND
    case Kind::null:
      break;
  }
  return f(std::type_identity<std::nullptr_t>{});
}

/// The content of a column, an option or a JSON text. Immutable, so copies share it.
class Value {
 public:
  Value() = default;
  Value(std::nullptr_t) {}
  Value(const char* text) : Value(std::string(text)) {}
  Value(std::string_view text) : Value(std::string(text)) {}
  template <class T>
    requires(kind_of<T> != Kind::null)
  Value(T value) : kind_(kind_of<T>), data_(share(std::move(value))) {}
  template <std::integral T>
    requires(kind_of<T> == Kind::null)
  Value(T value) : Value(static_cast<std::int64_t>(value)) {}
  template <class T>
    requires(!std::same_as<T, Value>)
  Value(const std::vector<T>& items) : Value(List(items.begin(), items.end())) {}

  Kind kind() const { return kind_; }
  bool is_null() const { return kind_ == Kind::null; }

  /// The content if it is a T, and otherwise null.
  template <class T>
  const T* get_if() const {
    static_assert(kind_of<T> != Kind::null, "A Value cannot hold this type.");
    return kind_ == kind_of<T> ? static_cast<const T*>(data_.get()) : nullptr;
  }
  /// The content, or Error if it is not a T.
  template <class T>
  const T& get() const {
    if (kind_ != kind_of<T>) throw_not(kind_of<T>);
    return *get_if<T>();
  }
  /// An integer or a number, or Error.
  double number() const;

  /// Calls `f` with the content; with nullptr if there is none.
  decltype(auto) visit(auto&& f) const {
    return visit_kind(kind_, [&]<class T>(std::type_identity<T>) -> decltype(auto) {
      if constexpr (std::is_null_pointer_v<T>) {
        return f(nullptr);
      } else {
        return f(*get_if<T>());
      }
    });
  }

  /// A field of any record, an element of a list by its number, or the `length` of a list or
  /// string. Null if there is no such thing.
  Value operator[](std::string_view name) const;
  /// The record's `exception`; "" if it has none.
  std::string_view exception() const;

 private:
  // Defined for each kind in the library, which keeps this header quick to compile.
  template <class T>
  static std::shared_ptr<const void> share(T value);
  [[noreturn]] void throw_not(Kind wanted) const;

  Kind kind_ = Kind::null;
  std::shared_ptr<const void> data_;
};

/// A record like those of schema.hpp. It stands here because it holds a Value.
struct VisualExtractorOutput {
  std::string path;
  std::string json_data;
  std::string type;
  std::string exception;
  double processing_time = 0;  ///< Seconds.
  Value data;                  ///< `json_data`, parsed; null in a failure.

  static void fields(auto&& field) {
    field("path", &VisualExtractorOutput::path);
    field("json_data", &VisualExtractorOutput::json_data);
    field("type", &VisualExtractorOutput::type);
    field("exception", &VisualExtractorOutput::exception);
    field("processing_time", &VisualExtractorOutput::processing_time);
    field("data", &VisualExtractorOutput::data);
  }
};

/// Named values, in the order in which they were first set.
class Row {
 public:
  using Entry = std::pair<std::string, Value>;

  Row() = default;
  Row(std::initializer_list<Entry> entries);
  /// Takes entries whose names are already distinct.
  explicit Row(std::vector<Entry> entries) : entries_(std::move(entries)) {}

  /// A row of `path` and `content`. The file is opened when a stage reads it.
  static Row from_file(const std::string& path);

  const Value* find(std::string_view name) const;
  /// The value, or null if there is none.
  const Value& operator[](std::string_view name) const;
  /// As `operator[]`, but a name that is no column may be a dotted path, such as "text.bboxes.0".
  Value at_path(std::string_view path) const;
  /// The value, or Error if it is missing or not a T.
  template <class T>
  const T& get(std::string_view name) const {
    return require(name).get<T>();
  }

  void set(std::string_view name, Value value);
  void erase(std::string_view name);

  /// The `exception` of the first column that failed; "" if none did.
  std::string_view failure() const;

  bool empty() const { return entries_.empty(); }
  std::size_t size() const { return entries_.size(); }
  auto begin() const { return entries_.begin(); }
  auto end() const { return entries_.end(); }

 private:
  const Value& require(std::string_view name) const;

  std::vector<Entry> entries_;
};

/// What a language counts in a string.
enum class OffsetUnit : std::uint8_t { byte, code_point, utf16 };

/// `ner` with its offsets counted in `unit`, as it leaves C++.
NerOutput in_units(NerOutput ner, OffsetUnit unit);

}  // namespace octavo
