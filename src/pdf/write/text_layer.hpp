#pragma once

#include <string>
#include <unordered_map>

#include "pdf/objects.hpp"
#include "pdf/write/draft.hpp"

namespace octavo::pdf {

/// One document's font for any Unicode text. Characters are numbered as they come.
class InvisibleFont {
 public:
  /// Adds the font to `document` on the first call.
  Object in(QPDF& document);
  /// The operand of `Tj`.
  std::string encode(std::u32string_view text);
  /// Records what the numbers so far stand for.
  void finish();

 private:
  Object font_;
  std::u32string characters_;  ///< Number 1 is the first.
  std::unordered_map<char32_t, std::size_t> numbers_;
};

/// Puts the words first in the page's content, where none of its state can displace them.
void add_text_layer(const Object& page, const TextLayer& layer, InvisibleFont& font);

}  // namespace octavo::pdf
