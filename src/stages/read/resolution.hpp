#pragma once

#include "octavo/spec.hpp"

namespace octavo {

/// The parameter of every stage that measures a PDF page in pixels.
struct Resolution {
  double resolution = 300;

  static void params(auto& describe) {
    describe.param("resolution", &Resolution::resolution, "Pixels to an inch of a PDF page.",
                   {.min = 1, .max = 4800});
  }
};

}  // namespace octavo
