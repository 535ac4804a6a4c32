#include "stages/write/redaction/redactor.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "base/fail.hpp"
#include "geometry/box.hpp"
#include "imaging/draw.hpp"
#include "imaging/ink.hpp"
#include "imaging/pictures.hpp"
#include "imaging/warp.hpp"
#include "pdf/open.hpp"
#include "stages/entities/vocabulary.hpp"
#include "stages/reading/page_reader.hpp"
#include "stages/write/redaction/inspection.hpp"
#include "stages/write/words.hpp"
#include "text/box_ranges.hpp"
#include "text/layout.hpp"

namespace octavo::redaction {
namespace {

/// A check that finds something mends its page, and the file is written and checked again.
constexpr int kMostRounds = 4;
/// In heights of the text: the margin of black around a word, and the widest gap that is filled.
constexpr double kMargin = 0.06;
constexpr double kWidestGap = 1.5;
/// However few pixels a page was read at, it is rebuilt with this many along its length, if it has
/// them.
constexpr double kLeastPixels = 1600;

bool is_comment(const PdfWord& word) { return word.source == PdfWord::Source::comment; }

/// One page on its way into the new file.
class PageWork {
 public:
  PageWork(const FilePages& file, PagePlan& page, const Vocabulary& secrets)
      : file_(file), page_(page), secrets_(secrets), keep_(page.keep) {}

  bool rebuilt() const { return page_.rebuilt; }
  void rebuild() {
    page_.rebuilt = true;
    picture_.reset();
    reread_ = false;
  }

  /// Marks what is to go, and sets aside the words that the new page is to hold as invisible text.
  void plan() {
    const Size frame = page_.image.size();
    const PdfContent content = file_.pdf() ? file_.pdf()->content(page_.number) : PdfContent();
    if (content.page.damaged) fail("{}", kDamagedContent);
    const PlacedWords comments(content, frame, is_comment);
    const PlacedWords drawn(
        content, frame, [](const PdfWord& word) { return !is_comment(word) && !word.invisible; });

    for (const Entity& entity : page_.entities) {
      if (!page_.marks.empty() && page_.marks.back().boxes == entity.boxes) continue;
      page_.marks.push_back({entity.entity_group, entity.boxes, true});
    }
    mark_secrets(page_.text);
    page_.rebuilt = !page_.marks.empty();

    const View view(page_.image);
    page_.has_unread_ink = view.has_unread_ink(page_.text.bboxes);
    words_ = text_layer(page_.text, frame.width, frame.height);
    std::erase_if(words_.words, [&](const auto& word) {
      return comments.has(word.box) || view.is_blank(word.box);
    });
    undrawn_ = words_;
    std::erase_if(undrawn_.words, [&](const auto& word) { return drawn.spell(word.box); });
    prepare();
  }

  /// `open` is this page as `Exposure::laid_open` leaves it, at `index`.
  void check_hidden(const PdfFile& open, int index, int pictures) {
    try {
      if (hides_something(open, index, pictures, page_, *file_.pdf())) rebuild();
    } catch (const Error&) {
      rebuild();
    }
  }

  /// Does the heavy part of `add_to` ahead, on any thread.
  void prepare() {
    if (!picture_ && page_.rebuilt) picture_ = painted();
    if (!picture_ && !file_.pdf()) picture_ = pdf::stored_picture(file_.bytes(), page_.number);
    page_.image.picture().release();
  }

  void add_to(pdf::Draft& draft, const pdf::Draft& source) {
    if (!picture_) {
      draft.add_bare_page(source, page_.number);
      draft.add_text(page_.number, undrawn_);
      return;
    }
    const std::vector<Box> marked = marked_boxes();
    const BoxIndex index(marked);
    pdf::TextLayer layer = words_;
    std::erase_if(layer.words, [&](const auto& word) {
      return std::ranges::any_of(index.meeting(bounds_of(word.box)), [&](std::size_t i) {
        return shared_area(core_of(word.box), corners(marked[i])) > 0;
      });
    });
    draft.add_picture_page(*picture_, page_.size.width, page_.size.height);
    draft.add_text(page_.number, layer);
  }

