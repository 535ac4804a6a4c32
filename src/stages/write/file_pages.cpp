#include "stages/write/file_pages.hpp"

#include <cmath>
#include <utility>

#include "base/fail.hpp"
#include "imaging/pictures.hpp"
#include "pdf/open.hpp"

namespace octavo {

PdfPage page_for(const Image& image, int resolution) {
  if (resolution == 0) resolution = image.resolution > 0 ? image.resolution : 300;
  return {.width = image.width * 72.0 / resolution, .height = image.height * 72.0 / resolution};
}

PdfDocument pdf_document(Bytes file, const PdfPage& first) {
  return {.data = std::move(file),
          .width = static_cast<int>(std::lround(first.width)),
          .height = static_cast<int>(std::lround(first.height))};
}

FilePages::FilePages(std::span<const Call> calls) : password_(calls[0].password()) {
  const Value content = calls[0].optional_input("contentCol");
  if (content.kind() != Kind::bytes) {
    fail("The rows lack the file that they came from. Unset `keepInputData` on its reader.");
  }
  bytes_ = content.get<Bytes>();
  if (file_format(bytes_) == FileFormat::pdf) {
    pdf_ = open_pdf(bytes_, password_);
  } else {
    const ImageFile file(bytes_);
    for (int i = 0; i < file.frame_count(); ++i)
      frames_.push_back(page_for(image_from_frame(file, i)));
  }
  rows_.resize(pdf_ ? pdf_->page_count() : frames_.size());
  for (std::size_t i = 0; i < calls.size(); ++i) {
    const int number = count() == 1 ? 0 : calls[i].page().value_or(0);
    if (number < 0 || number >= count()) fail("There is no page {} among {}.", number + 1, count());
    if (std::exchange(rows_[number], i)) {
      fail("Page {} has several rows. Merge them before this stage.", number + 1);
    }
  }
}

PdfPage FilePages::page(int index) const { return pdf_ ? pdf_->page(index) : frames_[index]; }

pdf::Draft FilePages::draft() const {
  pdf::Draft draft(bytes_, password_);
  if (draft.page_count() != count()) {
    fail("The PDF's list of pages is damaged. Print it to a new PDF first.");
  }
  return draft;
}

std::string input_failure(const Call& call) {
  for (const Value& input : call.inputs()) {
    if (input.is_null()) return "The row has nothing in one of the input columns.";
    if (!input.exception().empty() && input.exception() != kNoEmbeddedImages) {
      return std::string(input.exception());
    }
  }
  return "";
}

}  // namespace octavo
