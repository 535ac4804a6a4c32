#include "pdf/render.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <string_view>
#include <vector>

#include "base/fail.hpp"
#include "imaging/limits.hpp"
#include "imaging/resize.hpp"
#include "imaging/samples.hpp"

namespace octavo::pdf {
namespace {

enum Flag : std::uint8_t { kAnnotations = 0x01, kRgbOrder = 0x10 };

/// Most pages of print show less paper than this, so few sound pictures are decoded a second time.
constexpr double kBareShare = 0.97;
/// A damaged picture on less of the view than this, such as a logo, does not cost the page's text.
constexpr double kMinPictureShare = 0.05;

/// Lets `draw(bitmap, flags)` paint on white.
Pixmap paint(const Page& page, Size size, int channels, Source& source, auto&& draw) {
  check_pixels(size.width, size.height);
  const Pdfium& api = page.api();
  Pixmap pixels = source.canvas(size, channels);
  const Mirror mirror(api, pixels.row(0), pixels.stride() * size.height);
  constexpr int kGrey = 1;
  constexpr int kBgr = 2;
  const Handle bitmap(api.FPDFBitmap_CreateEx(size.width, size.height, channels == 1 ? kGrey : kBgr,
                                              mirror.address(), static_cast<int>(pixels.stride())),
                      api.FPDFBitmap_Destroy);
  if (bitmap == 0) throw std::bad_alloc();
  api.FPDFBitmap_FillRect(bitmap, 0, 0, size.width, size.height, 0xFFFFFFFF);
  draw(bitmap, channels == 1 ? 0 : kRgbOrder);
  mirror.pull();
  return pixels;
}

bool is_jpeg_2000(const Pdfium& api, Address image) {
  Numbers<char, 16> name(api);
  api.FPDFImageObj_GetImageFilter(image, api.FPDFImageObj_GetImageFilterCount(image) - 1, name.at(),
                                  15);
  return std::string_view(name.get().data()) == "JPXDecode";
}

/// Whether the image's header shows that it has no colour.
bool is_grey(const Page& page, const ImageObject& image) {
  const Pdfium& api = page.api();
  if (is_jpeg_2000(api, image.handle)) return false;  // To tell, PDFium would decode it.
  Numbers<unsigned, 7> metadata(api);
  api.FPDFImageObj_GetImageMetadata(image.handle, page.handle(), metadata.at());
  const unsigned bits = metadata.get()[4];
  const unsigned space = metadata.get()[5];
  enum : std::uint8_t { kNone = 0, kDeviceGray = 1, kCalGray = 4, kIccBased = 7 };
  if (bits == 0 || bits > 8) return false;
  if (space != kNone) return space == kDeviceGray || space == kCalGray || space == kIccBased;
  // A stencil takes the fill colour.
  Numbers<unsigned, 4> fill(api);
  api.FPDFPageObj_GetFillColor(image.handle, fill.at(0), fill.at(1), fill.at(2), fill.at(3));
  const auto [red, green, blue, alpha] = fill.get();
  return red == green && green == blue;
}

/// In grey, if that loses nothing.
Pixmap narrowed(const Pixmap& pixels) {
  for (int y = 0; pixels.channels() == 3 && y < pixels.height(); ++y) {
    const std::uint8_t* p = pixels.row(y);
    int differences = 0;
    for (int x = 0; x < pixels.width(); ++x, p += 3) differences |= (p[0] ^ p[1]) | (p[1] ^ p[2]);
    if (differences != 0) return pixels;
  }
  return with_channels(pixels, Channels::grey);
}

bool is_white(const Pixmap& pixels) {
  const auto length = static_cast<std::size_t>(pixels.width()) * pixels.channels();
  for (int y = 0; y < pixels.height(); ++y) {
    const std::string_view row(reinterpret_cast<const char*>(pixels.row(y)), length);
    if (row.find_first_not_of('\xFF') != std::string_view::npos) return false;
  }
  return true;
}

/// Whether `place`, in pixels, is nearly all of one shade, as it is if only a stamp is drawn there.
bool is_bare(const Pixmap& pixels, const Bounds& place) {
  constexpr int kStep = 3;
  const auto inside = [](double at, int end) {
    return static_cast<int>(std::clamp<double>(at, 0, end));
  };
  const int left = inside(place.left, pixels.width());
  const int right = inside(place.right, pixels.width());
  const int bottom = inside(place.bottom, pixels.height());
  std::array<int, 256> shades{};
  int samples = 0;
  for (int y = inside(place.top, pixels.height()); y < bottom; y += kStep) {
    const std::uint8_t* row = pixels.row(y);
    for (int x = left; x < right; x += kStep, ++samples)
      ++shades[row[std::ptrdiff_t{x} * pixels.channels()]];
  }
  return samples > 0 && std::ranges::max(shades) >= kBareShare * samples;
}

[[noreturn]] void refuse_picture() {
  fail("A picture on the page is damaged. Copy or download the PDF again.");
}

/// PDFium draws an image that breaks off as far as it goes, and makes up the rest.
void check_whole(const Page& page, const ImageObject& image, Inspector& inspector) {
  const ULong length = page.api().FPDFImageObj_GetImageDataRaw(image.handle, 0, 0);
  if (inspector.has_damaged_picture(image.picture.size, length)) refuse_picture();
}

/// Checks the pictures that matter to a view of `place`, in points.
void check_whole(const Page& page, const Bounds& place, Inspector& inspector) {
  const bool scan = page.summary().scan_resolution > 0;  // It may come in thin strips.
  for (const ImageObject& image : page.images()) {
    const Bounds& visible = image.picture.visible;
    if (visible.meets(place) && (scan || visible.area() >= kMinPictureShare * place.area())) {
      check_whole(page, image, inspector);
    }
  }
}

/// PDFium passes over an image that it cannot decode, so a damaged scan would be a blank page.
void check_decodes(const Page& page, const ImageObject& image) {
  const Pdfium& api = page.api();
  if (Handle(api.FPDFImageObj_GetBitmap(image.handle), api.FPDFBitmap_Destroy) == 0) {
    refuse_picture();
  }
}

/// Checks the pictures of which `pixels` show no sign. `to_pixels` maps the page onto them.
void check_pictures(const Page& page, const Pixmap& pixels, const Affine& to_pixels) {
  const bool blank = !page.images().empty() && is_white(pixels);
  // Whatever shows on a page that draws one picture and nothing else is that picture.
  if (!blank && page.summary().scan_resolution > 0 && page.images().size() == 1) return;
  for (const ImageObject& image : page.images()) {
    const Bounds& place = image.picture.visible;
    if (blank || (place.area() >= kMinPictureShare * page.bounds().area() &&
                  is_bare(pixels, bounds_of(to_pixels(place.corners()))))) {
      check_decodes(page, image);
    }
  }
}

/// Draws a page that is one upright or quarter-turned image on the grid of that image's pixels, so
/// that PDFium applies masks and clipping but resamples nothing. Nothing for any other page.
std::optional<Pixmap> render_scan(const Page& page, Size size, int channels, Source& source) {
  if (page.images().size() != 1) return std::nullopt;
  const auto& [stored, m, visible] = page.images()[0].picture;
  const Orientation orientation = Orientation::nearest(m);
  const double skew = orientation.transpose ? std::max(std::abs(m.a / m.b), std::abs(m.d / m.c))
                                            : std::max(std::abs(m.b / m.a), std::abs(m.c / m.d));
  if (skew * std::max(stored.width, stored.height) > 0.1) return std::nullopt;

  const Affine to_stored = m.inverse();
  const Bounds sheet = bounds_of(to_stored(page.bounds().corners()));
  // PDFium shrinks a far larger image as it decodes it, which takes less memory.
  const double wanted = 1.0 * size.width * size.height;
  if (std::min(sheet.width(), sheet.height()) < 1 ||
      std::max(sheet.width(), sheet.height()) > kMaxSide ||
      sheet.width() * sheet.height() > std::min(5 * wanted, 1.0 * kMaxPixels)) {
    return std::nullopt;
  }
  const Size grid{static_cast<int>(std::lround(sheet.width())),
                  static_cast<int>(std::lround(sheet.height()))};
  // It rounds an image's edges outwards, so they are put a quarter of a pixel inside their place.
  const Affine inset{.a = 1 - 0.5 / stored.width,
                     .d = 1 - 0.5 / stored.height,
                     .e = 0.25 - std::round(sheet.left),
                     .f = 0.25 - std::round(sheet.top)};
  const Affine to_grid =
      Affine::scaling(page.user_unit(), page.user_unit()).then(to_stored).then(inset);
  const Pdfium& api = page.api();
  const Pixmap pixels = paint(page, grid, channels, source, [&](Address bitmap, int flags) {
    const Corners all(api, {0, 0, static_cast<float>(grid.width), static_cast<float>(grid.height)});
    api.FPDF_RenderPageBitmapWithMatrix(bitmap, page.handle(), Matrix(api, to_grid).at(), all.at(),
                                        flags);
  });
  return oriented(pixels, orientation);
}

Pixmap render_view(const Page& page, const PdfView& view, Size size, int channels, Source& source) {
  const Pdfium& api = page.api();
  return paint(page, size, channels, source, [&](Address bitmap, int flags) {
    const auto show_text = [&](int shown) {
      if (!view.without_text) return;
      for (const Address text : page.texts()) api.FPDFPageObj_SetIsActive(text, shown);
    };
    const auto [width, height] = view.page;
    flags |= kAnnotations;
    show_text(0);
    api.FPDF_RenderPageBitmap(bitmap, page.handle(), -view.x, -view.y, width, height, 0, flags);
    show_text(1);
    if (page.annotated()) {
      api.FPDF_FFLDraw(page.forms(), bitmap, page.handle(), -view.x, -view.y, width, height, 0,
                       flags);
    }
  });
}

}  // namespace

Pixmap render_page(const Page& page, const PdfView& view, Source& source, Inspector& inspector) {
  const bool whole = view.part == Size{};
  const Size size = whole ? view.page : view.part;
  check_pixels(size.width, size.height);
  if (page.summary().damaged) fail("{}", kDamagedContent);
  const auto to_pixels = [&](Size sheet) {
    const Bounds all = page.bounds();
    return Affine::scaling(sheet.width / all.width(), sheet.height / all.height())
        .then(Affine::translation({-1.0 * view.x, -1.0 * view.y}));
  };
  const Bounds drawn{0, 0, 1.0 * size.width, 1.0 * size.height};
  check_whole(page, bounds_of(to_pixels(view.page).inverse()(drawn.corners())), inspector);
  const auto& images = page.images();
  const bool scan = page.summary().scan_resolution > 0;
  const bool grey =
      view.channels == Channels::grey ||
      (scan && std::ranges::all_of(images, [&](auto& i) { return is_grey(page, i); }));
  const int channels = grey ? 1 : 3;

  auto own = scan && whole ? render_scan(page, size, channels, source) : std::nullopt;
  const Size sheet = own ? own->size() : view.page;
  Pixmap pixels = own ? *std::move(own) : render_view(page, view, size, channels, source);
  check_pictures(page, pixels, to_pixels(sheet));
  if (view.channels == Channels::native) pixels = narrowed(pixels);
  return resize(pixels, size, view.channels);
}

Pixmap render_image(const Page& page, const ImageObject& image, Inspector& inspector) {
  const Pdfium& api = page.api();
  const Size stored = image.picture.size;
  check_pixels(stored.width, stored.height);
  check_whole(page, image, inspector);
  // PDFium draws it at the size that its matrix gives.
  Matrix placed(api);
  api.FPDFPageObj_GetMatrix(image.handle, placed.at());
  api.FPDFPageObj_SetMatrix(image.handle,
                            Matrix(api, Affine::scaling(stored.width, stored.height)).at());
  const Handle bitmap(
      api.FPDFImageObj_GetRenderedBitmap(page.document(), page.handle(), image.handle),
      api.FPDFBitmap_Destroy);
  api.FPDFPageObj_SetMatrix(image.handle, placed.at());
  if (bitmap == 0) fail("The picture is damaged. Copy or download the PDF again.");

  const RowConverter convert(
      {.colour = SampleLayout::Colour::bgr, .samples = 4, .alpha = SampleLayout::Alpha::straight});
  Pixmap pixels({api.FPDFBitmap_GetWidth(bitmap), api.FPDFBitmap_GetHeight(bitmap)}, 3);
  std::vector<std::uint8_t> row(api.FPDFBitmap_GetStride(bitmap));
  const Address buffer = api.FPDFBitmap_GetBuffer(bitmap);
  for (int y = 0; y < pixels.height(); ++y) {
    copy_from(api, row.data(), buffer + y * row.size(), row.size());
    convert(row.data(), pixels.row(y), pixels.width());
  }
  if (is_white(pixels)) check_decodes(page, image);
  return resize(narrowed(pixels), stored);
}

}  // namespace octavo::pdf
