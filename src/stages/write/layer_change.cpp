#include "stages/write/layer_change.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace octavo {

LayerChange::LayerChange(pdf::TextLayer layer, const PdfContent& content) {
  const Size frame{static_cast<int>(std::lround(layer.width)),
                   static_cast<int>(std::lround(layer.height))};
  const PlacedWords all(content, frame, [](const PdfWord&) { return true; });
  if (std::ranges::all_of(layer.words, [&](const auto& word) { return all.spell(word.box); }))
    return;
  const PlacedWords visible(content, frame, [](const PdfWord& word) { return !word.invisible; });
  std::erase_if(layer.words, [&](const auto& word) { return visible.spell(word.box); });
  added_ = std::move(layer);
  replaces_invisible_ = std::ranges::any_of(content.words, &PdfWord::invisible);
}

void LayerChange::apply(pdf::Draft& draft, int page) const {
  if (replaces_invisible_) draft.remove_invisible_text(page);
  draft.add_text(page, added_);
}

}  // namespace octavo
