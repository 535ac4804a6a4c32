#pragma once

#include <string>

namespace octavo::cli {

/// Every stage in a line each; or, given a name, that stage's parameters or that built-in's JSON.
std::string describe_stages(const std::string& name, bool json);

std::string list_models();

}  // namespace octavo::cli
