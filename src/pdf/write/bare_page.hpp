#pragma once

#include <map>

#include "pdf/objects.hpp"
#include "pdf/write/draft.hpp"

namespace octavo::pdf {

struct BarePage {
  Object page;
  int pictures = 0;
};

/// Copies pages of one document into another by a list of what is allowed, so that whatever it has
/// never heard of is left behind. Its pages share their fonts and pictures as the originals did.
class BareCopier {
 public:
  /// See `Draft::add_bare_page`. One copier serves one exposure.
  BarePage copy(QPDF& target, const Object& page, Exposure exposure);

 private:
  class Copying;
  struct Copy {
    Object object;
    int pictures = 0;
  };

  std::map<QPDFObjGen, Copy> copies_;
};

}  // namespace octavo::pdf
