#pragma once

#include <string>
#include <vector>

#include "pipeline/step.hpp"

namespace octavo {

/// Each stage's id: its own, or its name, or for a repeat "Name#position".
std::vector<std::string> stage_ids(const std::vector<Stage>& stages);

/// The enabled stages as steps that know which columns they drop.
std::vector<Step> make_steps(const std::vector<Stage>& stages);

/// Follows the `input` columns through `steps`, setting each step's output kind and scales, and
/// returns the final columns. Throws ConfigError, which starts with the id of the stage at fault.
Columns wire(std::vector<Step>& steps, const Columns& input);

}  // namespace octavo
