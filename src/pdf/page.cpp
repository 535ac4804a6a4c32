#include "pdf/page.hpp"

#include <algorithm>
#include <climits>
#include <cmath>

#include "base/fail.hpp"
#include "pdf/annotations.hpp"

namespace octavo::pdf {
namespace {

/// A little further down, PDFium leaves forms empty without a word.
constexpr int kMaxDepth = 32;

enum ObjectType : std::uint8_t { kText = 1, kPath, kImage, kShading, kForm };

Bounds intersection(const Bounds& a, const Bounds& b) {
  return {std::max(a.left, b.left), std::max(a.top, b.top), std::min(a.right, b.right),
          std::min(a.bottom, b.bottom)};
}
bool has_area(const Bounds& bounds) { return bounds.width() > 0 && bounds.height() > 0; }

Affine matrix_of(const Pdfium& api, Address object) {
  Matrix matrix(api);
  api.FPDFPageObj_GetMatrix(object, matrix.at());
  return matrix.affine();
}

/// Sorts paths into those that may be writing, and rules and rectangles.
class PathReader {
 public:
  explicit PathReader(const Pdfium& api) : api_(api), point_(api), mode_(api), colour_(api) {}

  /// How many contours the path has; 0 if it is only rules and rectangles.
  int contours(Address path) {
    constexpr int kCurve = 1;
    constexpr int kMove = 2;
    constexpr int kRectangle = 5;
    const int count = api_.FPDFPath_CountSegments(path);
    int contours = 0;
    int points = 0;
    bool shaped = false;
    std::array<float, 2> last{};
    for (int i = 0; i < count; ++i) {
      const Address segment = api_.FPDFPath_GetPathSegment(path, i);
      const int type = api_.FPDFPathSegment_GetType(segment);
      if (type == kMove) {
        ++contours;
        points = 0;
      }
      shaped = shaped || type == kCurve || ++points > kRectangle + 1;
      if (shaped) continue;
      api_.FPDFPathSegment_GetPoint(segment, point_.at(0), point_.at(1));
      const auto point = point_.get();
      shaped = type != kMove && std::abs(point[0] - last[0]) > 0.01F &&
               std::abs(point[1] - last[1]) > 0.01F;
      last = point;
    }
    return shaped ? contours : 0;
  }

  bool filled(Address path) {
    api_.FPDFPath_GetDrawMode(path, mode_.at(0), mode_.at(1));
    return mode_.get()[0] != 0;
  }

  /// PDFium has no call for this, but reports one particular grey as the colour of a tiling.
  bool may_be_pattern(Address path) {
    const int known = api_.FPDFPageObj_GetFillColor(path, colour_.at(0), colour_.at(1),
                                                    colour_.at(2), colour_.at(3));
    const auto [red, green, blue, alpha] = colour_.get();
    return known != 0 && red == 0xBF && green == 0xBF && blue == 0xBF;
  }

