/// Prints what derives from the registry: `octavo-generate header` gives octavo/stages.hpp, and
/// `octavo-generate reference` gives docs/stages.md.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "octavo/json.hpp"
#include "octavo/spec.hpp"
#include "pipeline/reference.hpp"

namespace octavo {
namespace {

std::string member(const Param& param) {
  static constexpr std::array kTypes{"bool", "int", "double", "std::string",
                                     "std::vector<std::string>"};
  std::string type = kTypes.at(static_cast<std::size_t>(param.type));
  if (param.nullable) type = "std::optional<" + type + ">";
  // JSON's literals are C++'s, apart from the brackets.
  std::string initial = param.python.is_null() ? "std::nullopt" : to_json(param.python);
  if (param.python.kind() == Kind::list)
    initial = "{" + initial.substr(1, initial.size() - 2) + "}";
  return fmt::format("  /// {}\n  {} {} = {};\n", param.help, type, param.name, initial);
}

std::string header() {
  std::string text =
      R"(/// A struct for each stage, with ScaleDP's defaults. Generated from the registry.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "octavo/describe.hpp"
#include "octavo/stage.hpp"

namespace octavo {
)";
  for (const SpecPtr& spec : registered_stages()) {
    text += fmt::format("\n/// {}\n/// {}\nstruct {} {{\n", spec->summary, wiring_sentence(*spec),
                        spec->name);
    std::string options;
    for (const Param& param : spec->params) {
      text += member(param);
      options += fmt::format("    options.set(\"{0}\", detail::value_of({0}));\n", param.name);
    }
    text += fmt::format(
        "\n  operator Stage() const {{\n    Row options;\n{}    return {{\"{}\", options}};\n  "
        "}}\n}};\n",
        options, spec->name);
    for (const std::string& alias : spec->aliases)
      text += fmt::format("using {} = {};\n", alias, spec->name);
  }
  return text + "\n}  // namespace octavo\n";
}

std::string table_row(const StageSpec& spec, const Param& param) {
  return fmt::format("| `{}` | {} | {} | {} |\n", param.name, allowed_values(param),
                     default_value(spec, param), param.help);
}

std::string reference() {
  static constexpr std::array kCommon{"pathCol", "pageCol", "propagateError"};
  static constexpr std::string_view kHeading =
      "| Parameter | Values | Default | Meaning |\n|---|---|---|---|\n";
  std::string text = R"(# Stages

Generated from the registry by `./dev docs`. `octavo stages NAME` prints the same for one stage.

Python and C++ take ScaleDP's defaults. JavaScript and pipeline files take ScaleDP-TS's, which are
given as "JS and files" where they differ. Every stage also has these parameters:

)";
  const std::vector<SpecPtr> specs = registered_stages();
  text += kHeading;
  for (const char* name : kCommon) text += table_row(*specs[0], *specs[0]->param(name));
  std::string_view group;
  for (const SpecPtr& spec : specs) {
    if (group != group_title(spec->group))
      text += fmt::format("\n## {}\n", group = group_title(spec->group));
    text += fmt::format("\n### {}\n\n{} {}\n\n{}", spec->name, spec->summary,
                        wiring_sentence(*spec), kHeading);
    for (const Param& param : spec->params) {
      if (std::ranges::count(kCommon, param.name) == 0) text += table_row(*spec, param);
    }
  }
  return text;
}

}  // namespace
}  // namespace octavo

int main(int argc, char** argv) {
  const std::string_view what = argc == 2 ? argv[1] : "";
  if (what != "header" && what != "reference") {
    std::fputs("Usage: octavo-generate header|reference\n", stderr);
    return 2;
  }
  return std::fputs((what == "header" ? octavo::header() : octavo::reference()).c_str(), stdout) <
         0;
}
