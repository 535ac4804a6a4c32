#pragma once

#include <cstddef>
#include <memory>
#include <string_view>
#include <vector>

namespace octavo {

/// A PCRE2 pattern over UTF-8, with Unicode's classes. Any thread may use it.
class Regex {
 public:
  struct Match {
    std::size_t begin = 0;  ///< Bytes.
    std::size_t end = 0;
  };

  /// Throws Error if `pattern` is malformed.
  explicit Regex(std::string_view pattern);
  /// Matches exactly `text`.
  static Regex literal(std::string_view text);
  /// As JavaScript reads it, and so JSON Schema: `\d` and `\w` are ASCII, and `$` is the very end.
  static Regex ecmascript(std::string_view pattern);

  /// Whether it matches anywhere, if only an empty stretch.
  bool occurs_in(std::string_view text) const;
  /// The matches that are not empty, left to right. Throws Error if `text` is not UTF-8.
  std::vector<Match> find_all(std::string_view text) const;

 private:
  Regex(std::string_view pattern, unsigned options);

  std::shared_ptr<void> code_;
};

}  // namespace octavo
