#include "octavo/describe.hpp"

namespace octavo::detail {

void assign(bool& member, const Value& value) { member = value.get<bool>(); }
void assign(int& member, const Value& value) { member = static_cast<int>(value.number()); }
void assign(double& member, const Value& value) { member = value.number(); }
void assign(std::string& member, const Value& value) { member = value.get<std::string>(); }
void assign(std::vector<std::string>& member, const Value& value) {
  member.clear();
  for (const Value& item : value.get<List>()) member.push_back(item.get<std::string>());
}

Description::Description(const char* name, Group group, const char* summary)
    : spec_{.name = name, .group = group, .summary = summary} {}

void Description::add_input(const char* column, std::initializer_list<Kind> kinds) {
  spec_.inputs.push_back({column, kinds});
}

void Description::add_param(const char* name, ParamType type, bool nullable, const char* help,
                            const Rules& rules, const void* defaults, Setter set, Getter get) {
  spec_.params.push_back({name, type, nullable, get(defaults), help, rules});
  setters_.emplace_back(name, std::move(set));
  getters_.push_back(std::move(get));
}

void Description::set_all(const Setters& setters, void* stage, const Row& options) {
  for (const auto& [name, set] : setters) set(stage, options[name]);
}

Row Description::get_all(const void* stage) const {
  Row options;
  for (std::size_t i = 0; i < getters_.size(); ++i) {
    options.set(spec_.params[i].name, getters_[i](stage));
  }
  return options;
}

}  // namespace octavo::detail
