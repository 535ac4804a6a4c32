#include "stages/write/redaction/inspection.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <optional>

#include "geometry/box.hpp"
#include "imaging/draw.hpp"
#include "imaging/resize.hpp"
#include "imaging/warp.hpp"
#include "stages/write/words.hpp"
#include "text/likeness.hpp"

namespace octavo::redaction {
namespace {

/// Pixels along a page's length: 100 to the inch on a letter. The sizes below count these.
constexpr double kViewLength = 1100;
constexpr int kTile = 16;
/// Straight ink of this length is a rule or a filled shape, and not writing.
constexpr int kRule = 24;
/// Differences of grey, out of 255.
constexpr int kFaint = 12;
constexpr int kClear = 80;

Size view_size(double width, double height) {
  const double scale = kViewLength / std::max(width, height);
  return whole_size(width * scale, height * scale);
}

Pixmap part(const Pixmap& pixels, const Bounds& bounds) {
  const auto clamped = [](double at, int limit) {
    return static_cast<int>(std::clamp<double>(at, 0, limit));
  };
  const int x = clamped(bounds.left, pixels.width());
  const int y = clamped(bounds.top, pixels.height());
  return pixels.view(x, y,
                     {clamped(bounds.right + 1, pixels.width()) - x,
                      clamped(bounds.bottom + 1, pixels.height()) - y});
}

int contrast(const Pixmap& grey) {
  int darkest = 255;
  int lightest = 0;
  for (int y = 0; y < grey.height() && !grey.empty(); ++y) {
    const auto [low, high] = std::minmax_element(grey.row(y), grey.row(y) + grey.width());
    darkest = std::min<int>(darkest, *low);
    lightest = std::max<int>(lightest, *high);
  }
  return std::max(0, lightest - darkest);
}

/// Pearson's, of two pictures of one size; 0 if either is flat.
double correlation(const Pixmap& a, const Pixmap& b) {
  double sum_a = 0;
  double sum_b = 0;
  double aa = 0;
  double bb = 0;
  double ab = 0;
  for (int y = 0; y < a.height(); ++y) {
    for (int x = 0; x < a.width(); ++x) {
      const double p = a.row(y)[x];
      const double q = b.row(y)[x];
      sum_a += p, sum_b += q, aa += p * p, bb += q * q, ab += p * q;
    }
  }
  const double count = 1.0 * a.width() * a.height();
  const double spread = (count * aa - sum_a * sum_a) * (count * bb - sum_b * sum_b);
  return spread > 0 ? (count * ab - sum_a * sum_b) / std::sqrt(spread) : 0;
}

/// Whether `shown` has `tile` at about (`x`, `y`): a renderer moves pictures to whole pixels. A
/// tile that lies across the page's edge is left to its neighbours.
bool shows(const Pixmap& shown, int x, int y, const Pixmap& tile) {
  constexpr double kAlike = 0.4;
  for (const int dy : {0, -1, 1}) {
    for (const int dx : {0, -1, 1}) {
      const Pixmap seen = shown.view(x + dx, y + dy, tile.size());
      if (seen.empty()) return false;
      if (seen.size() != tile.size() || std::abs(correlation(tile, seen)) >= kAlike) return true;
    }
  }
  return false;
}

/// Whether `stored` has detail that is not on the page where `to_view` puts it: it is cropped,
/// clipped, masked or covered there.
bool hides_detail(const Pixmap& stored, const Affine& to_view, const Pixmap& shown) {
  const Bounds place =
      bounds_of(to_view(Bounds{0, 0, 1.0 * stored.width(), 1.0 * stored.height()}.corners()));
  if (std::max(place.width(), place.height()) > 4 * kViewLength) return true;
  const auto left = static_cast<int>(std::ceil(place.left));
  const auto top = static_cast<int>(std::ceil(place.top));
  const Size size{static_cast<int>(place.right) - left, static_cast<int>(place.bottom) - top};
  // A picture shrunk to a speck shows none of its detail.
  if (size.width < 3 && size.height < 3) return std::min(stored.width(), stored.height()) >= kTile;
  if (size.width < 3 || size.height < 3) return false;

  const Pixmap placed =
      warp(stored, Affine::translation({1.0 * left, 1.0 * top}).then(to_view.inverse()), size);
  int hidden = 0;
  for (int y = 0; y + 3 <= size.height; y += kTile) {
    for (int x = 0; x + 3 <= size.width; x += kTile) {
      const Pixmap own = placed.view(x, y, {kTile, kTile});
      if (contrast(own) < kClear) continue;
      hidden += static_cast<int>(!shows(shown, left + x, top + y, own));
    }
  }
  return hidden >= 2;
}

/// Clears, in `rest`, the runs of `ink` that are long enough to be rules.
void clear_rules(const Pixmap& ink, Pixmap& rest, bool upright) {
  const int lines = upright ? ink.width() : ink.height();
  const int length = upright ? ink.height() : ink.width();
  for (int line = 0; line < lines; ++line) {
    for (int at = 0, run = 0; at <= length; ++at) {
      if (at < length && (upright ? ink.row(at)[line] : ink.row(line)[at]) != 0) {
        ++run;
        continue;
      }
      for (int i = at - run; i < at && run >= kRule; ++i)
        (upright ? rest.row(i)[line] : rest.row(line)[i]) = 0;
      run = 0;
    }
  }
}

}  // namespace

Quad core_of(const Box& word) {
  Rect core = rect_of(word);
  core.width = std::max(core.width / 2, core.width - core.height / 2);
  core.height *= 0.4;
  return core.corners();
}

View::View(const Image& image)
    : grey_(image.picture().pixels(view_size(image.width, image.height), Channels::grey)),
      from_image_(stretch(image.size(), grey_.size())) {}

bool View::is_blank(const Box& box) const {
  return contrast(part(grey_, bounds_of(from_image_(core_of(box))))) < kFaint;
}

bool View::has_unread_ink(std::span<const Box> words) const {
  constexpr double kWellRead = 0.7;
  constexpr int kDark = 160;
  constexpr int kInkInTile = 20;
  constexpr int kLeastTiles = 6;  // A short signature fills as many.
  Pixmap unread = with_channels(grey_, Channels::rgb).clone();
  for (const Box& word : words) {
    if (word.score < kWellRead) continue;
    const Rect rect = rect_of(transformed(word, from_image_));
    fill(unread, rect.padded(1 + rect.height / 5), {255, 255, 255});
  }
  Pixmap ink(grey_.size(), 1);
  Pixmap rest(grey_.size(), 1);
  for (int y = 0; y < ink.height(); ++y) {
    for (std::ptrdiff_t x = 0; x < ink.width(); ++x) {
      ink.row(y)[x] = static_cast<std::uint8_t>(grey_.row(y)[x] < kDark);
      rest.row(y)[x] = static_cast<std::uint8_t>(unread.row(y)[3 * x] < kDark);
    }
  }
  clear_rules(ink, rest, false);
  clear_rules(ink, rest, true);
  int tiles = 0;
  for (int y = 0; y < rest.height(); y += kTile) {
    for (int x = 0; x < rest.width(); x += kTile) {
      const Pixmap tile = rest.view(x, y, {kTile, kTile});
      std::ptrdiff_t count = 0;
      for (int row = 0; row < tile.height(); ++row)
        count += std::count(tile.row(row), tile.row(row) + tile.width(), 1);
      tiles += static_cast<int>(count >= kInkInTile);
    }
  }
  return tiles >= kLeastTiles;
}

bool hides_something(const PdfFile& open, int index, int pictures, const PagePlan& page,
                     const PdfFile& source) {
  constexpr std::size_t kStrayLetters = 2;
  constexpr int kLettersInDrawing = 4;
  const PdfContent content = open.content(index);
  if (std::ssize(content.pictures) < pictures) return true;  // One is clipped away altogether.
  const Affine to_page = Affine::translation(
      {(page.size.width - content.page.width) / 2, (page.size.height - content.page.height) / 2});

  const PlacedWords read(page.text.bboxes);
  std::optional<View> view;
  std::size_t unread = 0;
  for (const PdfWord& word : content.words) {
    const Box box = box_of(word, to_page.then(to_frame(page.size, page.image.size())));
    if (read.spell(box)) continue;
    // Glyphs without Unicode hold nothing but their ink, which was read if it shows.
    if (2 * word.unmapped >= word.glyphs) {
      if (!view) view.emplace(page.image);
      if (!view->is_blank(box)) continue;
    }
    unread += std::max<std::size_t>(folded(word.text).size(), word.unmapped);
  }
  if (unread > kStrayLetters) return true;
  if (content.pictures.empty() && content.drawings.empty()) return false;

  const Size size = view_size(page.size.width, page.size.height);
  const Pixmap shown =
      source.render(page.number, {.page = size, .channels = Channels::grey, .without_text = true});
  const Affine to_view = to_page.then(to_frame(page.size, size));
  for (const PdfDrawing& drawing : content.drawings) {
    const Bounds place = bounds_of(to_view(drawing.bounds.corners()));
    if (drawing.filled >= kLettersInDrawing && contrast(part(shown, place)) < kFaint) return true;
  }
  for (int i = 0; i < std::ssize(content.pictures); ++i) {
    const Pixmap stored = with_channels(open.picture(index, i, std::nullopt), Channels::grey);
    if (hides_detail(stored, content.pictures[i].matrix.then(to_view), shown)) return true;
  }
  return false;
}

bool look_alike(const PdfFile& a, const PdfFile& b, int page) {
  // A form's empty check boxes get a grey hairline from PDFium alone, which must not count.
  constexpr int kPlain = 96;
  constexpr int kMostPlain = 10;
  constexpr int kMostFaint = 10'000;
  const PdfPage shape = a.page(page);
  const PdfView view{.page = view_size(shape.width, shape.height), .channels = Channels::grey};
  const Pixmap first = a.render(page, view);
  const Pixmap second = b.render(page, view);
  int plain = 0;
  int faint = 0;
  for (int y = 0; y < first.height(); ++y) {
    for (int x = 0; x < first.width(); ++x) {
      const int change = std::abs(first.row(y)[x] - second.row(y)[x]);
      plain += static_cast<int>(change >= kPlain);
      faint += static_cast<int>(change >= kFaint);
    }
  }
  return plain <= kMostPlain && faint <= kMostFaint;
}

bool is_black(const Pixmap& pixels, const Box& box) {
  const Rect rect = rect_of(box).padded(-1.5);
  const Affine to_page = rect.to_page();
  const Affine to_box = to_page.inverse();
  const Bounds around = bounds_of(rect.corners());
  for (auto y = static_cast<int>(std::max(0.0, around.top));
       y < pixels.height() && y < around.bottom; ++y) {
    for (auto x = static_cast<int>(std::max(0.0, around.left));
         x < pixels.width() && x < around.right; ++x) {
      const Point p = to_box(Point{x + 0.5, y + 0.5});
      const bool inside = 2 * std::abs(p.x) < rect.width && 2 * std::abs(p.y) < rect.height;
      if (inside && pixels.row(y)[std::ptrdiff_t{x} * pixels.channels()] >= kClear) return false;
    }
  }
  return true;
}

}  // namespace octavo::redaction
