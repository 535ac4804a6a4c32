#include "pdf/right_to_left.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <string>

#include "text/bidi.hpp"

namespace octavo::pdf {
namespace {

/// In heights of the text. A space is about 0.22.
constexpr double kLeastSpace = 0.15;
constexpr double kAnyGap = 1e9;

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
    to_logical_order(clusters, page_runs_leftward || own > std::ranges::count_if(line, latin),
                     [](const Cluster& cluster) { return cluster.way; });
    result.push_back({});
    for (const Cluster& cluster : clusters) {
      result.insert(result.end(), cluster.glyphs.begin(), cluster.glyphs.end());
    }
    result.push_back({});
  }
  glyphs = std::move(result);
}

}  // namespace octavo::pdf
