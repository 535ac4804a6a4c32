/// Builds a Document's text from its boxes, and leaves `bboxes` in the order of that text.
#pragma once

#include <string_view>
#include <vector>

#include "octavo/schema.hpp"

namespace octavo {

/// The boxes' texts, in the order given, with `separator` (white space) between them.
Document plain_document(std::vector<Box> boxes, std::string_view separator = " ");

/// `keepFormatting`: spaces and blank lines imitate the page. For `tolerance`, see `find_lines`.
Document formatted_document(std::vector<Box> boxes, double tolerance = 0);

}  // namespace octavo