  /// Whether the page in `result` is clean. If not, it is mended for another try.
  bool check(const PdfFile& result, const PaddleReading& ocr) {
    const PdfContent content = result.content(page_.number);
    std::vector<Box> words;
    words.reserve(content.words.size());
    for (const PdfWord& word : content.words) {
      words.push_back(box_of(word, to_frame(content.page, page_.image.size())));
    }
    bool clean = !mark_secrets(plain_document(std::move(words)), true);
    if (clean && !reread_) {
      clean = page_.rebuilt ? pixels_are_clean(result, ocr)
                            : !file_.pdf() || look_alike(*file_.pdf(), result, page_.number);
    }
    reread_ = clean;
    if (!clean) rebuild();
    return clean;
  }

 private:
  std::vector<Box> marked_boxes() const {
    std::vector<Box> boxes;
    for (const Mark& mark : page_.marks)
      boxes.insert(boxes.end(), mark.boxes.begin(), mark.boxes.end());
    return boxes;
  }

  /// Marks the mentions in `document` that are not to stay, and says if there were any. Those that
  /// are marked already count only `again`.
  bool mark_secrets(const Document& document, bool again = false) {
    const BoxRanges ranges(document);
    const PlacedWords marked(again ? std::vector<Box>() : marked_boxes());
    bool found = false;
    for (const Mention& mention : secrets_.find(document.text)) {
      std::vector<Box> boxes = ranges.boxes(mention.begin, mention.end);
      if (boxes.empty()) {
        fail("A {} entity on page {} has no boxes, so its place is unknown.", mention.label,
             page_.number + 1);
      }
      std::erase_if(boxes, [&](const Box& box) { return keep_.overlap(box) || marked.has(box); });
      if (boxes.empty()) continue;
      page_.marks.push_back({mention.label, std::move(boxes), true});
      found = true;
    }
    return found;
  }

  Size pixel_size() const {
    const Size size = page_.image.picture().detail();
    const double growth = kLeastPixels / std::max(size.width, size.height);
    const bool has_more = file_.pdf() && size == page_.image.size();
    return has_more && growth > 1 ? scaled(size, growth) : size;
  }

  pdf::StoredPicture painted() const {
    Pixmap pixels = page_.image.picture().pixels(pixel_size(), Channels::rgb).clone();
    const Affine to_pixels = stretch(page_.image.size(), pixels.size());
    // The words that stay are fitted too, so that no box grows over them.
    std::vector<Box> words = marked_boxes();
    const PlacedWords marked(words);
    for (const auto& word : words_.words) {
      if (!marked.overlap(word.box)) words.push_back(word.box);
    }
    for (Box& word : words) word = transformed(word, to_pixels);
    if (!page_.marks.empty()) words = fit_to_ink(with_channels(pixels, Channels::grey), words, {});

    auto fitted = words.begin();
    for (const Mark& mark : page_.marks) {
      const std::vector<Box> own(fitted, fitted + std::ssize(mark.boxes));
      fitted += std::ssize(mark.boxes);
      for (const Box& box : mark.is_text ? stretches(own) : std::vector<Box>()) {
        fill(pixels, rect_of(box).padded(std::max(1.0, kMargin * box.height)), {});
      }
      for (const Box& box : mark.boxes)
        fill(pixels, rect_of(transformed(box, to_pixels)).padded(1), {});
    }
    return pdf::stored_picture(pixels, pdf::Loss::if_noisy);
  }

  /// Draws the new page, and reads all of it by OCR.
  bool pixels_are_clean(const PdfFile& result, const PaddleReading& ocr) {
    const Pixmap pixels =
        result.render(page_.number, {.page = pixel_size(), .channels = Channels::native});
    const Affine to_pixels = stretch(page_.image.size(), pixels.size());
    for (const Box& box : marked_boxes()) {
      if (!is_black(pixels, transformed(box, to_pixels))) {
        fail("A box on page {} did not come out black.", page_.number + 1);
      }
    }
    if (secrets_.empty()) return true;
    const auto resolution = static_cast<int>(std::lround(72 * pixels.width() / page_.size.width));
    Document seen = read_page(*page_.call, ocr, image_from_pixels(pixels, resolution));
    for (Box& box : seen.bboxes) box = transformed(box, to_pixels.inverse());
    return !mark_secrets(seen, true);
  }

