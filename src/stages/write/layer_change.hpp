#pragma once

#include "stages/write/words.hpp"

namespace octavo {

/// What makes a page's text extract once, and as it was read.
struct LayerChange {
  /// `layer` is all that was read, and `content` what the page holds.
  LayerChange(pdf::TextLayer layer, const PdfContent& content);
  LayerChange() = default;

  bool needed() const { return !added_.words.empty(); }
  void apply(pdf::Draft& draft, int page) const;

 private:
  pdf::TextLayer added_;
  bool replaces_invisible_ = false;
};

}  // namespace octavo
