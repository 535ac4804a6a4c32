/// Reads the values in tests/goldens/, and prints boxes when a test fails.
#pragma once

#include <ostream>
#include <vector>

#include "octavo/json.hpp"

namespace octavo {

inline void PrintTo(const Box& box, std::ostream* out) { *out << to_json(box); }

namespace test {

/// From `[text, score, x, y, width, height, angle]`.
inline Box golden_box(const Value& value) {
  const auto& fields = value.get<List>();
  const auto integer = [&](int i) { return static_cast<int>(fields.at(i).number()); };
  return {fields.at(0).get<std::string>(),
          fields.at(1).number(),
          integer(2),
          integer(3),
          integer(4),
          integer(5),
          fields.at(6).number()};
}

inline std::vector<Box> golden_boxes(const Value& list) {
  std::vector<Box> boxes;
  for (const Value& box : list.get<List>()) boxes.push_back(golden_box(box));
  return boxes;
}

}  // namespace test
}  // namespace octavo
