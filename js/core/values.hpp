/// Values to and from JavaScript, where records are plain objects and offsets count UTF-16 units.
#pragma once

#include <string_view>

#include "host.hpp"
#include "octavo/row.hpp"
#include "schema/repeats.hpp"

namespace octavo::js {

/// Throws Error for what a row cannot hold, such as a function.
Value from_js(const val& value);

/// An Image's `data` is the whole picture, encoded: call `with_image_data` first to choose.
val to_js(const Value& value);
/// One of a run's rows, which shares with the row before whatever the two have in common.
val row_to_js(const Row& row, Repeats<val>& repeats);

/// Encodes the row's Images now, as `mode` ("full", "preview" or "none") asks. One that turns out
/// to be damaged gets an `exception`.
void with_image_data(Row& row, std::string_view mode);

}  // namespace octavo::js
