/// Finds known words again, however they are cased, accented, spaced or broken over lines.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace octavo {

/// A set of phrases. Searching takes no longer for many than for few. The digits 0 and 1 count as
/// the letters that OCR takes them for.
class Phrases {
 public:
  struct Match {
    std::size_t begin = 0;  ///< Bytes.
    std::size_t end = 0;
    std::size_t phrase = 0;
    bool lower_case = false;  ///< It starts with a small letter.
  };

  /// Returns the phrase's number, counting from 0. Phrases that fold alike share one, and one that
  /// folds to nothing is never found.
  std::size_t add(std::string_view phrase);
  std::size_t size() const { return count_; }

  /// Every occurrence as whole words, by start and then by end. An occurrence may lack the phrase's
  /// spaces and punctuation. It may add its own only between digits, or to hyphenate a line's end.
  std::vector<Match> find(std::string_view text) const;

 private:
  static constexpr std::size_t kNone = SIZE_MAX;
  struct Node {
    std::size_t phrase = kNone;
    bool starts_word = false;
  };

  std::vector<Node> nodes_{1};
  std::unordered_map<std::uint64_t, std::uint32_t> edges_;  ///< A trie: by node and letter.
  std::size_t count_ = 0;
};

}  // namespace octavo
