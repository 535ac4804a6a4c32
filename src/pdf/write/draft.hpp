/// Writes PDFs, through qpdf. PDFium cannot: it has no way to leave anything out.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "octavo/schema.hpp"
#include "pdf/write/stored_picture.hpp"

namespace octavo::pdf {

/// Invisible words, in the order in which they are to be extracted.
struct TextLayer {
  struct Word {
    Box box;
    bool space_after = true;
  };

  /// The pixels that the boxes count, of the whole page as a viewer shows it.
  double width = 0;
  double height = 0;
  std::vector<Word> words;
};

/// What `Draft::add_bare_page` does to a page besides stripping it.
enum class Exposure : bool {
  as_shown,
  /// For inspection: a vast margin is added on every side, and pictures lose their masks.
  laid_open,
};

/// A PDF that is being written, by one thread at a time. Its errors quote nothing from the file.
class Draft {
 public:
  /// Without pages.
  Draft();
  /// All of `file`. Its streams and its lock will be written as they are.
  Draft(const Bytes& file, const std::string& password);
  Draft(Draft&&) noexcept;
  Draft& operator=(Draft&&) noexcept;
  ~Draft();

  int page_count() const;
  bool is_signed() const;

  /// A page of `width` by `height` points, which `picture` fills.
  void add_picture_page(const StoredPicture& picture, double width, double height);
  /// Every page of `source`.
  void add_pages(const Draft& source);
  /// A page that draws what that of `source` does, with its annotations' appearances, and holds
  /// nothing else: no metadata, tags, links, field values, invisible text or unused resources.
  /// Returns how many times it draws a picture. Adds nothing if it throws.
  int add_bare_page(const Draft& source, int index, Exposure exposure = Exposure::as_shown);

  void add_text(int page, const TextLayer& layer);
  void remove_invisible_text(int page);

  /// The file, as one revision. It takes on the passwords and permissions of `lock`, if it has any.
  Bytes write(const Draft* lock = nullptr);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace octavo::pdf
