#include "ports/environment.hpp"

#include "native/environment.hpp"

namespace octavo {

std::string environment_variable(const std::string& name) {
  return environment({name.c_str()}).value_or("");
}

}  // namespace octavo
