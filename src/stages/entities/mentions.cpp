#include "stages/entities/mentions.hpp"

#include <algorithm>
#include <utility>

#include "text/box_ranges.hpp"

namespace octavo {

bool EntityFinder::keeps(std::string_view group) const {
  return whiteList.empty() || std::ranges::count(whiteList, group) > 0;
}

NerOutput EntityFinder::entities(const Call& call, const Find& find) const {
  NerOutput output{.path = call.input<Document>().path};
  std::string text;
  for (std::size_t input = call.inputs().size(); input-- > 0;) {
    const auto& document = call.input<Document>(input);
    const BoxRanges ranges(document);
    for (Mention& mention : find(document.text)) {
      if (!keeps(mention.label)) continue;
      output.entities.push_back({
          .entity_group = std::move(mention.label),
          .score = mention.score,
          .word = document.text.substr(mention.begin, mention.end - mention.begin),
          .start = static_cast<int>(text.size() + mention.begin),
          .end = static_cast<int>(text.size() + mention.end),
          .boxes = ranges.boxes(mention.begin, mention.end),
      });
    }
    text.append(document.text).append(input > 0 ? "\n" : "");
  }
  output.text = std::make_shared<const std::string>(std::move(text));
  return output;
}

}  // namespace octavo
