#pragma once

#include <optional>
#include <string>

#include "octavo/describe.hpp"

namespace octavo {

/// The parameter by which a stage that reads whole pages leaves alone those that have a text layer.
struct Bypass {
  std::string bypassCol;

  static void params(auto& describe) {
    describe.param("bypassCol", &Bypass::bypassCol,
                   "A Document to return without reading the page, if it has any boxes.",
                   {.reads = {Kind::document}});
  }

  static std::optional<Document> known_text(const Call& call) {
    const Value bypass = call.optional_input("bypassCol");
    const auto* known = bypass.get_if<Document>();
    if (known == nullptr || !known->exception.empty() || known->bboxes.empty()) return std::nullopt;
    return *known;
  }
};

}  // namespace octavo
