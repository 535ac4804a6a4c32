/// The registry, stages and pipelines, and the stages that users write in Python.
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <memory>
#include <string>
#include <utility>

#include "base/fail.hpp"
#include "bindings.hpp"
#include "callback.hpp"
#include "octavo/json.hpp"
#include "octavo/pipeline.hpp"
#include "values.hpp"

namespace octavo::python {
namespace {

struct Spec {
  SpecPtr spec;
};

/// With the GIL held.
nb::object called(nb::handle function, const List& arguments) {
  return with_gil([&] { return function(*nb::tuple(to_python(arguments))); });
}

/// `function` takes the inputs, and returns a list with a value for each row to emit.
Outputs call_python(nb::handle function, Kind output, const Call& call) {
  const nb::gil_scoped_acquire acquired;
  Outputs outputs;
  for (const nb::handle result : called(function, call.inputs())) {
    outputs.push_back({.value = as_kind(from_python(result), output, call.row())});
  }
  return outputs;
}

ParamType param_type(std::string_view name) {
  if (name == "boolean") return ParamType::boolean;
  if (name == "integer") return ParamType::integer;
  if (name == "number") return ParamType::number;
  return name == "string" ? ParamType::string : ParamType::strings;
}

Spec python_spec(nb::handle declaration, nb::object bind) {
  const Row declared = from_python(declaration).get<Row>();
  const auto text = [](const Value& value) { return value.get<std::string>(); };
  StageSpec spec{.name = text(declared["name"]),
                 .summary = text(declared["summary"]),
                 .output_column = text(declared["outputCol"]),
                 .output = kind_named(text(declared["output"])),
                 .python_keeps_input = true};
  for (const auto& [column, kind] : declared.get<Row>("inputs")) {
    spec.inputs.push_back({column, {kind_named(text(kind))}});
  }
  for (const auto& [name, param] : declared.get<Row>("params")) {
    spec.params.push_back({.name = name,
                           .type = param_type(text(param["type"])),
                           .nullable = param["nullable"].get<bool>(),
                           .python = param["default"]});
  }
  spec.bind = [binder = shared(std::move(bind)), output = spec.output](const Row& options) {
    const nb::gil_scoped_acquire acquired;
    return Behaviour{.apply = [apply = shared((*binder)(to_python(options))), output](
                                  const Call& call) { return call_python(*apply, output, call); }};
  };
  return {completed(std::move(spec))};
}

/// `spec`, whose stage fails with whatever text `fault_in` gives for an output.
Spec checked_spec(const Spec& spec, nb::object fault_in) {
  StageSpec checked = *spec.spec;
  checked.bind = [bind = checked.bind, fault_in = shared(std::move(fault_in))](const Row& options) {
    return Behaviour{.apply = [apply = bind(options).apply, fault_in](const Call& call) {
      Outputs outputs = apply(call);
      const nb::gil_scoped_acquire acquired;
      for (const Output& output : outputs) {
        const Value fault = from_python(called(*fault_in, {output.value}));
        if (!fault.get<std::string>().empty()) throw Error(fault.get<std::string>());
      }
      return outputs;
    }};
  };
  return {std::make_shared<const StageSpec>(std::move(checked))};
}

Stage make_stage(const Spec& spec, const nb::dict& options, nb::handle settings) {
  Row given;
  for (const auto [name, value] : options) {
    const auto key = nb::cast<std::string>(name);
    try {
      given.set(key, from_python(value));
    } catch (const Error& error) {
      fail<ConfigError>("{}.{}: {}", spec.spec->name, key, error.what());
    }
  }
  const Value set = from_python(settings);
  return Stage(spec.spec, given, Dialect::python)
      .with({.id = set["id"].get<std::string>(),
             .enabled = set["enabled"].get<bool>(),
             .when = set["when"],
             .barrier = set["barrier"].get<bool>()});
}

/// A stage of either dialect, as the Python stage that means the same.
Row in_python_terms(const Stage& stage) {
  Row options = stage.options();
  if (stage.dialect() == Dialect::typescript && options["keepInputData"].is_null() &&
      stage.spec().typescript_keeps_input) {
    options.set("keepInputData", true);
  }
  const StageSettings& set = stage.settings();
  const Row settings{
      {"id", set.id}, {"enabled", set.enabled}, {"when", set.when}, {"barrier", set.barrier}};
  return {{"type", stage.spec().name}, {"options", options}, {"settings", settings}};
}

}  // namespace

void bind_stages(nb::module_& module) {
  nb::class_<Spec>(module, "Spec").def("describe", [](const Spec& self) {
    return to_python(describe_spec(*self.spec));
  });
  module.def("registered_stages", [] {
    std::vector<Spec> specs;
    for (SpecPtr& spec : registered_stages()) specs.push_back({std::move(spec)});
    return specs;
  });
  module.def("find_stage", [](std::string_view name) { return Spec{find_stage(name)}; });
  module.def("python_spec", &python_spec);
  module.def("checked_spec", &checked_spec);

  nb::class_<Stage>(module, "Stage")
      .def("describe", [](const Stage& self) { return to_python(in_python_terms(self)); })
      .def("with_foreign_address", &Stage::with_foreign_address);
  module.def("make_stage", &make_stage);

  nb::class_<Pipeline>(module, "Pipeline")
      .def(nb::init<std::vector<Stage>>())
      .def_static("from_json", &Pipeline::from_json)
      .def_static("built_in", &Pipeline::built_in)
      .def("stages", [](const Pipeline& self) { return self.stages(); })
      .def("to_json", [](const Pipeline& self) { return to_json(self.descriptors(), 2); });
}

}  // namespace octavo::python
