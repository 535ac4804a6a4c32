/// For calling Python from a run's workers, which do not hold the GIL.
#pragma once

#include <memory>
#include <string>
#include <utility>

#include "base/fail.hpp"
#include "values.hpp"

namespace octavo::python {

/// A Python object that any thread may let go of.
inline std::shared_ptr<nb::object> shared(nb::object object) {
  return {new nb::object(std::move(object)), [](nb::object* held) {
            const nb::gil_scoped_acquire acquired;
            delete held;
          }};
}

/// Runs `work` with the GIL. A Python exception comes out as Error.
auto with_gil(auto&& work) {
  const nb::gil_scoped_acquire acquired;
  try {
    return work();
  } catch (const nb::python_error& error) {
    const auto type = std::string(nb::type_name(error.type()).c_str());
    const auto message = from_python(nb::str(error.value())).get<std::string>();
    if (type == "octavo.OctavoError") throw Error(message);
    fail("{}: {}", type, message);
  }
}

}  // namespace octavo::python
