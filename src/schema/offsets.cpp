#include "schema/offsets.hpp"

#include <algorithm>
#include <utility>

#include "base/utf8.hpp"

namespace octavo {
namespace {

int width(OffsetUnit unit, char32_t code_point, std::size_t bytes) {
  if (unit == OffsetUnit::byte) return static_cast<int>(bytes);
  return unit == OffsetUnit::utf16 && code_point > 0xFFFF ? 2 : 1;
}

/// One pass over the text, however many entities there are.
void convert(std::vector<Entity>& entities, std::string_view text, OffsetUnit from, OffsetUnit to) {
  std::vector<int*> offsets;
  for (Entity& entity : entities) offsets.insert(offsets.end(), {&entity.start, &entity.end});
  std::ranges::sort(offsets, {}, [](const int* offset) { return *offset; });
  std::size_t at = 0;
  int read = 0;
  int written = 0;
  for (int* offset : offsets) {
    while (read < *offset && at < text.size()) {
      const std::size_t before = at;
      const char32_t code_point = next_code_point(text, at);
      read += width(from, code_point, at - before);
      written += width(to, code_point, at - before);
    }
    *offset = written;
  }
}

}  // namespace

NerOutput in_units(NerOutput ner, OffsetUnit unit) {
  if (ner.text && unit != OffsetUnit::byte) {
    convert(ner.entities, *ner.text, OffsetUnit::byte, unit);
    ner.text.reset();
  }
  return ner;
}

NerOutput in_bytes(NerOutput ner, OffsetUnit unit, const Row& row) {
  for (const auto& [name, column] : row) {
    const Value candidate = column.kind() == Kind::string ? column : column["text"];
    const auto* text = candidate.get_if<std::string>();
    if (text == nullptr) continue;
    std::vector<Entity> entities = ner.entities;
    convert(entities, *text, unit, OffsetUnit::byte);
    const auto is_its_word = [&](const Entity& entity) {
      return text->compare(entity.start, entity.end - entity.start, entity.word) == 0;
    };
    if (std::ranges::all_of(entities, is_its_word)) {
      ner.entities = std::move(entities);
      ner.text = std::make_shared<const std::string>(*text);
      break;
    }
  }
  return ner;
}

}  // namespace octavo