 private:
  const Pdfium& api_;
  Numbers<float, 2> point_;
  Numbers<int, 2> mode_;
  Numbers<unsigned, 4> colour_;
};

/// Outlined letters are drawn one after another, so a path joins the last drawing if it is near.
void add_drawing(const PdfDrawing& next, std::vector<PdfDrawing>& drawings) {
  constexpr double kReach = 24;  // Points: a wide space in a headline.
  if (drawings.empty() || next.pattern || drawings.back().pattern ||
      !drawings.back().bounds.meets(next.bounds.padded(kReach))) {
    drawings.push_back(next);
    return;
  }
  PdfDrawing& last = drawings.back();
  last.bounds = last.bounds.united(next.bounds);
  last.contours += next.contours;
  last.filled += next.filled;
}

}  // namespace

Address Forms::handle() {
  // A version number, then callbacks that may all be null.
  if (!callbacks_) {
    callbacks_.emplace(api_, std::array<Address, 40>{1});
    handle_ = {api_.FPDFDOC_InitFormFillEnvironment(document_, callbacks_->at()),
               api_.FPDFDOC_ExitFormFillEnvironment};
  }
  if (handle_ == 0) fail("PDFium cannot read the page's form fields.");
  return handle_;
}

bool is_invisible(const Pdfium& api, Address text_object) {
  constexpr int kInvisible = 3;
  return api.FPDFTextObj_GetTextRenderMode(text_object) == kInvisible;
}

Page::Page(const Pdfium& api, Address document, int index)
    : api_(api),
      document_(document),
      handle_(api.FPDF_LoadPage(document, index), api.FPDF_ClosePage) {
  if (handle_ == 0) fail("The page is missing or damaged. Copy or download the PDF again.");
}

Page::Page(const Pdfium& api, Address document, int index, const Inspector& inspector, Forms& forms)
    : Page(api, document, index) {
  Corners corners(api);
  api.FPDF_GetPageBoundingBox(handle_, corners.at());
  const Bounds box = corners.bounds();
  if (!has_area(box)) fail("The page is empty: its crop box lies outside it.");
  const double user_unit = inspector.user_unit();
  const Affine turn = Affine::scaling(user_unit, -user_unit)
                          .then(Affine::rotation(90.0 * api.FPDFPage_GetRotation(handle_)));
  const Bounds shown = bounds_of(turn(box.corners()));
  frame_ = turn.then(Affine::translation({-shown.left, -shown.top}));
  summary_ = {
      .width = shown.width(), .height = shown.height(), .damaged = inspector.has_lost_content()};

  if (summary_.damaged && api.FPDFPage_CountObjects(handle_) <= 0) fail("{}", kDamagedContent);
  if (has_annotations(api, handle_)) {
    forms_ = forms.handle();
    api.FORM_OnAfterLoadPage(handle_, forms_);
  }
  parents_.push_back({frame_, bounds()});
  const int count = api.FPDFPage_CountObjects(handle_);
  for (int i = 0; i < count; ++i) list(api.FPDFPage_GetObject(handle_, i), 0);
  summarise();
}

Page::Page(const Pdfium& api, Address document, int index, const Affine& frame,
           const PdfPage& summary)
    : Page(api, document, index) {
  frame_ = frame;
  summary_ = summary;
  parents_.push_back({frame_, bounds()});
  const int count = api.FPDFPage_CountObjects(handle_);
  for (int i = 0; i < count; ++i) {
    const Address object = api.FPDFPage_GetObject(handle_, i);
    if (i + 1 < count || !looks_flattened()) {
      api.FPDFPageObj_SetIsActive(object, 0);
    } else {
      // Content that does not restore its matrix would otherwise displace what follows it.
      api.FPDFPageObj_SetMatrix(object, Matrix(api).at());
      list(object, 0);
    }
  }
}

Page::~Page() {
  if (forms_ != 0) api_.FORM_OnBeforeClosePage(handle_, forms_);
}

bool Page::looks_flattened() const {
  const Address last = api_.FPDFPage_GetObject(handle_, api_.FPDFPage_CountObjects(handle_) - 1);
  return api_.FPDFPageObj_GetType(api_.FPDFFormObj_GetObject(last, 0)) == kForm;
}

void Page::list(Address object, std::size_t parent) {
  switch (api_.FPDFPageObj_GetType(object)) {
    case kText:
      texts_.push_back(object);
      break;
    case kPath:
      paths_.push_back({object, parent});
      break;
    case kImage: {
      Numbers<unsigned, 2> stored(api_);
      api_.FPDFImageObj_GetImagePixelSize(object, stored.at(0), stored.at(1));
      const auto [width, height] = stored.get();
      if (width == 0 || height == 0 || width > INT_MAX || height > INT_MAX) break;
      const Affine matrix = Affine{.a = 1.0 / width, .d = -1.0 / height, .f = 1}
                                .then(matrix_of(api_, object))
                                .then(parents_[parent].to_page);
      const Bounds whole = bounds_of(matrix(Bounds{0, 0, 1.0 * width, 1.0 * height}.corners()));
      const Bounds visible = intersection(whole, clip_of(object, parents_[parent]));
      const Size size{static_cast<int>(width), static_cast<int>(height)};
      if (has_area(visible) && std::isfinite(matrix.inverse().e)) {
        images_.push_back({object, {size, matrix, visible}});
      }
      break;
    }
    case kForm: {
      const int depth = parents_[parent].depth + 1;
      if (depth > kMaxDepth) fail("The page's forms nest past the limit of {} deep.", kMaxDepth);
      parents_.push_back({matrix_of(api_, object).then(parents_[parent].to_page),
                          clip_of(object, parents_[parent]), depth});
      const std::size_t form = parents_.size() - 1;
      const int count = api_.FPDFFormObj_CountObjects(object);
      for (int i = 0; i < count; ++i) list(api_.FPDFFormObj_GetObject(object, i), form);
      break;
    }
    default:
      shaded_ = true;
  }
}

Bounds Page::clip_of(Address object, const Parent& parent) const {
  Bounds clip = parent.clip;
  const Address paths = api_.FPDFPageObj_GetClipPath(object);
  Numbers<float, 2> point(api_);
  for (int path = 0; path < api_.FPDFClipPath_CountPaths(paths); ++path) {
    std::vector<Point> points(std::max(0, api_.FPDFClipPath_CountPathSegments(paths, path)));
    for (int i = 0; Point& next : points) {
      api_.FPDFPathSegment_GetPoint(api_.FPDFClipPath_GetPathSegment(paths, path, i++), point.at(0),
                                    point.at(1));
      const auto [x, y] = point.get();
      next = parent.to_page(Point{x, y});
    }
    if (!points.empty()) clip = intersection(clip, bounds_of(points));
  }
  return clip;
}

void Page::summarise() {
  if (summary_.damaged || annotated() || shaded_ || !paths_.empty()) return;
  if (!std::ranges::all_of(texts_, [&](Address text) { return is_invisible(api_, text); })) return;
  summary_.blank = images_.empty();
  for (const ImageObject& image : images_) {
    const Affine& m = image.picture.matrix;
    const double pitch = std::min(length({m.a, m.b}), length({m.c, m.d}));
    summary_.scan_resolution = std::max(summary_.scan_resolution, 72 / pitch);
  }
}

void Page::add_artwork(PdfContent& content) const {
  for (const ImageObject& image : images_) content.pictures.push_back(image.picture);
  PathReader reader(api_);
  Corners corners(api_);
  for (const Path& path : paths_) {
    const int contours = reader.contours(path.handle);
    const bool filled = reader.filled(path.handle);
    const bool pattern = filled && reader.may_be_pattern(path.handle);
    if (contours == 0 && !pattern) continue;
    api_.FPDFPageObj_GetBounds(path.handle, corners.at(0), corners.at(1), corners.at(2),
                               corners.at(3));
    const Parent& parent = parents_[path.parent];
    const Bounds place =
        intersection(bounds_of(parent.to_page(corners.bounds().corners())), parent.clip);
    if (!has_area(place)) continue;
    const bool large_pattern = pattern && place.area() > 0.05 * bounds().area();
    if (contours > 0 || large_pattern) {
      add_drawing({place, contours, filled ? contours : 0, large_pattern}, content.drawings);
    }
  }
}

}  // namespace octavo::pdf