  const FilePages& file_;
  PagePlan& page_;
  const Vocabulary& secrets_;
  PlacedWords keep_;
  pdf::TextLayer words_;    ///< All that a viewer sees.
  pdf::TextLayer undrawn_;  ///< Those that are not the page's own visible text.
  std::optional<pdf::StoredPicture> picture_;
  bool reread_ = false;  ///< Its pixels have passed, and have not changed since.
};

/// Has each page rebuilt that cannot be copied, or whose copy would hold what nobody examined.
void check_hidden(const pdf::Draft& source, std::vector<PageWork>& work) {
  struct Laid {
    PageWork* page;
    int pictures;
  };
  std::vector<Laid> laid;
  pdf::Draft open;
  for (std::size_t i = 0; i < work.size(); ++i) {
    check_cancelled();
    if (work[i].rebuilt()) continue;
    try {
      laid.push_back(
          {&work[i], open.add_bare_page(source, static_cast<int>(i), pdf::Exposure::laid_open)});
    } catch (const Error&) {
      work[i].rebuild();
    }
  }
  if (laid.empty()) return;
  const PdfFilePtr file = open_pdf(open.write(), "");
  parallel_for(laid.size(), [&](std::size_t i) {
    laid[i].page->check_hidden(*file, static_cast<int>(i), laid[i].pictures);
  });
}

/// Runs `step` on every page, and names the page in any failure.
void for_each_page(std::vector<PageWork>& work,
                   const std::function<void(PageWork&, std::size_t)>& step) {
  parallel_for(work.size(), [&](std::size_t i) {
    try {
      step(work[i], i);
    } catch (const Error& error) {
      fail("Page {} failed. {}", i + 1, error.what());
    }
  });
}

}  // namespace

std::vector<Box> stretches(const std::vector<Box>& words) {
  std::vector<Box> lines;
  for (const Box& word : words) {
    if (!lines.empty() && on_same_line(lines.back(), word)) {
      const Box both = merged(lines.back(), word);
      if (both.width <= lines.back().width + word.width + kWidestGap * word.height) {
        lines.back() = both;
        continue;
      }
    }
    lines.push_back(word);
  }
  return lines;
}

Bytes redact(const FilePages& file, std::vector<PagePlan>& pages, const PaddleReading& ocr) {
  Vocabulary secrets({.mind_capitals = true});
  std::vector<PageWork> work;
  for (PagePlan& page : pages) {
    for (const Entity& entity : page.entities) secrets.add(entity);
    work.emplace_back(file, page, secrets);
  }
  for_each_page(work, [](PageWork& page, std::size_t) { page.plan(); });
  const pdf::Draft source = file.pdf() ? file.draft() : pdf::Draft();
  if (file.pdf()) check_hidden(source, work);

  for (int round = 1;; ++round) {
    for_each_page(work, [](PageWork& page, std::size_t) { page.prepare(); });
    pdf::Draft draft;
    for (PageWork& page : work) {
      check_cancelled();
      page.add_to(draft, source);
    }
    const Bytes bytes = draft.write(&source);
    const PdfFilePtr result = open_pdf(bytes, pages[0].call->password());
    std::vector<char> clean(work.size());
    for_each_page(work, [&](PageWork& page, std::size_t i) {
      clean[i] = static_cast<char>(page.check(*result, ocr));
    });
    const auto unclean = std::ranges::find(clean, 0);
    if (unclean == clean.end()) return bytes;
    if (round == kMostRounds) {
      fail("Page {} still shows something that was to go.", unclean - clean.begin() + 1);
    }
  }
}

}  // namespace octavo::redaction
