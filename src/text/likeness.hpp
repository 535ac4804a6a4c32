/// Compares two readings of the same ink.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace octavo {

/// Only the letters and digits, in lower case and without marks: what readings should agree on.
std::u32string folded(std::string_view text);

/// The fewest edits that make `part` some stretch of `whole`.
std::size_t edits_to_fit(std::u32string_view part, std::u32string_view whole);

/// The share of `part` that is not to be found in `whole`, from 0 to 1, once both are folded.
/// A `part` that folds to nothing is found only if it occurs as it is.
double share_missing(std::string_view part, std::string_view whole);

}  // namespace octavo
