#include <algorithm>

#include "base/fail.hpp"
#include "stages/write/file_pages.hpp"
#include "stages/write/layer_change.hpp"

namespace octavo {
namespace {

struct SearchablePdf : FromFile {
  bool breakSignatures = false;

  static auto describe() {
    return Describe<SearchablePdf>("SearchablePdf", Group::write,
                                   "Write the file as a PDF, with invisible text over its words.")
        .reads<Image>("image")
        .reads<Document>("text")
        .writes<PdfDocument>("pdf")
        .scope(Scope::file)
        .reads_failures()
        .keeps_input(false, false)
        .params_of<FromFile>()
        .param("breakSignatures", &SearchablePdf::breakSignatures,
               "Add text to a digitally signed PDF, although that voids its signatures.");
  }

  /// One row with the PDF, and one with the failure of each page that stays without text.
  Outputs gather(std::span<const Call> calls) const {
    std::vector<std::string> failures;
    for (const Call& call : calls) failures.push_back(input_failure(call));
    Outputs outputs;
    try {
      outputs.push_back({.value = written(FilePages(calls), calls, failures)});
    } catch (const Error& error) {
      // If the file cannot even be opened, its reader has said so.
      if (calls.size() > 1 || failures[0].empty()) {
        outputs.push_back(
            {.value = PdfDocument{.exception = fmt::format("SearchablePdf: {}", error.what())}});
      }
    }
    for (std::size_t i = 0; i < calls.size(); ++i) {
      if (failures[i].empty()) continue;
      outputs.push_back({.value = PdfDocument{.exception = failures[i]}, .from = i});
    }
    return outputs;
  }

 private:
  PdfDocument written(const FilePages& file, std::span<const Call> calls,
                      std::vector<std::string>& failures) const {
    std::vector<LayerChange> changes(file.count());
    std::vector<pdf::StoredPicture> pictures(file.pdf() ? 0 : file.count());
    parallel_for(changes.size(), [&](std::size_t index) {
      const auto page = static_cast<int>(index);
      if (!file.pdf()) pictures[page] = pdf::stored_picture(file.bytes(), page);
      const std::optional<std::size_t> row = file.row(page);
      if (!row || !failures[*row].empty()) return;
      try {
        const auto& image = calls[*row].input<Image>();
        changes[page] = {text_layer(calls[*row].input<Document>(1), image.width, image.height),
                         file.pdf() ? file.pdf()->content(page) : PdfContent()};
      } catch (const Error& error) {
        failures[*row] = fmt::format("SearchablePdf: {}", error.what());
      }
    });
    int first = 0;  // That opens: only its size is wanted.
    while (first + 1 < file.count() && file.row(first) && !failures[*file.row(first)].empty())
      ++first;
    if (file.pdf() && std::ranges::none_of(changes, &LayerChange::needed)) {
      return pdf_document(file.bytes().load(), file.page(first));
    }

    pdf::Draft draft = file.pdf() ? file.draft() : pdf::Draft();
    if (!breakSignatures && draft.is_signed()) {
      fail(
          "The PDF is digitally signed, and adding text would void that. To allow it, set "
          "`breakSignatures`.");
    }
    for (int page = 0; page < file.count(); ++page) {
      check_cancelled();
      if (!file.pdf()) {
        draft.add_picture_page(pictures[page], file.page(page).width, file.page(page).height);
        pictures[page] = {};
      }
      changes[page].apply(draft, page);
    }
    return pdf_document(draft.write(), file.page(first));
  }
};

const Registration<SearchablePdf> registration;

}  // namespace
}  // namespace octavo
