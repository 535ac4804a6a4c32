#pragma once

#include <string>

namespace octavo {

/// An environment variable of the process; "" if it is unset, as all are in a browser.
std::string environment_variable(const std::string& name);

}  // namespace octavo
