#include "pdf/annotations.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/utf8.hpp"
#include "pdf/glyphs.hpp"

namespace octavo::pdf {
namespace {

enum Subtype : std::uint8_t { kLink = 2, kPopup = 16, kWidget = 20 };
enum Flag : std::uint8_t { kHidden = 2, kNoView = 32 };
constexpr int kCombField = 1 << 24;

void for_each_annotation(const Pdfium& api, Address page, auto&& visit) {
  const int count = api.FPDFPage_GetAnnotCount(page);
  for (int i = 0; i < count; ++i) {
    const Handle annotation(api.FPDFPage_GetAnnot(page, i), api.FPDFPage_CloseAnnot);
    if (annotation != 0) visit(annotation, api.FPDFAnnot_GetSubtype(annotation));
  }
}

bool is_shown(const Pdfium& api, Address annotation, int subtype) {
  return subtype != kLink && subtype != kPopup &&
         (api.FPDFAnnot_GetFlags(annotation) & (kHidden | kNoView)) == 0;
}

std::string comment_of(const Pdfium& api, Address annotation) {
  const CString key(api, "Contents");
  const ULong bytes = api.FPDFAnnot_GetStringValue(annotation, key.at(), 0, 0);
  if (bytes <= 2) return "";
  std::u16string units(bytes / 2, 0);
  const Mirror mirror(api, units.data(), bytes);
  api.FPDFAnnot_GetStringValue(annotation, key.at(), mirror.address(), bytes);
  mirror.pull();
  std::string text;
  for (std::size_t i = 0; i + 1 < units.size(); ++i) {
    char32_t code = units[i];
    if (const auto pair = surrogate_pair(code, units[i + 1])) code = *pair, ++i;
    append_utf8(text, is_space(code) ? U' ' : printable(code));
  }
  return text;
}

}  // namespace

bool has_annotations(const Pdfium& api, Address page) {
  bool found = false;
  for_each_annotation(api, page, [&](Address annotation, int subtype) {
    found = found || is_shown(api, annotation, subtype);
  });
  return found;
}

Notes read_notes(const Page& page) {
  const Pdfium& api = page.api();
  Notes notes;
  Corners corners(api);
  for_each_annotation(api, page.handle(), [&](Address annotation, int subtype) {
    if (!is_shown(api, annotation, subtype)) return;
    api.FPDFAnnot_GetRect(annotation, corners.at());
    const Bounds place = bounds_of(page.frame()(corners.bounds().corners()));
    if (subtype == kWidget) {
      const int flags = api.FPDFAnnot_GetFormFieldFlags(page.forms(), annotation);
      if ((flags & kCombField) != 0) notes.combs.push_back(place);
    } else if (std::string text = comment_of(api, annotation); !text.empty()) {
      notes.comments.push_back({std::move(text), place});
    }
  });
  return notes;
}

void add_comments(const Notes& notes, std::vector<PdfWord>& words) {
  const std::size_t drawn = words.size();
  for (const auto& [text, place] : notes.comments) {
    // A typed note holds what it draws, and a highlight often holds what lies beneath it.
    std::string beneath;
    for (std::size_t i = 0; i < drawn; ++i) {
      if (bounds_of(words[i].quad).meets(place)) beneath += words[i].text;
    }
    std::string letters = text;
    const auto is_gap = [](char c) { return c == ' ' || c == '-'; };
    std::erase_if(letters, is_gap);
    std::erase_if(beneath, is_gap);
    if (!letters.empty() && beneath.find(letters) != std::string::npos) continue;

    const std::size_t first = text.find_first_not_of(' ');
    for (std::size_t at = first; at != std::string::npos;) {
      const std::size_t end = text.find(' ', at);
      PdfWord word{.text = text.substr(at, end - at),
                   .quad = place.corners(),
                   .source = PdfWord::Source::comment,
                   .starts_run = at == first};
      word.glyphs = static_cast<int>(count_code_points(word.text));
      words.push_back(std::move(word));
      at = text.find_first_not_of(' ', end);
    }
  }
}

bool flatten_annotations(const Page& page) {
  const Pdfium& api = page.api();
  for_each_annotation(api, page.handle(), [&](Address annotation, int subtype) {
    // PDFium draws one that is flagged Invisible, but would not flatten it.
    api.FPDFAnnot_SetFlags(annotation, is_shown(api, annotation, subtype) ? 0 : kHidden);
  });
  // It would take a page that inherits its size for US Letter, and clip to that.
  Corners corners(api);
  api.FPDF_GetPageBoundingBox(page.handle(), corners.at());
  const auto [left, top, right, bottom] = corners.get();
  api.FPDFPage_SetCropBox(page.handle(), left, bottom, right, top);
  enum : std::uint8_t { kFailed, kFlattened };
  const int result = api.FPDFPage_Flatten(page.handle(), 0);
  if (result == kFailed) fail("The page's form fields or annotations are damaged.");
  return result == kFlattened;
}

}  // namespace octavo::pdf
