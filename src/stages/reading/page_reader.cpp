#include "stages/reading/page_reader.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <mutex>
#include <utility>

#include "base/fail.hpp"
#include "base/utf8.hpp"
#include "geometry/box.hpp"
#include "geometry/box_index.hpp"
#include "imaging/warp.hpp"
#include "pdf/page_image.hpp"
#include "stages/reading/ink.hpp"
#include "stages/reading/layer.hpp"
#include "text/characters.hpp"
#include "text/layout.hpp"
#include "text/likeness.hpp"

namespace octavo {
namespace {

/// However small a page claims to be, it is looked at with this many pixels along its length.
constexpr double kLeastPixels = 2000;
/// In points: nothing thinner holds legible text; and the margin that a detector needs.
constexpr double kThinnestText = 3;
constexpr double kMargin = 6;
/// The least that a word drawn as outlines has; and one drawn with strokes, as by a plotter.
constexpr int kFewestFilled = 3;
constexpr int kFewestStrokes = 12;
/// With more places than this to read, it is quicker to read all that they span.
constexpr std::size_t kMostPlaces = 6;
/// How much of a line a layer's words must cover to explain it, and of a word to be the same word.
constexpr double kExplainedLine = 0.85;
constexpr double kSameWord = 0.4;
/// A layer's box has its font's full height, and OCR's only that of the ink.
constexpr double kLargestKin = 4;

void append(std::vector<Words>& runs, std::vector<Words> more) {
  std::ranges::move(more, std::back_inserter(runs));
}

std::vector<Box> flattened(const std::vector<Words>& runs) {
  std::vector<Box> words;
  for (const Words& run : runs) words.insert(words.end(), run.begin(), run.end());
  return words;
}

/// The places, in points, that have ink which may be text but is not the page's own.
std::vector<Bounds> unexplained_places(const PdfContent& content) {
  std::vector<Bounds> parts;
  parts.reserve(content.pictures.size() + content.drawings.size());
  for (const PdfPicture& picture : content.pictures) parts.push_back(picture.visible);
  for (const PdfDrawing& drawing : content.drawings) {
    if (drawing.pattern || drawing.filled >= kFewestFilled || drawing.contours >= kFewestStrokes)
      parts.push_back(drawing.bounds);
  }
  std::vector<Bounds> places;
  for (Bounds part : parts) {
    part = part.padded(kMargin);
    // Strips and tiles of one scan join up here, so their thinness is judged only afterwards.
    for (auto other = places.begin(); other != places.end();) {
      if (other->meets(part) || places.size() > 64 * kMostPlaces) {
        part = part.united(*other);
        places.erase(other);
        other = places.begin();
      } else {
        ++other;
      }
    }
    places.push_back(part);
  }
  std::erase_if(places, [](const Bounds& place) {
    return std::min(place.width(), place.height()) < 2 * kMargin + kThinnestText;
  });
  if (places.size() > kMostPlaces) {
    Bounds all = places[0];
    for (const Bounds& place : places) all = all.united(place);
    places = {all};
  }
  return places;
}

/// A recogniser takes a check box or a doodle for an ideograph. One that stands alone, on a page
/// that has text but no other ideograph, is that.
void drop_shapes(std::vector<Words>& ink, const std::vector<Words>& layer) {
  const auto is_lone = [](const Words& run) {
    std::size_t at = 0;
    return run.size() == 1 && is_ideograph(next_code_point(run[0].text, at)) &&
           at == run[0].text.size();
  };
  const auto has_ideographs = [&](const Words& run) {
    return !is_lone(run) && std::ranges::any_of(folded(plain_document(run).text), is_ideograph);
  };
  const auto lone = std::ranges::count_if(ink, is_lone);
  if (lone == 0 || (lone == std::ssize(ink) && layer.empty())) return;
  if (std::ranges::any_of(ink, has_ideographs) || std::ranges::any_of(layer, has_ideographs))
    return;
  std::erase_if(ink, is_lone);
}

/// A layer's words, for finding which of OCR's readings they already give.
class KnownWords {
 public:
  explicit KnownWords(const std::vector<Words>& runs) : words_(flattened(runs)), index_(words_) {}

  /// The words that lie along `box`, at about its size: a watermark across it is not one of them.
  Words along(const Box& box) const {
    Words found;
    for (const std::size_t at : index_.meeting(bounds_of(box))) {
      const Box& word = words_[at];
      if (std::max(coverage(box, word), coverage(word, box)) >= kSameWord &&
          word.height < kLargestKin * box.height) {
        found.push_back(word);
      }
    }
    return found;
  }

  /// Whether words run the whole length of `line`.
  bool explain(const Box& line) const {
    double length = 0;
    for (const Box& word : along(line)) length += word.width + word.height / 2.0;
    return length >= kExplainedLine * line.width;
  }

 private:
  std::vector<Box> words_;
  BoxIndex index_;
};

class PdfPageReader {
 public:
  PdfPageReader(const Call& call, const PaddleReading& models, const Image& image,
                const PageOfPdf& page)
      : call_(call),
        models_(models),
        image_(image),
        page_(page),
        content_(page.file->content(page.index)) {}

