#include "base/yaml.hpp"

#include <yaml.h>

#include <map>
#include <memory>
#include <optional>
#include <utility>

#include "base/fail.hpp"
#include "octavo/json.hpp"

namespace octavo {
namespace {

constexpr int kDeepest = 64;
constexpr int kMostAliases = 100;  // Each may add `kDeepest` levels more.

const char* chars(const yaml_char_t* text) { return reinterpret_cast<const char*>(text); }

class Reader {
 public:
  Reader(std::string_view yaml, std::string_view name) : name_(name) {
    yaml_parser_initialize(&parser_);
    yaml_parser_set_input_string(
        &parser_, reinterpret_cast<const unsigned char*>(yaml.empty() ? "" : yaml.data()),
        yaml.size());
  }
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  ~Reader() { yaml_parser_delete(&parser_); }

  /// Nothing at the end of what holds it.
  std::optional<Value> next(int depth) {
    if (depth > kDeepest) fail("There are more than {} levels in {}.", kDeepest, name_);
    yaml_event_t event;
    if (yaml_parser_parse(&parser_, &event) == 0) {
      fail("Line {} of {} is not YAML: {}.", parser_.problem_mark.line + 1, name_, parser_.problem);
    }
    const std::unique_ptr<yaml_event_t, void (*)(yaml_event_t*)> held(&event, yaml_event_delete);
    const auto& data = event.data;
    switch (event.type) {
      case YAML_STREAM_START_EVENT:
      case YAML_DOCUMENT_START_EVENT:
        return next(depth);
      case YAML_SCALAR_EVENT:
        return anchored(data.scalar.anchor,
                        std::string_view(chars(data.scalar.value), data.scalar.length));
      case YAML_SEQUENCE_START_EVENT:
        return anchored(data.sequence_start.anchor, items(depth + 1));
      case YAML_MAPPING_START_EVENT:
        return anchored(data.mapping_start.anchor, record(items(depth + 1)));
      case YAML_ALIAS_EVENT:
        if (++aliases_ > kMostAliases)
          fail("There are over {} aliases in {}.", kMostAliases, name_);
        return anchors_[chars(data.alias.anchor)];
      default:
        return std::nullopt;
    }
  }

 private:
  List items(int depth) {
    List list;
    while (std::optional<Value> item = next(depth)) list.push_back(std::move(*item));
    return list;
  }

  /// Sorted by key. Of equal keys, the last counts.
  static Row record(const List& keys_and_values) {
    std::map<std::string, Value> entries;
    for (std::size_t i = 0; i + 1 < keys_and_values.size(); i += 2) {
      entries[keys_and_values[i].get<std::string>()] = keys_and_values[i + 1];
    }
    return Row(std::vector<Row::Entry>(entries.begin(), entries.end()));
  }

  Value anchored(const yaml_char_t* anchor, Value value) {
    if (anchor != nullptr) anchors_[chars(anchor)] = value;
    return value;
  }

  yaml_parser_t parser_{};
  std::string_view name_;
  std::map<std::string, Value> anchors_;
  int aliases_ = 0;
};

}  // namespace

Value parse_yaml(std::string_view yaml, std::string_view name) {
  return Reader(yaml, name).next(0).value_or(Value());
}

double yaml_number(const Value& scalar) { return parse_json(scalar.get<std::string>()).number(); }

}  // namespace octavo
