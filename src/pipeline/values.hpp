/// What the runner does to a value of any kind on its way into or out of a stage.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "octavo/row.hpp"

namespace octavo {

/// Whether a column of kind `given` may suit a stage that reads `wanted`.
bool convertible(Kind given, Kind wanted);

/// `value` as one of `kinds`, or Error. A plain record, as from JSON or a table, becomes the
/// schema whose fields it has; its entity offsets are in `unit`, and refer to a text in `row`.
Value converted(const Value& value, std::span<const Kind> kinds, OffsetUnit unit, const Row& row);

/// An empty value of `kind` that holds `message`. A kind with no `exception` gives a plain record.
Value failed(Kind kind, const std::string& path, const std::string& message);

/// `value` with its `path` filled in, if it has an empty one.
Value with_path(const Value& value, const std::string& path);

/// `value` with the coordinates of all its boxes multiplied by `factor`.
Value with_boxes_scaled(const Value& value, double factor);

/// The column that a dotted path starts in.
inline std::string_view root_of(std::string_view path) { return path.substr(0, path.find('.')); }

/// The page number in `column`, if it holds one.
std::optional<int> page_in(const Row& row, std::string_view column);

/// How the failure of a file that could not be opened ends.
inline constexpr std::string_view kNoPageRead = " No page was read.";
/// Whether a row from an earlier run is that of such a file, so that all of it is to be read.
bool is_unopened(const Row& row);

/// Frees the pixels that the row's Images keep.
void release_pixels(const Row& row);

}  // namespace octavo