  Document read() {
    const Affine to_image =
        Affine::scaling(image_.width / content_.page.width, image_.height / content_.page.height);
    Layer layer =
        checked_layer(content_, to_image, [this](const Words& place) { return reread(place); });
    std::vector<Words> ink;
    std::string failure;
    try {
      if (content_.page.damaged) fail("{}", kDamagedContent);
      ink = unexplained_ink(layer);
    } catch (const Error& error) {
      failure = std::string("ReadPage: ") + error.what();  // The layer's words are not lost.
    }

    const bool layer_used =
        !layer.drawn.empty() || !layer.hidden.empty() || !layer.comments.empty();
    const bool ocr_used = layer.mended || !ink.empty();
    append(layer.drawn, std::move(layer.hidden));
    append(layer.drawn, std::move(ink));
    std::vector<Words> lines = lines_in_order(std::move(layer.drawn));
    append(lines, std::move(layer.comments));
    Document document = document_of_lines(std::move(lines));
    document.type = !ocr_used ? "pdf" : layer_used ? "pdf+ocr" : "ocr";
    document.exception = std::move(failure);
    return document;
  }

 private:
  /// The size at which the page is worth looking at.
  Size page_pixels() const {
    const Size detail = image_.picture().detail();
    const bool cut_short = detail == image_.size();
    const double growth = kLeastPixels / std::max(detail.width, detail.height);
    return cut_short && growth > 1 ? scaled(detail, growth) : detail;
  }

  Sheet sheet(Pixmap pixels, Point origin) const {
    const Size size = page_pixels();
    return {std::move(pixels), Affine::translation(origin).then(stretch(size, image_.size())),
            72 * size.width / content_.page.width};
  }

  /// The page as a viewer shows it, drawn when first needed.
  const Sheet& whole() {
    const std::scoped_lock lock(drawing_);
    if (whole_.pixels.empty())
      whole_ = sheet(image_.picture().pixels(page_pixels(), Channels::native), {});
    return whole_;
  }

  /// A place on the page without the page's own text, so that none of that is read again.
  Sheet part(const Bounds& place) const {
    const Size size = page_pixels();
    const auto pixel = [&](double points, int limit) {
      return std::clamp(
          static_cast<int>(std::clamp(points * size.width / content_.page.width, 0.0, 1e9)), 0,
          limit);
    };
    const int x = pixel(place.left, size.width - 1);
    const int y = pixel(place.top, size.height - 1);
    const Size extent{std::max(1, pixel(place.right, size.width) - x),
                      std::max(1, pixel(place.bottom, size.height) - y)};
    const PdfView view{.page = size,
                       .channels = Channels::native,
                       .x = x,
                       .y = y,
                       .part = extent,
                       .without_text = true};
    return sheet(page_.file->render(page_.index, view), {1.0 * x, 1.0 * y});
  }

  Words reread(const Words& place) {
    const Sheet& page = whole();
    const Affine to_sheet = page.to_image.inverse();
    std::vector<Point> points;
    for (const Box& word : place)
      std::ranges::copy(to_sheet(corners(word)), std::back_inserter(points));
    const Rect line = enclosing_rect(points, place[0].angle);
    if (line.width > 200 * line.height) return {};
    return word_boxes(
        read_line(models_.line_reader(call_), page.pixels, line.padded(line.height / 8)),
        page.to_image);
  }

  std::vector<Words> unexplained_ink(const Layer& layer) {
    const std::vector<Bounds> places = unexplained_places(content_);
    if (places.empty() && !layer.broken) return {};
    const KnownWords hidden(layer.hidden);
    const auto is_known = [&](const Box& line) { return hidden.explain(line); };
    std::vector<Words> ink;
    if (layer.broken || content_.page.scan_resolution > 0) {
      ink = read_ink(call_, models_, whole(), is_known);
    } else {
      for (const Bounds& place : places)
        append(ink, read_ink(call_, models_, part(place), is_known));
    }

    // A hidden word stands for the ink under it. A drawn one, such as a stamp's, may just cross it.
    const KnownWords drawn(layer.drawn);
    const auto is_repeat = [&](const Box& word) {
      if (!hidden.along(word).empty()) return true;
      const Words over = drawn.along(word);
      return !over.empty() && share_missing(word.text, plain_document(over).text) <= 1.0 / 3;
    };
    for (Words& run : ink) std::erase_if(run, is_repeat);
    std::erase_if(ink, [](const Words& run) { return run.empty(); });
    drop_shapes(ink, layer.drawn);
    return ink;
  }

  const Call& call_;
  const PaddleReading& models_;
  const Image& image_;
  const PageOfPdf& page_;
  PdfContent content_;
  std::mutex drawing_;
  Sheet whole_;
};

}  // namespace

Document read_page(const Call& call, const PaddleReading& models, const Image& image) {
  if (const std::optional<PageOfPdf> page = page_of(image))
    return PdfPageReader(call, models, image, *page).read();
  const Pixmap pixels = image.picture().pixels(image.picture().detail(), Channels::native);
  const Affine to_image = stretch(pixels.size(), image.size());
  std::vector<Words> ink =
      read_ink(call, models, {pixels, to_image, image.resolution / to_image.a});
  drop_shapes(ink, {});
  Document document = document_of_lines(lines_in_order(std::move(ink)));
  document.type = "ocr";
  return document;
}

}  // namespace octavo
