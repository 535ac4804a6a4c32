#include "pipeline/reference.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "octavo/json.hpp"

namespace octavo {
namespace {

std::string code(const Value& value) {
  return value.is_null() ? "unset" : "`" + to_json(value) + "`";
}

std::string by_dialect(const std::string& python, const std::string& typescript) {
  return python == typescript ? python : fmt::format("{} (JS and files: {})", python, typescript);
}

}  // namespace

std::string_view group_title(Group group) {
  static constexpr std::array kTitles{"Read",    "Detect",    "Recognise", "Entities",
                                      "Extract", "Transform", "Write"};
  return kTitles.at(static_cast<std::size_t>(group));
}

std::string wiring_sentence(const StageSpec& spec) {
  std::vector<std::string> inputs;
  for (const Input& input : spec.inputs) {
    std::vector<std::string_view> kinds;
    kinds.reserve(input.kinds.size());
    for (const Kind kind : input.kinds) kinds.push_back(kind_name(kind));
    inputs.push_back(fmt::format("`{}` ({})", input.column, fmt::join(kinds, " or ")));
  }
  std::string sentence =
      fmt::format("Reads {}{}, and writes `{}` ({}){}.", fmt::join(inputs, " and "),
                  spec.more_inputs ? " or more like it" : "", spec.output_column,
                  spec.output == Kind::null ? "of the same kind" : kind_name(spec.output),
                  spec.paged ? ", a row a page" : "");
  if (spec.scope >= Scope::file) sentence += " It waits for all the pages of a file.";
  if (!spec.aliases.empty())
    sentence += fmt::format(" Also called `{}`.", fmt::join(spec.aliases, "`, `"));
  return sentence;
}

std::string allowed_values(const Param& param) {
  static constexpr std::array kTypes{"boolean", "integer", "number", "text", "list of texts"};
  const Rules& rules = param.rules;
  std::string text = kTypes.at(static_cast<std::size_t>(param.type));
  if (!rules.choices.empty()) text += fmt::format(": `{}`", fmt::join(rules.choices, "`, `"));
  if (std::isfinite(rules.min)) text += fmt::format(", from {}", rules.min);
  if (std::isfinite(rules.max)) text += fmt::format(" up to {}", rules.max);
  if (rules.typescript_unit != 1)
    text += fmt::format(" (JS and files: divide by {})", rules.typescript_unit);
  return text;
}

std::string default_value(const StageSpec& spec, const Param& param) {
  if (param.name == "keepInputData") {
    return "unset, ending as " +
           by_dialect(code(spec.python_keeps_input), code(spec.typescript_keeps_input));
  }
  return by_dialect(code(param.python), code(param.fallback(Dialect::typescript)));
}

}  // namespace octavo
