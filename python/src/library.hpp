/// The stages that run a Python library are declared in C++, like all others, and are registered
/// only in this module. python/octavo/_extras/ holds just the calls to each library.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "octavo/describe.hpp"

namespace octavo::python {

/// What a library found, in its own lines.
using Lines = std::vector<std::vector<Box>>;

/// The parameters of every stage that shows a page to a library.
struct Library {
  double scaleFactor = 1;
  int device = -1;

  static void params(auto& describe) {
    describe
        .param("scaleFactor", &Library::scaleFactor,
               "Resize the page before reading it. Boxes stay in the image's own pixels.",
               {.min = 0.01, .max = 16})
        .param("device", &Library::device, "-1 for the CPU, or the number of a CUDA device.",
               {.min = -1, .advanced = true});
  }

  /// Gives the input Image and `options` to `engine`, a class of _extras such as "doctr.Detector".
  /// The process makes one for each `model`, which holds its keyword arguments.
  Lines find(const Call& call, std::string_view engine, Row model, const Row& options = {}) const;
};

}  // namespace octavo::python
