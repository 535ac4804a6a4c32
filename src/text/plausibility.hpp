/// Spots text that a PDF's font maps to the wrong characters, without looking at the page.
#pragma once

#include <cstddef>

#include "octavo/schema.hpp"

namespace octavo {

/// Counts words that look like language, and words that do not. Codes and formulas look like none,
/// so this only says where to check: what the ink shows decides.
struct Plausibility {
  std::size_t sound = 0;
  std::size_t odd = 0;
  std::size_t letters = 0;  ///< ASCII.
  std::size_t common_letters = 0;

  /// Numbers and very short words count as neither.
  void add(const Box& word);
  Plausibility& operator+=(const Plausibility& other);

  bool doubtful() const;
};

}  // namespace octavo
