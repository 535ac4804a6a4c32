#pragma once

#include <string>
#include <vector>

#include "octavo/pipeline.hpp"

namespace octavo::test {

inline NerOutput find_entities(const Stage& stage, const Document& document) {
  return Pipeline{stage}.transform({Row{{"text", document}}}).at(0).get<NerOutput>("ner");
}

/// Each entity as "group word@start", or else the exception.
inline std::vector<std::string> summary(const NerOutput& output) {
  if (!output.exception.empty()) return {output.exception};
  std::vector<std::string> lines;
  lines.reserve(output.entities.size());
  for (const Entity& entity : output.entities) {
    lines.push_back(entity.entity_group + " " + entity.word + "@" + std::to_string(entity.start));
  }
  return lines;
}

}  // namespace octavo::test
