#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace octavo {

/// Cuts `text` into trimmed chunks of at most `size` characters, each at the strongest boundary in
/// reach: more line breaks, fewer, a sentence, a word, a grapheme. A chunk repeats up to `overlap`
/// characters of the last, which must be less than `size`.
std::vector<std::string> cut_chunks(std::string_view text, std::size_t size, std::size_t overlap);

}  // namespace octavo
