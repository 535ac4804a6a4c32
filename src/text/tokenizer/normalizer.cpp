#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/settings.hpp"
#include "text/characters.hpp"
#include "text/tokenizer/steps.hpp"

namespace octavo::tokenizer {
namespace {

const utf8proc_property_t& properties(char32_t code) {
  return *utf8proc_get_property(static_cast<utf8proc_int32_t>(code));
}

int combining_class(const Edit& edit) { return properties(edit.code).combining_class; }

std::vector<Edit> decomposed(const Letters& letters, bool compatible) {
  const auto options =
      static_cast<utf8proc_option_t>(UTF8PROC_DECOMPOSE | (compatible ? UTF8PROC_COMPAT : 0));
  std::vector<Edit> edits;
  for (const Letter& letter : letters) {
    std::array<utf8proc_int32_t, 18> parts{};  // Unicode's longest, that of U+FDFA.
    const auto count = utf8proc_decompose_char(static_cast<utf8proc_int32_t>(letter.code),
                                               parts.data(), parts.size(), options, nullptr);
    for (int i = 0; i < count; ++i) {
      edits.push_back({static_cast<char32_t>(parts[i]), i == 0 ? 1 : 0});
    }
  }
  const auto is_starter = [](const Edit& edit) { return combining_class(edit) == 0; };
  for (auto marks = edits.begin(); marks != edits.end();) {
    marks = std::find_if_not(marks, edits.end(), is_starter);
    const auto end = std::find_if(marks, edits.end(), is_starter);
    std::ranges::stable_sort(marks, end, {}, combining_class);
    marks = end;
  }
  return edits;
}

/// Makes `base` the one character that stands for it and `next`, if there is one.
bool absorb(Edit& base, const Edit& next) {
  std::array pair{static_cast<utf8proc_int32_t>(base.code),
                  static_cast<utf8proc_int32_t>(next.code)};
  const auto options = static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | UTF8PROC_STABLE);
  if (utf8proc_normalize_utf32(pair.data(), 2, options) != 1) return false;
  base = {static_cast<char32_t>(pair[0]), base.uses + next.uses};
  return true;
}

std::vector<Edit> composed(const std::vector<Edit>& edits) {
  std::vector<Edit> result;
  std::size_t starter = 0;
  for (const Edit& edit : edits) {
    const bool reaches =
        !result.empty() &&
        (starter + 1 == result.size() || combining_class(result.back()) < combining_class(edit));
    if (reaches && absorb(result[starter], edit)) continue;
    if (combining_class(edit) == 0) starter = result.size();
    result.push_back(edit);
  }
  return result;
}

Letters lowercase(const Letters& letters) {
  Letters result;
  for (const Letter& letter : letters) {
    result.push_back(letter.as(utf8proc_tolower(static_cast<utf8proc_int32_t>(letter.code))));
    if (letter.code == U'İ') result.push_back(letter.as(U'\u0307'));
  }
  return result;
}

bool is_noise(char32_t code) {
  const int category = properties(code).category;
  const bool control = category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CF ||
                       category == UTF8PROC_CATEGORY_CO;
  return code == U'\uFFFD' || (control && code != '\t' && code != '\n' && code != '\r');
}

Normalizer bert(const Value& description) {
  const bool clean = setting(description, "clean_text", true);
  const bool chinese = setting(description, "handle_chinese_chars", true);
  const bool lower = setting(description, "lowercase", true);
  const bool strip = setting(description, "strip_accents", lower);
  return [=](const Letters& letters) {
    Letters result;
    for (const Letter& letter : letters) {
      if (clean && is_noise(letter.code)) continue;
      if (chinese && is_ideograph(letter.code)) {
        result.insert(result.end(), {letter.as(' '), letter, letter.as(' ')});
      } else {
        result.push_back(clean && is_white_space(letter.code) ? letter.as(' ') : letter);
      }
    }
    if (strip) {
      result = edited(result, decomposed(result, false));
      std::erase_if(result, [](const Letter& letter) {
        return properties(letter.code).category == UTF8PROC_CATEGORY_MN;
      });
    }
    return lower ? lowercase(result) : result;
  };
}

Normalizer strip(bool left, bool right) {
  return [=](Letters letters) {
    const auto is_space = [](const Letter& letter) { return is_white_space(letter.code); };
    while (right && !letters.empty() && is_space(letters.back())) letters.pop_back();
    if (left) letters.erase(letters.begin(), std::ranges::find_if_not(letters, is_space));
    return letters;
  };
}

Normalizer replace(const Regex& pattern, const Letters& content) {
  return [=](const Letters& letters) {
    Letters result;
    std::size_t at = 0;
    for (const Regex::Match& match : Spelling(letters).find_all(pattern)) {
      while (at < match.begin) result.push_back(letters[at++]);
      at = match.end;
      for (const Letter& letter : content) result.push_back(letters[at - 1].as(letter.code));
      check_growth(letters.size(), result.size());
    }
    while (at < letters.size()) result.push_back(letters[at++]);
    return result;
  };
}

Normalizer sequence(const Value& descriptions) {
  std::vector<Normalizer> steps;
  for (const Value& step : descriptions.get<List>()) steps.push_back(make_normalizer(step));
  return [steps](Letters letters) {
    const std::size_t given = letters.size();
    for (const Normalizer& step : steps) {
      letters = step(std::move(letters));
      check_growth(given, letters.size());
    }
    return letters;
  };
}

}  // namespace

Normalizer make_normalizer(const Value& description) {
  if (description.is_null()) return sequence(List{});
  const std::string type = setting(description, "type", "");
  if (type == "Sequence") return sequence(description["normalizers"]);
  if (type == "BertNormalizer") return bert(description);
  if (type == "Lowercase") return lowercase;
  if (type == "NFD" || type == "NFKD" || type == "NFC" || type == "NFKC") {
    return [compatible = type[2] == 'K', compose = type.back() == 'C'](const Letters& letters) {
      const std::vector<Edit> edits = decomposed(letters, compatible);
      return edited(letters, compose ? composed(edits) : edits);
    };
  }
  if (type == "StripAccents") {
    return [](Letters letters) {
      std::erase_if(letters, [](const Letter& letter) { return is_mark(letter.code); });
      return letters;
    };
  }
  if (type == "Strip") {
    return strip(setting(description, "strip_left", true),
                 setting(description, "strip_right", true));
  }
  if (type == "Replace") {
    return replace(pattern_of(description), letters_of(setting(description, "content", "")));
  }
  if (type == "Precompiled") {
    return make_precompiled(setting(description, "precompiled_charsmap", ""));
  }
  unsupported("normalizer", type);
}

}  // namespace octavo::tokenizer
