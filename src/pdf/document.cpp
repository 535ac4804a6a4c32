#include "pdf/document.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "base/fail.hpp"
#include "imaging/limits.hpp"
#include "pdf/annotations.hpp"
#include "pdf/inspector.hpp"
#include "pdf/page.hpp"
#include "pdf/render.hpp"
#include "pdf/words.hpp"

namespace octavo::pdf {
namespace {

/// PDFium keeps every object that it has parsed until the document closes. So that memory stays
/// flat, the document is opened afresh after this much.
constexpr int kPagesPerOpening = 100;
constexpr std::uint64_t kBytesPerOpening = 16 << 20;

[[noreturn]] void refuse(ULong error, bool has_password) {
  enum : std::uint8_t { kPassword = 4, kSecurity = 5 };
  if (error == kPassword) {
    fail("{}", has_password ? "The PDF is locked, and the password is wrong."
                            : "The PDF is locked. Give its password.");
  }
  if (error == kSecurity) {
    fail("The PDF is locked with a certificate or DRM, not a password. Save an unlocked copy.");
  }
  fail("The PDF is damaged beyond repair. Copy or download it again.");
}

class Document final : public PdfFile {
 public:
  Document(const Pdfium& api, std::unique_ptr<Source> source, std::string password)
      : api_(api),
        source_(std::move(source)),
        password_(std::move(password)),
        inspector_(*source_, password_) {
    open(main_);
    count_ = api_.FPDF_GetPageCount(main_->document);
    if (count_ <= 0) fail("The PDF has no pages, or its list of pages is damaged.");
    check_pages(count_);
    constexpr int kDynamicXfa = 2;
    if (api_.FPDF_GetFormType(main_->document) == kDynamicXfa) {
      fail("The PDF is a dynamic XFA form, whose pages only Adobe Reader makes. Print it to PDF.");
    }
  }

  int page_count() const override { return count_; }
  PdfPage page(int index) const override { return as_stored(index).summary(); }

  PdfContent content(int index) const override {
    const Page& page = load(main_, index);
    PdfContent content{.page = page.summary(), .words = read_words(page)};
    page.add_artwork(content);
    if (!page.annotated()) return content;

    const auto& [notes, layer] = annotations();
    if (layer) {
      for (PdfWord& word : read_words(*layer, notes.combs)) {
        word.source = PdfWord::Source::annotation;
        content.words.push_back(std::move(word));
      }
      layer->add_artwork(content);
    }
    add_comments(notes, content.words);
    return content;
  }

  Pixmap render(int index, const PdfView& view) const override {
    return render_page(as_stored(index), view, *source_, inspector_);
  }

  Pixmap picture(int index, int picture, std::optional<double> /*seconds*/) const override {
    const Page& page = load(main_, index);
    const std::size_t own = page.images().size();
    if (std::cmp_less(picture, own))
      return render_image(page, page.images().at(picture), inspector_);
    const auto& layer = annotations().layer;
    if (!layer) fail("The page has no such picture.");
    return render_image(*layer, layer->images().at(picture - own), inspector_);
  }

 private:
  struct Annotations {
    Notes notes;
    std::unique_ptr<Page> layer;  ///< What they draw, as a page of its own; null if nothing.
  };

  /// Members close in reverse order, as PDFium requires.
  struct Opening {
    Handle document;
    Forms forms;
    std::unique_ptr<Page> page;              ///< The last one asked for.
    std::optional<Annotations> annotations;  ///< Of `page`, once they have been asked for.
    int index = -1;
    int pages_loaded = 0;
    std::uint64_t bytes_at_start = 0;
    std::set<int> flattened;  ///< Pages that are no longer as in the file.

    Opening(const Pdfium& api, Address handle)
        : document(handle, api.FPDF_CloseDocument), forms(api, handle) {}
  };

  void open(std::optional<Opening>& opening) const {
    opening.reset();
    const Address handle = source_->load(CString(api_, password_).at());
    if (handle == 0) refuse(api_.FPDF_GetLastError(), !password_.empty());
    opening.emplace(api_, handle);
  }

  bool worn(const Opening& opening) const {
    // A long file's index takes up some of the room. Opening costs in proportion to that index, so
    // a very long file does it less often. What the first page read would only be read again.
    return opening.pages_loaded >= std::max(kPagesPerOpening - count_ / 100, count_ / 40) ||
           (opening.pages_loaded > 1 &&
            source_->bytes_read() - opening.bytes_at_start >
                std::max<std::uint64_t>(kBytesPerOpening, std::uint64_t{4096} * count_));
  }

  const Page& load(std::optional<Opening>& opening, int index) const {
    if (std::exchange(inspected_, index) != index) inspector_.turn_to(index, count_);
    if (opening && opening->page && opening->index == index) return *opening->page;
    if (!opening || worn(*opening) || opening->flattened.contains(index)) open(opening);
    Opening& now = *opening;
    if (now.pages_loaded++ == 1) now.bytes_at_start = source_->bytes_read();
    now.annotations.reset();
    now.page.reset();
    now.page = std::make_unique<Page>(api_, now.document, index, inspector_, now.forms);
    now.index = index;
    // Pages may share their content, and then flattening one has added to the others.
    if (now.flattened.empty() || !now.page->looks_flattened()) return *now.page;
    open(opening);
    return load(opening, index);
  }

  /// The page with its annotations in place. Opening the file afresh for each page that has been
  /// flattened would take quadratic time, since that reads all of its fields.
  const Page& as_stored(int index) const {
    return load(main_ && main_->flattened.contains(index) ? spare_ : main_, index);
  }

  /// Those of the current page. PDFium reads their text only once they are flattened into it.
  const Annotations& annotations() const {
    Opening& now = *main_;
    if (now.annotations) return *now.annotations;
    const Page& page = *now.page;
    Annotations found{read_notes(page)};
    now.flattened.insert(now.index);
    if (flatten_annotations(page)) {
      found.layer =
          std::make_unique<Page>(api_, now.document, now.index, page.frame(), page.summary());
    }
    return now.annotations.emplace(std::move(found));
  }

  const Pdfium& api_;
  std::unique_ptr<Source> source_;
  std::string password_;
  mutable Inspector inspector_;
  mutable int inspected_ = -1;  ///< The page that it is turned to.
  int count_ = 0;
  mutable std::optional<Opening> main_;
  mutable std::optional<Opening> spare_;  ///< Nothing is flattened in it.
};

}  // namespace

PdfFilePtr open_document(const Pdfium& api, std::unique_ptr<Source> source, std::string password) {
  return std::make_shared<Document>(api, std::move(source), std::move(password));
}

}  // namespace octavo::pdf
