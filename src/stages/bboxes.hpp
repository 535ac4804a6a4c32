#pragma once

#include <vector>

#include "octavo/row.hpp"

namespace octavo {

/// The boxes of an input that `reads<DetectorOutput, Document>`.
inline const std::vector<Box>& bboxes_of(const Value& value) {
  const auto* document = value.get_if<Document>();
  return document != nullptr ? document->bboxes : value.get<DetectorOutput>().bboxes;
}

}  // namespace octavo
