#include "alterations.hpp"

#include <algorithm>
#include <deque>
#include <exception>
#include <map>
#include <memory>
#include <utility>

#include "octavo/error.hpp"
#include "pipeline/values.hpp"

namespace octavo::js {
namespace {

bool travels(const Value& value) {
  return value.kind() != Kind::image && value.kind() != Kind::pdf && value.kind() != Kind::bytes;
}

/// Null if any of it cannot travel.
Value packed(const Outputs& outputs) {
  List list;
  for (const auto& [value, extras, from] : outputs) {
    if (!travels(value) || !std::ranges::all_of(extras, travels, &Row::Entry::second)) return {};
    const auto* ner = value.get_if<NerOutput>();
    list.emplace_back(Row{{"value", value},
                          {"kind", static_cast<int>(value.kind())},
                          {"text", ner != nullptr && ner->text ? Value(*ner->text) : Value()},
                          {"extras", extras}});
  }
  return list;
}

Outputs unpacked(const List& list) {
  Outputs outputs;
  for (const Value& item : list) {
    const auto kind = static_cast<Kind>(item["kind"].get<std::int64_t>());
    Value value = item["value"];
    if (value.kind() == Kind::record) {
      value = converted(value, {&kind, 1}, OffsetUnit::utf16, {{"text", item["text"]}});
    }
    outputs.push_back({.value = value, .extras = item["extras"].get<Row>()});
  }
  return outputs;
}

}  // namespace

Behaviour with_faults(Behaviour behaviour, const List& faults) {
  const auto raise = [faults](const Call& call, std::optional<int> page) {
    for (const Value& fault : faults) {
      const bool on_page = fault["page"].is_null() || (page && fault["page"].number() == *page);
      if (on_page && fault["path"].get<std::string>() == call.path()) {
        throw Error(fault["message"].get<std::string>());
      }
    }
  };
  if (behaviour.apply) {
    behaviour.apply = [raise, apply = behaviour.apply](const Call& call) {
      raise(call, call.page());
      return apply(call);
    };
  } else if (behaviour.gather) {
    behaviour.gather = [raise, gather = behaviour.gather](std::span<const Call> calls) {
      for (const Call& call : calls) raise(call, call.page());
      return gather(calls);
    };
  } else {
    behaviour.pages = [raise, open = behaviour.pages](const Call& file) {
      raise(file, file.page());
      Pages pages = open(file);
      pages.read = [raise, read = pages.read](int page, const Call& call) {
        raise(call, page);
        return read(page, call);
      };
      return pages;
    };
  }
  return behaviour;
}

Behaviour recording(Behaviour behaviour, int index, List& recorded) {
  if (!behaviour.apply) return behaviour;
  return {.apply = [index, &recorded, apply = behaviour.apply](const Call& call) {
    const auto record = [&](const char* name, const Value& result) {
      if (!call.page()) return;
      recorded.emplace_back(Row{{"stage", index}, {"page", *call.page()}, {name, result}});
    };
    try {
      Outputs outputs = apply(call);
      record("outputs", packed(outputs));
      return outputs;
    } catch (const std::exception& error) {
      record("error", error.what());
      throw;
    }
  }};
}

Behaviour replaying(Behaviour behaviour, const List& recorded) {
  if (recorded.empty()) return behaviour;
  const auto by_page = std::make_shared<std::map<std::int64_t, std::deque<Value>>>();
  for (const Value& item : recorded) (*by_page)[item["page"].get<std::int64_t>()].push_back(item);
  return {.apply = [by_page, apply = behaviour.apply](const Call& call) {
    std::deque<Value>& calls = (*by_page)[call.page().value_or(-1)];
    if (calls.empty()) return apply(call);
    const Value item = calls.front();
    calls.pop_front();
    if (!item["error"].is_null()) throw Error(item["error"].get<std::string>());
    const Value outputs = item["outputs"];
    return outputs.is_null() ? apply(call) : unpacked(outputs.get<List>());
  }};
}

}  // namespace octavo::js
