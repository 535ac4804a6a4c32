#include "pdf/right_to_left.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>
#include <string>

namespace octavo::pdf {
namespace {

/// In heights of the text. A space is about 0.22.
constexpr double kLeastSpace = 0.15;
constexpr double kAnyGap = 1e9;

enum class Way : std::uint8_t { neutral, left, right, number, mark };

Way way_of(char32_t code) {
  switch (utf8proc_get_property(static_cast<utf8proc_int32_t>(code))->bidi_class) {
    case UTF8PROC_BIDI_CLASS_L:
      return Way::left;
    case UTF8PROC_BIDI_CLASS_R:
    case UTF8PROC_BIDI_CLASS_AL:
      return Way::right;
    case UTF8PROC_BIDI_CLASS_EN:
    case UTF8PROC_BIDI_CLASS_AN:
      return Way::number;
    case UTF8PROC_BIDI_CLASS_NSM:
      return Way::mark;
    default:
      return Way::neutral;
  }
}

bool opposed(Way a, Way b) { return std::min(a, b) == Way::left && std::max(a, b) == Way::right; }

bool runs_leftward(const Glyph& glyph) {
  return glyph.code >= 0x590 && way_of(glyph.code) == Way::right;
}

/// The characters of one drawn glyph, followed by its marks; or a space.
struct Cluster {
  std::vector<Glyph> glyphs;
  Way way = Way::neutral;

