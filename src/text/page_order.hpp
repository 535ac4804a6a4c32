/// Puts the words of a page, from whatever sources, in the order in which a person reads them.
#pragma once

#include <vector>

#include "octavo/schema.hpp"

namespace octavo {

/// Words that follow each other on one line. Their `angle` is the direction of that line.
using Words = std::vector<Box>;

/// The angle at which most of the text lies, in (-180, 180].
double page_angle(const std::vector<Words>& runs);

/// The page's lines, whichever way up it is: column by column, right-to-left text in logical
/// order, and last any text that lies at another angle.
std::vector<Words> lines_in_order(std::vector<Words> runs);

/// Spaces between words, and line breaks between lines.
Document document_of_lines(std::vector<Words> lines);

}  // namespace octavo
