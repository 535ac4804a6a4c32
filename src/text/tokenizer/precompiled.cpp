/// SentencePiece's normaliser: a Darts double-array trie from characters to their replacements.
#include <algorithm>
#include <cstdint>
#include <cstring>
#include <optional>

#include "base/base64.hpp"
#include "base/fail.hpp"
#include "text/tokenizer/steps.hpp"

namespace octavo::tokenizer {
namespace {

[[noreturn]] void damaged() { fail("The tokenizer's precompiled_charsmap is damaged."); }

class CharacterMap {
 public:
  /// `table` holds the trie's size in bytes, the trie, and replacements that each end in a zero.
  explicit CharacterMap(std::string_view table) {
    std::uint32_t size = 0;
    if (table.size() < sizeof size) damaged();
    std::memcpy(&size, table.data(), sizeof size);
    table.remove_prefix(sizeof size);
    if (size < sizeof size || size > table.size()) damaged();
    units_.resize(size / sizeof size);
    std::memcpy(units_.data(), table.data(), units_.size() * sizeof size);
    replacements_ = table.substr(size);
  }

  Letters operator()(const Letters& letters) const {
    const Spelling spelling(letters);
    std::vector<Edit> edits;
    std::size_t dropped = 0;  // From the very start, where no edit can use them up.
    const auto replace = [&](std::size_t first, std::size_t last) {
      const auto replacement = find(spelling.slice(first, last));
      if (!replacement) return false;
      int unused = static_cast<int>(last - first);
      for (const Letter& letter : letters_of(*replacement)) {
        edits.push_back({letter.code, std::min(unused, 1)});
        unused -= edits.back().uses;
      }
      if (edits.empty()) {
        dropped += unused;
      } else {
        edits.back().uses += unused;
      }
      return true;
    };
    // As in `tokenizers`, a short grapheme is tried whole, and anything else a character at a time.
    constexpr std::size_t kLongestWhole = 5;
    for (std::size_t first = 0, last = 0; first < letters.size(); first = last) {
      last = grapheme_end(letters, first);
      if (spelling.slice(first, last).size() <= kLongestWhole && replace(first, last)) continue;
      for (std::size_t i = first; i < last; ++i) {
        if (!replace(i, i + 1)) edits.push_back({letters[i].code});
      }
    }
    return edited(std::span(letters).subspan(dropped), edits);
  }

 private:
  /// The replacement for the shortest prefix of `key` that has one.
  std::optional<std::string_view> find(std::string_view key) const {
    const auto unit = [&](std::size_t at) { return at < units_.size() ? units_[at] : ~0U; };
    const auto offset = [](std::uint32_t u) { return (u >> 10) << ((u & 0x200) >> 6); };
    std::size_t node = offset(unit(0));
    for (const unsigned char byte : key) {
      const std::uint32_t found = unit(node ^ byte);
      if (byte == 0 || (found & 0x800000FF) != byte) break;
      node ^= byte ^ offset(found);
      if ((found & 0x100) == 0) continue;
      const std::size_t start = unit(node) & 0x7FFFFFFF;
      if (start > replacements_.size()) damaged();
      return replacements_.c_str() + start;
    }
    return std::nullopt;
  }

  std::vector<std::uint32_t> units_;
  std::string replacements_;
};

}  // namespace

Normalizer make_precompiled(std::string_view base64) { return CharacterMap(decode_base64(base64)); }

}  // namespace octavo::tokenizer
