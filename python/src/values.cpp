#include "values.hpp"

#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <array>
#include <cmath>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

#include "base/fail.hpp"
#include "bindings.hpp"
#include "octavo/spec.hpp"
#include "pipeline/values.hpp"
#include "schema/repeats.hpp"

namespace octavo::python {
namespace {

/// Deeper than any real value, and what stops one that contains itself.
constexpr int kMaxDepth = 100;

/// Keeps the bytes of a file name that is not UTF-8, as the `os` module does.
constexpr const char* kStrayBytes = "surrogateescape";

// Set once, when octavo.records is imported, and never freed.
template <class T>
struct RecordClass {
  static inline nb::handle type;
  static inline std::vector<nb::handle> fields;   ///< Interned names.
  static inline std::vector<nb::handle> setters;  ///< Their descriptors.
};
nb::handle simplify;  ///< See `set_record_classes` in _core.pyi.

nb::object owned(PyObject* made) {
  if (made == nullptr) throw nb::python_error();
  return nb::steal(made);
}

/// Most of a page's numbers are its boxes' pixels, which can all share one object each.
nb::object integer_of(int number) {
  static std::array<nb::handle, 8192> made;
  if (number < 0 || std::cmp_greater_equal(number, made.size())) return nb::cast(number);
  if (!made[number].is_valid()) made[number] = nb::cast(number).release();
  return nb::borrow(made[number]);
}

template <class T>
nb::object object_of(const T& content) {
  if constexpr (std::is_same_v<T, Value>) {
    return to_python(content);
  } else if constexpr (std::is_null_pointer_v<T>) {
    return nb::none();
  } else if constexpr (std::is_same_v<T, int>) {
    return integer_of(content);
  } else if constexpr (std::is_arithmetic_v<T>) {
    return nb::cast(content);
  } else if constexpr (std::is_same_v<T, std::string>) {
    return owned(PyUnicode_DecodeUTF8(content.data(), std::ssize(content), kStrayBytes));
  } else if constexpr (std::is_same_v<T, Bytes>) {
    const Bytes loaded = content.load();
    return nb::bytes(loaded.view().data(), loaded.view().size());
  } else if constexpr (std::is_same_v<T, PicturePtr>) {
    return content ? nb::cast(PictureHandle{content}) : object_of(Bytes());
  } else if constexpr (std::is_same_v<T, Row>) {
    nb::dict record;
    for (const auto& [name, value] : content) record[object_of(name)] = to_python(value);
    return record;
  } else if constexpr (Record<T>) {
    // Without the class's __init__, which would double the cost of a page of boxes.
    auto* type = reinterpret_cast<PyTypeObject*>(RecordClass<T>::type.ptr());
    nb::object record = owned(type->tp_alloc(type, 0));
    // A Box holds nothing that can be part of a cycle, and the collector would otherwise go through
    // all that have been made, again and again.
    if constexpr (std::is_same_v<T, Box>) PyObject_GC_UnTrack(record.ptr());
    auto setter = RecordClass<T>::setters.begin();
    T::fields([&](const char*, auto member) {
      PyObject* slot = setter++->ptr();
      if (Py_TYPE(slot)->tp_descr_set(slot, record.ptr(), object_of(content.*member).ptr()) != 0) {
        throw nb::python_error();
      }
    });
    return record;
  } else {
    nb::list items;
    for (const auto& item : content) items.append(object_of(item));
    return items;
  }
}

std::string text_of(nb::handle text) {
  if (PyUnicode_IS_COMPACT_ASCII(text.ptr())) return nb::cast<std::string>(text);
  const auto utf8 =
      nb::borrow<nb::bytes>(owned(PyUnicode_AsEncodedString(text.ptr(), "utf-8", kStrayBytes)));
  return {utf8.c_str(), utf8.size()};
}

Value value_of(nb::handle object, int depth);

/// A record's other fields, such as a date, are no reason to refuse the ones that a stage reads.
Row record_of(nb::handle mapping, int depth) {
  std::vector<Row::Entry> entries;
  for (const auto [key, item] : nb::borrow<nb::dict>(mapping)) {
    auto& [name, value] = entries.emplace_back(text_of(nb::str(key)), Value());
    try {
      value = value_of(item, depth + 1);
    } catch (const ConfigError&) {
      value = {};
    }
  }
  return Row(std::move(entries));
}

/// The Box, if each field has just the type that it should. That spares it a record in between.
std::optional<Box> exact_box(nb::handle object) {
  Box box;
  bool exact = true;
  auto name = RecordClass<Box>::fields.begin();
  Box::fields([&]<class F>(const char*, F Box::* member) {
    exact = exact && nb::try_cast(nb::getattr(object, *name++), box.*member, /*convert=*/false);
    if constexpr (std::is_same_v<F, int>) exact = exact && std::abs(1.0 * (box.*member)) <= 1e6;
  });
  return exact ? std::optional(std::move(box)) : std::nullopt;
}

template <class T>
Value instance_of(nb::handle object, int depth) {
  if constexpr (std::is_same_v<T, Box>) {
    if (std::optional<Box> box = exact_box(object)) return *std::move(box);
  }
  Row record;
  PicturePtr picture;
  Value boxed;  // The Document whose boxes nobody has asked for.
  for (const nb::handle name : RecordClass<T>::fields) {
    const std::string field = text_of(name);
    const bool lazy = field == (std::is_same_v<T, Image>      ? "data"
                                : std::is_same_v<T, Document> ? "bboxes"
                                                              : "");
    const nb::object item =
        lazy ? nb::getattr(object, ("_" + field).c_str()) : nb::getattr(object, name);
    if (nb::isinstance<PictureHandle>(item)) {
      picture = nb::cast<const PictureHandle&>(item).picture;
    } else if (lazy && nb::isinstance<Value>(item)) {
      boxed = nb::cast<const Value&>(item);
    } else {
      record.set(field, value_of(item, depth + 1));
    }
  }
  // Its offsets can be converted only beside its text, when a stage reads it.
  if (std::is_same_v<T, NerOutput>) return record;
  T instance = as_kind(record, kind_of<T>).template get<T>();
  if constexpr (std::is_same_v<T, Image>) {
    if (picture) instance.data = picture;
  } else if constexpr (std::is_same_v<T, Document>) {
    if (!boxed.is_null()) instance.bboxes = boxed.get<Document>().bboxes;
  }
  return instance;
}

Value value_of(nb::handle object, int depth) {
  PyObject* raw = object.ptr();
  if (depth > kMaxDepth) fail("A value is nested more than {} deep.", kMaxDepth);
  if (object.is_none()) return {};
  if (PyBool_Check(raw)) return raw == Py_True;
  if (PyFloat_Check(raw)) return PyFloat_AsDouble(raw);
  if (PyUnicode_Check(raw)) return text_of(object);
  if (PyBytes_Check(raw)) return Bytes(std::string(PyBytes_AsString(raw), PyBytes_Size(raw)));
  if (PyDict_Check(raw)) return record_of(object, depth);
  if (nb::isinstance<Value>(object)) return nb::cast<const Value&>(object);
  if (PyLong_Check(raw)) {
    int overflow = 0;
    const std::int64_t whole = PyLong_AsLongLongAndOverflow(raw, &overflow);
    return overflow == 0 ? Value(whole) : Value(static_cast<double>(nb::float_(object)));
  }
  if (PyList_Check(raw)) {
    List items;
    for (const nb::handle item : object) items.push_back(value_of(item, depth + 1));
    return items;
  }
#define OCTAVO_KIND(name, T, label)                                \
  if (Record<T> && nb::isinstance(object, RecordClass<T>::type)) { \
    return instance_of<T>(object, depth);                          \
  }
  OCTAVO_KINDS(OCTAVO_KIND)
#undef OCTAVO_KIND
  if (nb::hasattr(object, "__fspath__")) {
    return Bytes::from_file(text_of(nb::str(owned(PyOS_FSPath(raw)))));
  }
  const nb::object simpler = simplify(object);
  if (simpler.is(object)) {
    fail<ConfigError>("Octavo cannot read a Python {}.", nb::type_name(object.type()).c_str());
  }
  return value_of(simpler, depth + 1);
}

template <class T>
void set_record_class(const nb::dict& classes, const char* label) {
  if constexpr (Record<T>) {
    RecordClass<T>::type = nb::object(classes[label]).release();
    RecordClass<T>::fields.clear();
    RecordClass<T>::setters.clear();
    T::fields([](const char* name, auto) {
      RecordClass<T>::fields.push_back(owned(PyUnicode_InternFromString(name)).release());
      RecordClass<T>::setters.push_back(nb::getattr(RecordClass<T>::type, name).release());
    });
  }
}

}  // namespace

nb::object to_python(const Value& value) {
  if (const auto* ner = value.get_if<NerOutput>()) {
    return object_of(in_units(*ner, OffsetUnit::code_point));
  }
  if (const auto* whole = value.get_if<Document>(); whole != nullptr && !whole->bboxes.empty()) {
    nb::object document =
        object_of(Document{whole->path, whole->text, whole->type, {}, whole->exception});
    nb::setattr(document, "_bboxes", nb::cast(value));
    return document;
  }
  return value.visit([](const auto& content) { return object_of(content); });
}

Value from_python(nb::handle object) {
  try {
    return value_of(object, 0);
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_ValueError)) throw;
    throw Error(nb::str(error.value()).c_str());
  }
}

