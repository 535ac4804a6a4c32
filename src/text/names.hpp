/// Finds people's names in documents, with a model that has only seen running news text.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "text/tagging.hpp"

namespace octavo {

/// A model that tags PER, ORG and LOC.
using Tag = std::function<std::vector<Mention>(std::string_view text)>;

/// Mentions of PERSON, ORGANIZATION and LOCATION. They may overlap.
///
/// Such a model misses names in capitals, in tables and in forms. So it reads the text with its
/// capitals calmed, and then each remaining run of capitalised words again inside a sentence. A
/// title or a field's label also marks a name, whatever the model says.
std::vector<Mention> find_names(std::string_view text, const Tag& tag);

}  // namespace octavo
