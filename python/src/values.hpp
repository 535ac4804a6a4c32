/// Values to and from Python objects. Every function here needs the GIL.
#pragma once

#include <nanobind/nanobind.h>

#include <string_view>
#include <vector>

#include "octavo/row.hpp"

namespace octavo::python {

namespace nb = nanobind;

/// An Image's pixels, as Python holds them until someone reads `data`.
struct PictureHandle {
  PicturePtr picture;
};

/// A record becomes its class in `octavo.records`. Entity offsets come out in code points.
nb::object to_python(const Value& value);

/// Bytes are copied, so that no worker needs the GIL to free them, and a PathLike names a file.
/// Throws Error for an object that no Value can hold.
Value from_python(nb::handle object);

/// `value` as `kind` if it is a plain record, or Error. Entity offsets refer to a text in `row`.
Value as_kind(const Value& value, Kind kind, const Row& row = {});

template <class T>
T record_from(nb::handle object) {
  return as_kind(from_python(object), kind_of<T>).template get<T>();
}

/// The kind that `kind_name` calls `name`; null if there is none.
Kind kind_named(std::string_view name);

}  // namespace octavo::python