Value as_kind(const Value& value, Kind kind, const Row& row) {
  if (kind == Kind::number && value.kind() == Kind::integer) return value.number();
  return converted(value, {&kind, 1}, OffsetUnit::code_point, row);
}

Kind kind_named(std::string_view name) {
#define OCTAVO_KIND(kind, T, label) \
  if (name == (label)) return Kind::kind;
  OCTAVO_KINDS(OCTAVO_KIND)
#undef OCTAVO_KIND
  return Kind::null;
}

void bind_values(nb::module_& module) {
  nb::class_<Value>(module, "Value")
      .def("names",
           [](const Value& record) {
             nb::list names;
             for (const auto& [name, value] : record.get<Row>()) names.append(object_of(name));
             return names;
           })
      .def("bboxes",
           [](const Value& document) { return object_of(document.get<Document>().bboxes); })
      .def("field",
           [](const Value& record, std::string_view name) { return to_python(record[name]); });
  nb::class_<Repeats<nb::object>>(module, "Cells")
      .def(nb::init<>())
      .def("of", [](Repeats<nb::object>& cells, const Value& row, std::string_view name) {
        return cells.convert(name, row[name], to_python);
      });
  module.def("describe_schemas", [] { return to_python(describe_schemas()); });
  module.def("set_record_classes", [](const nb::dict& classes, nb::object simplifier) {
    simplify = simplifier.release();
#define OCTAVO_KIND(name, T, label) set_record_class<T>(classes, label);
    OCTAVO_KINDS(OCTAVO_KIND)
#undef OCTAVO_KIND
  });
}

}  // namespace octavo::python
