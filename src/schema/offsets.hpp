#pragma once

#include "octavo/row.hpp"

namespace octavo {

/// The inverse of `in_units`, for entities that come from outside without their text. It is taken
/// to be the first text in `row` of which every entity's range is its word. If there is none, the
/// offsets stay as they are, and `ner.text` stays null.
NerOutput in_bytes(NerOutput ner, OffsetUnit unit, const Row& row);

}  // namespace octavo
