/// The parts of `octavo._core`. python/octavo/_core.pyi documents them.
#pragma once

#include <nanobind/nanobind.h>

namespace octavo::python {

void bind_values(nanobind::module_& module);
void bind_records(nanobind::module_& module);
void bind_stages(nanobind::module_& module);
void bind_runs(nanobind::module_& module);
void bind_arrow(nanobind::module_& module);

}  // namespace octavo::python
