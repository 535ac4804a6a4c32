/// Reads PDFs, a call a page.
///
/// Places are in points on the page as a viewer shows it: after /CropBox, /Rotate and /UserUnit,
/// from the top left corner, y down.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "geometry/point.hpp"
#include "octavo/bytes.hpp"
#include "octavo/picture.hpp"

namespace octavo {

struct PdfPage {
  double width = 0;
  double height = 0;
  /// If the page draws pictures and nothing else, their finest dots per inch. Otherwise 0.
  double scan_resolution = 0;
  /// It draws nothing, or only invisible text.
  bool blank = false;
  /// Its content decodes only in part. It cannot be drawn, and whoever reads what is left of it
  /// must give kDamagedContent beside that.
  bool damaged = false;
};

inline constexpr std::string_view kDamagedContent =
    "The page's content is damaged. Copy or download the PDF again.";

struct PdfWord {
  enum class Source : std::uint8_t {
    page,
    annotation,  ///< Drawn by one: a form field's value, a stamp, a typed note.
    comment,     ///< Not drawn. Its quad is that of the annotation that holds it.
  };

  std::string text;  ///< Never blank. A glyph without Unicode is left as PDFium's guess.
  Quad quad;         ///< Its top edge runs in the direction of writing, which may be downwards.
  int glyphs = 0;
  int unmapped = 0;  ///< Glyphs whose font gives no Unicode, a control code or a private one.
  Source source = Source::page;
  bool invisible = false;   ///< As OCR programs write their text.
  bool starts_run = false;  ///< It does not follow closely on the last word's line.
};

/// A raster picture or stencil mask that the page or an annotation draws.
struct PdfPicture {
  Size size;       ///< Stored pixels.
  Affine matrix;   ///< From a stored pixel to the page.
  Bounds visible;  ///< What the page's edge and clipping leave of it.
};

/// Neighbouring paths that are more than rules and rectangles, so may be text drawn as outlines.
struct PdfDrawing {
  Bounds bounds;
  int contours = 0;  ///< A rounded frame or a bullet has one or two; text has one or more a letter.
  int filled = 0;    ///< How many of them are filled, as letters usually are.
  bool pattern = false;  ///< A large area that may be filled with a pattern, which may be a scan.
};

/// All that is on a page, found without drawing it. Ink that `words` do not explain lies in
/// `pictures`, in `drawings`, and in words that are `unmapped`.
struct PdfContent {
  PdfPage page;
  /// The page's, then the annotations', in the order of drawing. A line with right-to-left writing
  /// has its words and their letters in logical order.
  std::vector<PdfWord> words;
  std::vector<PdfPicture> pictures;
  std::vector<PdfDrawing> drawings;
};

struct PdfView {
  Size page;  ///< The pixels that the whole page is stretched to.
  Channels channels = Channels::rgb;
  /// The part of those pixels to draw; all of them if `part` is empty.
  int x = 0;
  int y = 0;
  Size part;
  /// Leaves out the page's own text, though not the annotations'.
  bool without_text = false;
};

/// An open PDF. Natively, any number of threads may call it at once. Each call throws Error if the
/// page is damaged, crashes PDFium or passes the time limit, and other pages stay readable.
class PdfFile {
 public:
  virtual ~PdfFile() = default;

  /// At least one.
  virtual int page_count() const = 0;
  virtual PdfPage page(int index) const = 0;
  virtual PdfContent content(int index) const = 0;
  /// With annotations and form fields, on white.
  virtual Pixmap render(int index, const PdfView& view) const = 0;
  /// The stored pixels, on white, of one of `content(index).pictures`.
  virtual Pixmap picture(int index, int picture, std::optional<double> seconds_allowed) const = 0;
};
using PdfFilePtr = std::shared_ptr<const PdfFile>;

/// What each target provides. Stages call `open_pdf` (pdf/open.hpp), which checks the file first.
PdfFilePtr load_pdf(const Bytes& file, const std::string& password);

}  // namespace octavo
