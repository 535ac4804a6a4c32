#pragma once

#include <string>
#include <utility>
#include <vector>

#include "octavo/describe.hpp"
#include "text/layout.hpp"

namespace octavo {

/// The parameters of every stage that builds a text from boxes.
struct Format {
  bool keepFormatting = false;
  double lineTolerance = 0;

  static void params(auto& describe) {
    describe
        .param("keepFormatting", &Format::keepFormatting,
               "Imitate the page's layout with spaces and line breaks.")
        .param("lineTolerance", &Format::lineTolerance,
               "How many pixels apart the tops of words on one line may be; 0 derives it.",
               {.min = 0, .advanced = true});
  }

  Document document(std::vector<Box> boxes, std::string type) const {
    Document result = keepFormatting ? formatted_document(std::move(boxes), lineTolerance)
                                     : plain_document(std::move(boxes));
    result.type = std::move(type);
    return result;
  }
};

}  // namespace octavo