  const Bounds& extent() const { return glyphs[0].extent; }
  double middle() const { return (extent().left + extent().right) / 2; }
  bool is_space() const { return glyphs[0].code == ' '; }
};

/// PDFium reverses a ligature's letters along with the line, unless the font named the ligature by
/// a presentation form. Those in common use are known by their spelling.
void restore_ligature(Cluster& cluster) {
  std::u32string letters;
  for (const Glyph& glyph : cluster.glyphs) letters += glyph.code;
  for (const auto* right : {U"لا", U"لأ", U"لإ", U"لآ", U"الله", U"لله"}) {
    if (letters == right) return;
  }
  std::ranges::reverse(cluster.glyphs);
}

/// From left to right, with a space wherever there is a gap or the direction changes.
std::vector<Cluster> visual_order(std::span<const Glyph> line) {
  const Bounds letter = std::ranges::find_if(line, runs_leftward)->extent;
  std::vector<Cluster> drawn;
  for (const Glyph& glyph : line) {
    // A space at either end may belong to the neighbouring line.
    if (glyph.inferred || (glyph.code == ' ' && !follows(letter, glyph.extent, kAnyGap))) continue;
    // Word sets a mark on a space of no width, in the midst of its word.
    const bool before_mark = &glyph != &line.back() && way_of((&glyph)[1].code) == Way::mark;
    if (glyph.code == ' ' && before_mark && glyph.extent.width() < 0.01) continue;
    if (drawn.empty() || drawn.back().extent() != glyph.extent) drawn.push_back({{}, Way::mark});
    drawn.back().glyphs.emplace_back(glyph).joins = true;
    if (drawn.back().way != Way::right && way_of(glyph.code) != Way::mark)
      drawn.back().way = way_of(glyph.code);
  }
  for (Cluster& cluster : drawn) {
    if (cluster.way == Way::right) restore_ligature(cluster);
  }
  std::ranges::stable_sort(drawn, {}, &Cluster::middle);

  std::vector<Cluster> clusters;
  std::vector<Cluster> marks;
  double edge = std::numeric_limits<double>::lowest();
  for (Cluster& cluster : drawn) {
    const Bounds extent = cluster.extent();
    if (cluster.way == Way::mark) {
      marks.push_back(std::move(cluster));
      continue;
    }
    if (!clusters.empty() && (extent.left - edge > kLeastSpace * extent.height() ||
                              opposed(clusters.back().way, cluster.way))) {
      const bool joins = extent.left - edge <= kMaxGapInRun * extent.height();
      clusters.push_back(
          {{{.inferred = true, .joins = joins, .extent = {edge, 0, extent.left, 0}}}});
    }
    edge = std::max(edge, extent.right);
    clusters.push_back(std::move(cluster));
  }
  // Each mark goes to the nearest letter. Both lists run from left to right.
  auto base = clusters.begin();
  for (const Cluster& mark : marks) {
    const auto distance = [&](auto at) { return std::abs(at->middle() - mark.middle()); };
    for (auto next = base; next != clusters.end(); ++next) {
      if (next->is_space()) continue;
      if (!base->is_space() && distance(next) > distance(base)) break;
      base = next;
    }
    base->glyphs.insert(base->glyphs.end(), mark.glyphs.begin(), mark.glyphs.end());
  }
  return clusters;
}

/// Reverses each stretch that starts and ends with a cluster that is `inside`, and within which
/// each cluster is `inside` or may `bridge`.
void reverse_stretches(std::span<Cluster> clusters, auto inside, auto bridge) {
  for (auto first = clusters.begin(); first != clusters.end(); ++first) {
    if (!inside(*first)) continue;
    auto last = first;
    for (auto next = first; next != clusters.end() && (inside(*next) || bridge(*next)); ++next) {
      if (inside(*next)) last = next;
    }
    std::reverse(first, last + 1);
    first = last;
  }
}

/// Undoes the Unicode bidirectional algorithm, for text without explicit embeddings.
void reorder(std::vector<Cluster>& clusters, bool leftward) {
  const auto is = [](Way way) { return [way](const Cluster& c) { return c.way == way; }; };
  const auto separator = [](const Cluster& c) {
    return std::u32string_view(U".,:/-٫٬").find(c.glyphs[0].code) != std::u32string_view::npos;
  };
  if (leftward) {
    // A number to the right of a Latin word is part of that phrase.
    Way letter = Way::right;
    for (Cluster& cluster : clusters) {
      if (cluster.way == Way::left || cluster.way == Way::right) letter = cluster.way;
      if (cluster.way == Way::number && letter == Way::left) cluster.way = Way::left;
    }
    reverse_stretches(clusters, is(Way::left), is(Way::neutral));
    reverse_stretches(clusters, is(Way::number), separator);
    std::ranges::reverse(clusters);
  } else {
    // Numbers between right-to-left letters are reversed twice.
    for (auto first = clusters.begin(); first != clusters.end();) {
      first = std::find_if(first, clusters.end(), is(Way::right));
      auto end = std::find_if(first, clusters.end(), is(Way::left));
      while (end != first && end[-1].way != Way::right) --end;
      reverse_stretches(std::span(first, end), is(Way::number), separator);
      std::reverse(first, end);
      first = end;
    }
  }
}

/// How many of `glyphs` lie on the line of the first.
std::size_t line_length(std::span<const Glyph> glyphs) {
  const Glyph* last = nullptr;
  for (std::size_t i = 0; i < glyphs.size(); ++i) {
    const Glyph& glyph = glyphs[i];
    if (glyph.code == ' ' || way_of(glyph.code) == Way::mark) continue;
    if (last != nullptr && (dot(glyph.style.along, last->style.along) < 0.999 ||
                            !follows(last->extent, glyph.extent, kAnyGap))) {
      return i;
    }
    last = &glyph;
  }
  return glyphs.size();
}

}  // namespace

void put_in_logical_order(std::vector<Glyph>& glyphs) {
  const auto leftward = std::ranges::count_if(glyphs, runs_leftward);
  if (leftward == 0) return;
  const auto latin = [](const Glyph& glyph) { return way_of(glyph.code) == Way::left; };
  const bool page_runs_leftward = leftward >= std::ranges::count_if(glyphs, latin);

  std::vector<Glyph> result;
  for (std::span<const Glyph> rest = glyphs; !rest.empty();) {
    const auto line = rest.first(line_length(rest));
    rest = rest.subspan(line.size());
    const auto own = std::ranges::count_if(line, runs_leftward);
    if (own == 0) {
      result.insert(result.end(), line.begin(), line.end());
      continue;
    }
    std::vector<Cluster> clusters = visual_order(line);
    reorder(clusters, page_runs_leftward || own > std::ranges::count_if(line, latin));
    result.push_back({});
    for (const Cluster& cluster : clusters) {
      result.insert(result.end(), cluster.glyphs.begin(), cluster.glyphs.end());
    }
    result.push_back({});
  }
  glyphs = std::move(result);
}

}  // namespace octavo::pdf
