/// Arrow's PyCapsule protocol, over the core's conversions.
#include "schema/arrow.hpp"

#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <memory>
#include <string>
#include <utility>

#include "base/fail.hpp"
#include "bindings.hpp"
#include "llm/json_schema.hpp"
#include "values.hpp"

namespace octavo::python {
namespace {

struct Release {
  void operator()(auto* exported) const {
    if (exported->release != nullptr) exported->release(exported);
    delete exported;
  }
};

template <class T>
using Owned = std::unique_ptr<T, Release>;

template <class T>
nb::capsule capsule(Owned<T> exported, const char* name) {
  return {exported.release(), name, [](void* held) noexcept { Release()(static_cast<T*>(held)); }};
}

/// The rows of anything that has `__arrow_c_stream__`. Each is copied only when it is taken.
class ArrowRows {
 public:
  explicit ArrowRows(nb::handle table)
      : capsule_(nb::cast<nb::capsule>(table.attr("__arrow_c_stream__")())),
        stream_(static_cast<ArrowArrayStream*>(capsule_.data("arrow_array_stream"))) {
    check(stream_->get_schema(stream_, schema_.get()));
    if (std::string_view(schema_->format) != "+s") fail("The Arrow stream is not a table.");
  }

  nb::dict kinds() const {
    nb::dict kinds;
    for (const ArrowSchema* column : columns()) {
      kinds[column->name] = to_python(kind_name(arrow_kind(*column)));
    }
    return kinds;
  }

  nb::dict next() {
    while (!batch_ || index_ == batch_->length) {
      batch_.reset(new ArrowArray{});
      index_ = 0;
      check(stream_->get_next(stream_, batch_.get()));
      if (batch_->release == nullptr) throw nb::stop_iteration();
    }
    nb::dict row;
    const ArrowArray* const* array = batch_->children;
    for (const ArrowSchema* column : columns()) {
      row[column->name] = arrow_value(*column, **array++, batch_->offset + index_);
    }
    ++index_;
    return row;
  }

 private:
  std::span<ArrowSchema*> columns() const {
    return {schema_->children, static_cast<std::size_t>(schema_->n_children)};
  }

  void check(int status) const {
    if (status == 0) return;
    const char* cause = stream_->get_last_error(stream_);
    fail("Cannot read the Arrow stream: {}", cause != nullptr ? cause : "it gave no cause.");
  }

  nb::capsule capsule_;
  ArrowArrayStream* stream_;
  Owned<ArrowSchema> schema_{new ArrowSchema{}};
  Owned<ArrowArray> batch_;
  std::int64_t index_ = 0;
};

/// What `column` holds of `row`. A failure has no place in a column of numbers or text.
Value cell_of(const Row& row, const ArrowColumn& column) {
  Value cell = row.at_path(column.name);
  const bool as_json = column.kind == Kind::null || column.kind == Kind::list;
  if (cell.is_null() || as_json || column.narrow) return cell;
  const Value fitted = as_kind(cell, column.kind, row);
  return fitted.kind() == column.kind ? fitted : Value();
}

}  // namespace

void bind_arrow(nb::module_& module) {
  nb::class_<ArrowRows>(module, "ArrowRows")
      .def(nb::init<nb::handle>())
      .def("kinds", &ArrowRows::kinds)
      .def("__iter__", [](nb::object self) { return self; })
      .def("__next__", &ArrowRows::next);

  nb::class_<ArrowBuilder>(module, "ArrowBuilder")
      .def(
          "__init__",
          [](ArrowBuilder* self, const std::vector<std::pair<std::string, std::string>>& named,
             const nb::dict& schemas) {
            std::vector<ArrowColumn> columns;
            columns.reserve(named.size());
            for (const auto& [name, kind] : named) {
              columns.push_back({name, kind_named(kind), /*narrow=*/kind == "int"});
              if (schemas.contains(name.c_str())) {
                columns.back().shape =
                    JsonSchema(nb::cast<std::string>(schemas[name.c_str()])).shape();
              }
            }
            new (self) ArrowBuilder(std::move(columns));
          },
          nb::arg("columns"), nb::arg("schemas") = nb::dict())
      .def("append",
           [](ArrowBuilder& self, const Value& row) {
             List cells;
             for (const ArrowColumn& column : self.columns()) {
               cells.push_back(cell_of(row.get<Row>(), column));
             }
             self.append(cells);
           })
      .def("nbytes", &ArrowBuilder::bytes)
      .def(
          "__arrow_c_array__",
          [](ArrowBuilder& self, nb::handle /*requested_schema*/) {
            Owned<ArrowSchema> schema(new ArrowSchema{});
            Owned<ArrowArray> array(new ArrowArray{});
            self.finish(*schema, *array);
            return nb::make_tuple(capsule(std::move(schema), "arrow_schema"),
                                  capsule(std::move(array), "arrow_array"));
          },
          nb::arg("requested_schema") = nb::none());
}

}  // namespace octavo::python
