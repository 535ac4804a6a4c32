/// The registry in words, for `octavo stages` and docs/stages.md. Code is set in backticks.
#pragma once

#include <string>
#include <string_view>

#include "octavo/spec.hpp"

namespace octavo {

std::string_view group_title(Group group);

/// What the stage reads and writes, and what else it is called.
std::string wiring_sentence(const StageSpec& spec);

/// "integer, 1 to 2400"
std::string allowed_values(const Param& param);

/// ScaleDP's default and, where it differs, ScaleDP-TS's.
std::string default_value(const StageSpec& spec, const Param& param);

}  // namespace octavo
