#include "stages/reading/layer.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/utf8.hpp"
#include "octavo/call.hpp"
#include "pdf/text_layer.hpp"
#include "text/characters.hpp"
#include "text/layout.hpp"
#include "text/likeness.hpp"
#include "text/plausibility.hpp"

namespace octavo {
namespace {

constexpr std::size_t kSampleRuns = 5;
/// The most words to read as one line. It bounds the cost of comparing readings.
constexpr std::size_t kLongestStretch = 24;
/// Shares of letters on which a layer and our reading of its ink differ. Past the first, another
/// program's OCR is worse than ours. Past the second, the layer is not a reading of that ink.
constexpr double kPoorOcr = 0.05;
constexpr double kUnrelated = 0.5;
constexpr double kSureScore = 0.8;

std::string text_of(const Words& words) { return plain_document(words).text; }

/// Replacement characters and private codes, which mean nothing to a reader.
bool has_holes(const Box& word) {
  for (std::size_t at = 0; at < word.text.size();) {
    const char32_t code = next_code_point(word.text, at);
    if (code == U'\uFFFD' || is_private(code)) return true;
  }
  return false;
}

/// Whether OCR can check it: most letters are Latin, or East Asian.
bool is_checkable(const Words& run) {
  int balance = 0;
  for (const char32_t letter : folded(text_of(run)))
    balance += letter < 0x250 || letter >= 0x3000 ? 1 : -1;
  return balance >= 0;
}

/// How much of what the ink says is missing from `runs`, judged by some of the longer ones.
double share_wrong(const std::vector<Words>& runs, const Reread& reread) {
  std::vector<const Words*> longer;
  longer.reserve(runs.size());
  for (const Words& run : runs) longer.push_back(&run);
  std::ranges::stable_sort(longer, std::greater(), [](const Words* run) { return run->size(); });
  longer.resize(std::min(longer.size(), std::max(kSampleRuns, longer.size() / 2)));

  std::vector<double> shares(std::min(kSampleRuns, longer.size()));
  parallel_for(shares.size(), [&](std::size_t i) {
    const Words& run = *longer[i * longer.size() / shares.size()];
    const Words sample(run.begin(), run.begin() + std::min(run.size(), kLongestStretch));
    if (!is_checkable(sample)) return;
    const std::string ink = text_of(reread(sample));
    shares[i] = ink.empty() ? 1 : share_missing(ink, text_of(sample));
  });
  double sum = 0;
  for (const double share : shares) sum += share;
  return sum / static_cast<double>(shares.size());
}

/// Whether OCR could mend it. A word's score is the share of its glyphs that have Unicode: none in
/// a font without a map, and not all around a ligature. A lone glyph, or one among digits and
/// brackets, is a bullet or a sign in a formula, which OCR would not read either.
bool is_unmapped(const Box& word) {
  if (word.score == 1) return false;
  if (word.score == 0) return count_code_points(word.text) > 2;
  return has_holes(word) && !folded(word.text).empty() &&
         word.text.find_first_of("0123456789=+[]{}|") == std::string::npos;
}

/// `words`, or what their ink clearly says instead.
Words mended(Words words, const Reread& reread, bool& changed) {
  Words ink = reread(words);
  const auto is_sure = [](const Box& word) { return word.score >= kSureScore; };
  if (ink.empty() || !std::ranges::all_of(ink, is_sure)) return words;
  const bool unmapped = std::ranges::any_of(words, is_unmapped);
  const double wrong = share_missing(text_of(ink), text_of(words));
  if (wrong <= (unmapped ? 0 : kUnrelated)) return words;
  changed = true;
  return ink;
}

/// Rereads each stretch of words that `is_suspect`.
void mend(Words& run, const std::function<bool(const Box&)>& is_suspect, const Reread& reread,
          bool& changed) {
  Words result;
  for (auto from = run.begin(); from != run.end();) {
    const auto limit = from + std::min<std::ptrdiff_t>(kLongestStretch, run.end() - from);
    const auto to = std::find_if_not(from, limit, is_suspect);
    if (to == from) {
      result.push_back(std::move(*from++));
    } else {
      std::ranges::move(mended({from, to}, reread, changed), std::back_inserter(result));
      from = to;
    }
  }
  run = std::move(result);
}

Plausibility plausibility_of(const Words& run) {
  Plausibility count;
  for (const Box& word : run) {
    if (is_unmapped(word)) {
      ++count.odd;
    } else {
      count.add(word);
    }
  }
  return count;
}

void check_drawn(Layer& layer, const Reread& reread) {
  std::vector<Plausibility> counts;
  counts.reserve(layer.drawn.size());
  Plausibility page;
  for (const Words& run : layer.drawn) page += counts.emplace_back(plausibility_of(run));

  // If most of the page is doubtful, a sample settles it for the whole. PDFium's guesses at
  // unmapped glyphs are often right, and a page of codes is what it seems.
  if (page.doubtful()) {
    std::vector<Words> doubtful;
    for (std::size_t i = 0; i < counts.size(); ++i) {
      if (counts[i].doubtful()) doubtful.push_back(layer.drawn[i]);
    }
    if (share_wrong(doubtful.empty() ? layer.drawn : doubtful, reread) > kUnrelated) {
      layer.drawn.clear();
      layer.broken = true;
      return;
    }
  }
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if (counts[i].odd == 0) continue;
    const bool all = !page.doubtful() && counts[i].doubtful() && counts[i].odd > 1;
    const auto is_suspect = [&](const Box& word) {
      return all || (is_unmapped(word) && (!page.doubtful() || has_holes(word)));
    };
    mend(layer.drawn[i], is_suspect, reread, layer.mended);
  }
}

}  // namespace

Layer checked_layer(const PdfContent& content, const Affine& to_image, const Reread& reread) {
  Layer layer;
  const std::vector<Words>* last = nullptr;
  for (const PdfWord& word : content.words) {
    std::vector<Words>& runs = word.source == PdfWord::Source::comment ? layer.comments
                               : word.invisible                        ? layer.hidden
                                                                       : layer.drawn;
    if (std::exchange(last, &runs) != &runs || word.starts_run) runs.emplace_back();
    runs.back().push_back(word_box(word, to_image));
  }
  check_drawn(layer, reread);
  if (!layer.hidden.empty() && share_wrong(layer.hidden, reread) > kPoorOcr) layer.hidden.clear();
  return layer;
}

}  // namespace octavo
