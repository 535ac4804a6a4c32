#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "octavo/schema.hpp"
#include "text/phrases.hpp"
#include "text/tagging.hpp"

namespace octavo {

/// The words of entities, for finding their other mentions.
class Vocabulary {
 public:
  struct Options {
    std::size_t min_length = 3;  ///< In letters and digits. Ideographs count double.
    /// Each word of a person's name is also a mention of it.
    bool name_parts = false;
    /// One capitalised word is not found in lower case: "Will" is no reason to take every "will".
    bool mind_capitals = false;
  };

  explicit Vocabulary(Options options) : options_(options) {}

  void add(const Entity& entity);
  bool empty() const { return entries_.empty(); }
  /// By start. A mention that lies within another is left out. Each has its phrase's best label,
  /// or with `all_labels` comes once for each.
  std::vector<Mention> find(std::string_view text, bool all_labels = false) const;

 private:
  struct Evidence {
    double score = 0;
    int count = 0;
  };
  struct Entry {
    std::map<std::string, Evidence> labels;
    bool in_lower_case = false;
  };

  void add_phrase(std::string_view phrase, const Entity& entity);

  Options options_;
  Phrases phrases_;
  std::vector<Entry> entries_;
};

}  // namespace octavo
