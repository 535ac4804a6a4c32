#include <algorithm>
#include <cmath>
#include <vector>

#include "base/fail.hpp"
#include "geometry/box.hpp"
#include "geometry/box_index.hpp"
#include "imaging/limits.hpp"
#include "imaging/pictures.hpp"
#include "octavo/describe.hpp"
#include "pdf/open.hpp"
#include "pdf/page_image.hpp"
#include "stages/image_type.hpp"
#include "stages/read/resolution.hpp"

namespace octavo {
namespace {

constexpr double kMaxEnlargement = 4;
/// Words cover a fifth or more of a printed page, and a stamp about a hundredth.
constexpr double kMinCoveredShare = 0.1;

/// From a pixel of the picture once it is `oriented`, to its stored pixel.
Affine to_stored(Orientation orientation, Size stored) {
  const Size size = orientation.of(stored);
  Affine map;
  if (orientation.flip_x) map.a = -1, map.e = size.width;
  if (orientation.flip_y) map.d = -1, map.f = size.height;
  return orientation.transpose ? map.then({.a = 0, .b = 1, .c = 1, .d = 0}) : map;
}

struct PdfEmbeddedImages : Resolution, ImageType {
  std::string placementCol = "placement";
  int minPixels = 4096;
  int imageLimit = 0;
  double minEffectiveResolution = 150;
  int objectTimeoutMs = 10000;
  std::string textLayerCol = "document";
  int minCoveringBoxes = 8;
  bool returnEmpty = true;

  static auto describe() {
    using S = PdfEmbeddedImages;
    return Describe<S>("PdfEmbeddedImages", Group::read,
                       "Extract the pictures on each page of a PDF, at their own pixels.")
        .reads<Bytes>("content")
        .writes<Image>("image")
        .frame(Frame::own)
        .keeps_input(true, true)
        .params_of<Resolution>()
        .params_of<ImageType>()
        .param("placementCol", &S::placementCol,
               "The column for where each picture lies on its page.", {.writes = Kind::placement})
        .param("minPixels", &S::minPixels, "Pass over pictures with fewer pixels.", {.min = 0})
        .param("imageLimit", &S::imageLimit,
               "Keep this many of a page's largest pictures; 0 keeps all.", {.min = 0})
        .param("minEffectiveResolution", &S::minEffectiveResolution,
               "Enlarge coarser pictures to this many dots per inch, at most 4 times.", {.min = 0})
        .param("objectTimeoutMs", &S::objectTimeoutMs,
               "Milliseconds allowed for decoding a picture.", {.min = 1, .advanced = true})
        .param("textLayerCol", &S::textLayerCol,
               "The page's text layer, to pass over pictures that it has read; \"\" for none.",
               {.reads = {Kind::document}})
        .param("minCoveringBoxes", &S::minCoveringBoxes,
               "A picture counts as read if it holds this many words of the text layer, and they "
               "cover a tenth of it; 0 never counts it so.",
               {.min = 0})
        .param("returnEmpty", &S::returnEmpty, "Give a row for a page without pictures.");
  }

  Pages pages(const Call& call) const {
    const PdfFilePtr pdf = open_pdf(call.input<Bytes>(), call.password());
    return {pdf->page_count(),
            [this, pdf](int page, const Call& row) { return read(pdf, page, row); }};
  }

 private:
  Outputs read(const PdfFilePtr& pdf, int page, const Call& call) const {
    const PdfContent content = pdf->content(page);
    if (content.page.damaged) fail("{}", kDamagedContent);
    const Affine frame = to_pixels(content.page, resolution);
    const Value layer = call.optional_input("textLayerCol");
    std::span<const Box> words;
    if (!layer.is_null() && layer.exception().empty()) words = layer.get<Document>().bboxes;
    const BoxIndex index(words);

    Outputs outputs;
    for (const int number : largest(content.pictures)) {
      const PdfPicture& picture = content.pictures[number];
      if (!is_read(bounds_of(frame(picture.visible.corners())), words, index)) {
        outputs.push_back(extract(pdf, page, number, picture, frame));
      }
    }
    if (outputs.empty() && returnEmpty) {
      outputs.push_back({Image{.imageType = imageType, .exception = std::string(kNoEmbeddedImages)},
                         {{"placementCol", nullptr}}});
    }
    return outputs;
  }

  /// The numbers of the pictures that `minPixels` and `imageLimit` let through, in order.
  std::vector<int> largest(const std::vector<PdfPicture>& pictures) const {
    std::vector<int> numbers;
    for (int number = 0; const PdfPicture& picture : pictures) {
      if (std::int64_t{picture.size.width} * picture.size.height >= minPixels)
        numbers.push_back(number);
      ++number;
    }
    if (imageLimit > 0 && std::cmp_greater(numbers.size(), imageLimit)) {
      std::ranges::stable_sort(numbers, {}, [&](int n) { return -pictures[n].visible.area(); });
      numbers.resize(imageLimit);
      std::ranges::sort(numbers);
    }
    return numbers;
  }

  bool is_read(const Bounds& place, std::span<const Box> words, const BoxIndex& index) const {
    int count = 0;
    double covered = 0;
    for (const std::size_t i : index.meeting(place)) {
      // A word without Unicode has no score, and has read nothing.
      if (words[i].score == 0 || !place.holds(rect_of(words[i]).centre)) continue;
      ++count;
      covered += area(words[i]);
    }
    return minCoveringBoxes > 0 && count >= minCoveringBoxes &&
           covered >= kMinCoveredShare * place.area();
  }

  /// The picture is turned as the page shows it, since OCR cannot read one stored in a mirror.
  Output extract(const PdfFilePtr& pdf, int page, int number, const PdfPicture& picture,
                 const Affine& frame) const {
    const Orientation orientation = Orientation::nearest(picture.matrix);
    const Size size = orientation.of(picture.size);
    const Affine in_points = to_stored(orientation, picture.size).then(picture.matrix);
    const Affine m = in_points.then(frame);
    const double dpi = 72 / length({in_points.a, in_points.b});
    const double room = std::min(std::sqrt(kMaxPixels / 4.0 / size.width / size.height),
                                 1.0 * kMaxSide / std::max(size.width, size.height));
    const double scale =
        std::max(1.0, std::min({minEffectiveResolution / dpi, kMaxEnlargement, room}));

    Box box = box_from_quad(m(Bounds{0, 0, 1.0 * size.width, 1.0 * size.height}.corners()));
    if (box.angle == 0) box = box_from_bounds(bounds_of(frame(picture.visible.corners())));
    box.score = 1;
    const ImagePlacement placement{.id = fmt::format("p{}_{}", page, number),
                                   .width = size.width,
                                   .height = size.height,
                                   .box = box,
                                   .matrix = {m.a, m.b, m.c, m.d, m.e, m.f},
                                   .effectiveResolution = dpi,
                                   .scaleFactor = scale};
    const auto draw = [=, seconds = objectTimeoutMs / 1000.0] {
      return oriented(pdf->picture(page, number, seconds), orientation);
    };
    const auto scaled = [&](double value) { return static_cast<int>(std::lround(value * scale)); };
    return {lazy_image(draw, {scaled(size.width), scaled(size.height)}, scaled(std::min(dpi, 1e6)),
                       imageType),
            {{"placementCol", placement}}};
  }
};

const Registration<PdfEmbeddedImages> registration;

}  // namespace
}  // namespace octavo
