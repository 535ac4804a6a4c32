#include <nanobind/stl/string.h>

#include <exception>
#include <string>

#include "bindings.hpp"
#include "imaging/colour.hpp"
#include "native/folder_walk.hpp"
#include "native/libraries.hpp"
#include "octavo/error.hpp"
#include "octavo/pipeline.hpp"
#include "values.hpp"

namespace octavo::python {
namespace {

template <class E>
nb::handle bind_error(nb::module_& module, const std::string& name, nb::handle bases,
                      const char* doc) {
  const std::string full_name = "octavo." + name;
  PyObject* type = PyErr_NewExceptionWithDoc(full_name.c_str(), doc, bases.ptr(), nullptr);
  module.attr(name.c_str()) = nb::handle(type);
  // Not nb::exception, which cannot carry a file name that is not UTF-8.
  nb::register_exception_translator(
      [](const std::exception_ptr& thrown, void* python_type) {
        try {
          std::rethrow_exception(thrown);
        } catch (const E& error) {
          PyErr_SetObject(static_cast<PyObject*>(python_type), to_python(error.what()).ptr());
        }
      },
      type);
  return type;
}

nb::object files_in(nb::handle folder) {
  FolderWalk found;
  found.walk(from_python(folder).get<Bytes>().file(), "");
  List paths;
  for (const InputFile& file : found.files) paths.emplace_back(file.path);
  return to_python(paths);
}

}  // namespace
}  // namespace octavo::python

NB_MODULE(_core, module) {
  using namespace octavo;
  using namespace octavo::python;
  nb::set_leak_warnings(false);  // The record classes are kept for the life of the process.

  const nb::handle error = bind_error<Error>(module, "OctavoError", PyExc_Exception,
                                             "A failure, with its cause and any known remedy.");
  bind_error<ConfigError>(module, "ConfigError",
                          nb::make_tuple(error, nb::handle(PyExc_ValueError)),
                          "The pipeline cannot run: a bad parameter, or faulty wiring.");

  module.attr("version") = OCTAVO_VERSION;
  module.def("add_package_folder", [](const std::string& folder) { add_package_folder(folder); });
  module.def("group_colour",
             [](const std::string& group) { return to_css(colour_for_group(group)); });
  module.def("files_in", &files_in);
  module.def("release_models", &release_models, nb::call_guard<nb::gil_scoped_release>());

  bind_values(module);
  bind_records(module);
  bind_stages(module);
  bind_runs(module);
  bind_arrow(module);
}
