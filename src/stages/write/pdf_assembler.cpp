#include <algorithm>
#include <map>
#include <utility>

#include "base/fail.hpp"
#include "octavo/json.hpp"
#include "stages/write/file_pages.hpp"

namespace octavo {
namespace {

/// Rows, by their place among the calls.
using Members = std::vector<std::size_t>;

/// The pages that have a PDF. Its `exception` names the first that failed, and counts them all.
PdfDocument assembled(std::span<const Call> calls, const Members& members) {
  PdfDocument whole;
  pdf::Draft draft;
  std::size_t failures = 0;
  for (const std::size_t member : members) {
    const Call& call = calls[member];
    std::string failure = input_failure(call);
    const auto* part = call.inputs()[0].get_if<PdfDocument>();
    try {
      if (part != nullptr && part->data.size() > 0) {
        if (draft.page_count() == 0) whole.width = part->width;
        if (draft.page_count() == 0) whole.height = part->height;
        draft.add_pages(pdf::Draft(part->data, call.password()));
      } else if (part != nullptr && part->exception.empty()) {
        fail("The PDF is empty.");
      }
    } catch (const Error& error) {
      failure = error.what();
    }
    if (!failure.empty() && failures++ == 0) {
      whole.exception = fmt::format("Page {}: {}", call.page().value_or(0) + 1, failure);
    }
  }
  if (failures > 0) {
    whole.exception = fmt::format("PdfAssembler: {} of {} pages failed. {}", failures,
                                  members.size(), whole.exception);
  }
  if (draft.page_count() > 0) whole.data = draft.write();
  if (draft.page_count() == 0 && failures == 0) whole.exception = kNoEmbeddedImages;
  return whole;
}

struct PdfAssembler {
  std::string groupByCol = "path";

  static auto describe() {
    return Describe<PdfAssembler>("PdfAssembler", Group::write,
                                  "Join the PDFs of a group of rows, by path and then by page.")
        .reads<PdfDocument>("pdf")
        .writes<PdfDocument>("assembled_pdf")
        .scope(Scope::file)
        .reads_failures()
        .keeps_input(false, false)
        .param("groupByCol", &PdfAssembler::groupByCol,
               "Rows that agree in this column make one PDF.", {.required = true});
  }

  Outputs gather(std::span<const Call> calls) const {
    std::map<std::string, Members> groups;
    for (std::size_t i = 0; i < calls.size(); ++i) {
      const Value* key = calls[i].row().find(groupByCol);
      if (key == nullptr && groupByCol != "path") fail("There is no column \"{}\".", groupByCol);
      groups[key != nullptr ? to_json(*key) : calls[i].path()].push_back(i);
    }
    Outputs outputs;
    for (auto& [key, members] : groups) {
      std::ranges::stable_sort(
          members, {}, [&](std::size_t i) { return std::pair(calls[i].path(), calls[i].page()); });
      outputs.push_back({.value = assembled(calls, members), .from = members[0]});
    }
    return outputs;
  }
};

const Registration<PdfAssembler> registration;

}  // namespace
}  // namespace octavo
