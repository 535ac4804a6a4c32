#pragma once

namespace octavo {

/// The parameter of stages that run a network.
struct OnDevice {
  int device = -1;

  static void params(auto& describe) {
    describe.param("device", &OnDevice::device, "-1 for the CPU, or the number of a CUDA device.",
                   {.min = -1, .advanced = true});
  }
};

}  // namespace octavo
