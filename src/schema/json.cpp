#include "octavo/json.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <array>
#include <cmath>
#include <iterator>
#include <limits>
#include <nlohmann/json.hpp>

#include "base/fail.hpp"
#include "base/utf8.hpp"

namespace octavo {
namespace {

/// Deeper than any real file, and shallow enough for the recursion that follows parsing.
constexpr std::size_t kMaxDepth = 200;

/// Builds Values from nlohmann's events, in the order of the text.
class Builder : public nlohmann::json::json_sax_t {
 public:
  Value result;

  bool null() override { return add({}); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(number_integer_t value) override { return add(value); }
  bool number_unsigned(number_unsigned_t value) override {
    const bool fits = value <= std::numeric_limits<std::int64_t>::max();
    return add(fits ? Value(value) : Value(static_cast<double>(value)));
  }
  bool number_float(double value, const std::string& /*text*/) override { return add(value); }
  bool string(std::string& value) override { return add(std::move(value)); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool key(std::string& name) override {
    open_.back().names.push_back(std::move(name));
    return true;
  }
  bool start_object(std::size_t /*size*/) override { return open(); }
  bool start_array(std::size_t /*size*/) override { return open(); }
  bool end_array() override { return add(close().values); }
  bool end_object() override {
    Open object = close();
    std::vector<std::string_view> sorted(object.names.begin(), object.names.end());
    std::ranges::sort(sorted);
    if (const auto twice = std::ranges::adjacent_find(sorted); twice != sorted.end()) {
      fail("A JSON object has the key \"{}\" twice.", *twice);
    }
    std::vector<Row::Entry> entries;
    entries.reserve(object.names.size());
    for (std::size_t i = 0; i < object.names.size(); ++i) {
      entries.emplace_back(std::move(object.names[i]), std::move(object.values[i]));
    }
    return add(Row(std::move(entries)));
  }
  bool parse_error(std::size_t /*position*/, const std::string& token,
                   const nlohmann::json::exception& error) override {
    std::string message = error.what();
    // The text at the fault may be a key, or a document's words.
    const std::string quote = "; last read: '" + token + "'";
    if (const std::size_t at = message.find(quote); at != std::string::npos)
      message.erase(at, quote.size());
    fail("Not valid UTF-8 JSON: {}", message.substr(message.find("] ") + 2));
  }

 private:
  struct Open {
    std::vector<std::string> names;
    List values;
  };

  bool open() {
    if (open_.size() == kMaxDepth) fail("JSON is nested more than {} deep.", kMaxDepth);
    open_.emplace_back();
    return true;
  }
  Open close() {
    Open closed = std::move(open_.back());
    open_.pop_back();
    return closed;
  }
  bool add(Value value) {
    (open_.empty() ? result : open_.back().values.emplace_back()) = std::move(value);
    return true;
  }

  std::vector<Open> open_;
};

/// Writes records straight from their field lists: a tree in between would cost more than reading
/// a PDF's text layer does.
class Writer {
 public:
  explicit Writer(int indent) : indent_(indent) {}

  std::string text;

  void write(const Value& value) {
    value.visit([this](const auto& content) { this->write(content); });
  }

 private:
  void write(std::nullptr_t) { text += "null"; }
  void write(const Bytes& /*bytes*/) { write(nullptr); }
  void write(bool value) { text += value ? "true" : "false"; }
  void write(int value) { write(std::int64_t{value}); }
  void write(std::int64_t value) {
    const fmt::format_int digits(value);
    text.append(digits.data(), digits.size());
  }
  void write(double value) {
    if (!std::isfinite(value)) {
      write(nullptr);
    } else if (std::abs(value) < 1e15 && value == std::trunc(value)) {
      write(static_cast<std::int64_t>(value));
      text += ".0";  // So that readers which infer types see one type in a column.
    } else {
      std::array<char, 32> digits{};
      text.append(digits.data(),
                  fmt::format_to(digits.data(), FMT_COMPILE("{}"), value) - digits.data());
    }
  }
  void write(const std::string& value) { quote(value); }

  template <class T>
  void write(const std::vector<T>& items) {
    open('[');
    for (const T& item : items) {
      separate();
      write(item);
    }
    close(']');
  }
  void write(const Row& row) {
    open('{');
    for (const auto& [name, value] : row) {
      if (value.kind() == Kind::bytes) continue;
      separate();
      quote(name);
      after_name(value);
    }
    close('}');
  }
  void write(const NerOutput& ner) { write<NerOutput>(in_units(ner, OffsetUnit::code_point)); }
  template <Record T>
  void write(const T& record) {
    open('{');
    T::fields([&]<class F>(std::string_view name, F T::* member) {
      if constexpr (!std::is_same_v<F, Bytes> && !std::is_same_v<F, PicturePtr>) {
        separate();
        ((text += '"') += name) += '"';
        after_name(record.*member);
      }
    });
    close('}');
  }

  void after_name(const auto& value) {
    text += ':';
    if (indent_ > 0) text += ' ';
    write(value);
  }
  /// Bytes that are not UTF-8, as in some file names, become U+FFFD.
  void quote(std::string_view value) {
    text += '"';
    for (std::size_t at = 0; at < value.size();) {
      const auto byte = static_cast<unsigned char>(value[at]);
      if (byte >= 0x80) {
        append_utf8(text, next_code_point(value, at));
        continue;
      }
      if (byte == '\n') {
        text += "\\n";
      } else if (byte < ' ') {
        fmt::format_to(std::back_inserter(text), "\\u{:04x}", byte);
      } else {
        if (byte == '"' || byte == '\\') text += '\\';
        text += value[at];
      }
      ++at;
    }
    text += '"';
  }
  void open(char bracket) {
    text += bracket;
    ++depth_;
    first_ = true;
  }
  void close(char bracket) {
    --depth_;
    if (!std::exchange(first_, false)) break_line();
    text += bracket;
  }
  void separate() {
    if (!std::exchange(first_, false)) text += ',';
    break_line();
  }
  void break_line() {
    if (indent_ > 0) text.append(1, '\n').append(depth_ * indent_, ' ');
  }

  int indent_;
  std::size_t depth_ = 0;
  bool first_ = true;
};

}  // namespace

Value parse_json(std::string_view text) {
  Builder builder;
  nlohmann::json::sax_parse(text, &builder);
  return builder.result;
}

std::string to_json(const Value& value, int indent) {
  Writer writer(indent);
  writer.write(value);
  return std::move(writer.text);
}

}  // namespace octavo
