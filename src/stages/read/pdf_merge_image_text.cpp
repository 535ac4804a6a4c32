#include <algorithm>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "base/fail.hpp"
#include "geometry/box.hpp"
#include "octavo/describe.hpp"
#include "octavo/json.hpp"
#include "stages/format.hpp"
#include "text/layout.hpp"
#include "text/lines.hpp"
#include "text/merge.hpp"

namespace octavo {
namespace {

/// Adds the value's failure, if it has a real one that is not yet listed.
void note_failure(const Value& value, std::string& failures) {
  const std::string_view failure = value.exception();
  if (failure == kNoEmbeddedImages || failures.find(failure) != std::string::npos) return;
  if (!failures.empty()) failures += "; ";
  failures += failure;
}

/// Appends the boxes found on a picture, in the page's frame, less those that clipping hides.
void place_on_page(const std::vector<Box>& boxes, const ImagePlacement& placement,
                   std::vector<Box>& placed) {
  const auto& m = placement.matrix;
  if (m.size() != 6 || !(placement.scaleFactor > 0)) {
    fail("A placement needs a matrix of six numbers, and a scaleFactor above 0.");
  }
  const Affine to_page = Affine::scaling(1 / placement.scaleFactor, 1 / placement.scaleFactor)
                             .then({m[0], m[1], m[2], m[3], m[4], m[5]});
  for (const Box& box : boxes) {
    Box on_page = transformed(box, to_page);
    if (bounds_of(on_page).meets(bounds_of(placement.box))) placed.push_back(std::move(on_page));
  }
}

struct PdfMergeImageText : Format {
  std::string placementCol = "placement";
  std::vector<std::string> groupByCols{"path", "page"};
  std::string strategy = "text-layer-wins";
  double coverageThreshold = 0.5;
  bool matchText = true;
  bool joinFragments = true;
  bool collect = true;
  std::string collectCol = "pictures";

  static auto describe() {
    using S = PdfMergeImageText;
    return Describe<S>("PdfMergeImageText", Group::transform,
                       "Merge what OCR read in a page's pictures with its text layer, in one row.")
        .reads<Document>("document")
        .reads<Document>("image_text")
        .writes<Document>("document")
        .scope(Scope::page)
        .frame(Frame::merged)
        .reads_failures()
        .keeps_input(true, true)
        .params_of<Format>()
        .param("placementCol", &S::placementCol, "The column that says where each picture lies.",
               {.reads = {Kind::placement}, .required = true})
        .param("groupByCols", &S::groupByCols,
               "The path and page columns, and any others in which rows must agree to be merged.",
               {.advanced = true})
        .param("strategy", &S::strategy, "Which stays where both have read the same words.",
               {.choices = {"text-layer-wins", "ocr-wins", "union"}})
        .param("coverageThreshold", &S::coverageThreshold,
               "The share of a box that another must cover to replace it.", {.min = 0, .max = 1})
        .param("matchText", &S::matchText, "Replace a box only if the two texts agree.")
        .param("joinFragments", &S::joinFragments, "Join pieces of a word that OCR cut apart.")
        .param("collect", &S::collect, "List each picture's placement and text in `collectCol`.")
        .param("collectCol", &S::collectCol, "The column for that list.",
               {.writes = Kind::list, .advanced = true});
  }

  void prepare() const {
    if (groupByCols.size() < 2) {
      fail("groupByCols must name the path and the page: boxes of different pages cannot merge.");
    }
  }

  Outputs gather(std::span<const Call> calls) const {
    std::map<std::string, std::vector<std::size_t>> groups;
    for (std::size_t i = 0; i < calls.size(); ++i) {
      List key;
      for (const std::string& column : groupByCols) key.push_back(calls[i].row().at_path(column));
      groups[to_json(key)].push_back(i);
    }
    Outputs outputs;
    for (const auto& [key, rows] : groups) outputs.push_back(merge(calls, rows));
    return outputs;
  }

 private:
  Output merge(std::span<const Call> calls, std::span<const std::size_t> rows) const {
    const Value& layer = calls[rows[0]].inputs()[0];
    if (layer.is_null()) fail("This page has no text layer to merge with. Add PdfToDocument.");
    std::string failures;
    note_failure(layer, failures);
    std::vector<Box> ocr;
    List pictures;
    for (const std::size_t row : rows) {
      const Value& reading = calls[row].inputs()[1];
      const Value placement = calls[row].optional_input("placementCol");
      note_failure(reading, failures);
      if (reading.is_null()) continue;
      const auto& boxes = reading.get<Document>().bboxes;
      if (placement.is_null()) {
        if (boxes.empty()) continue;
        fail("A picture's text has no placement in \"{}\". Add PdfEmbeddedImages.", placementCol);
      }
      place_on_page(joinFragments ? join_fragments(boxes) : boxes, placement.get<ImagePlacement>(),
                    ocr);
      if (collect) pictures.emplace_back(Row{{"placement", placement}, {"text", reading["text"]}});
    }

    using Winner = MergeRules::Winner;
    const Winner winner = strategy == "union"      ? Winner::both
                          : strategy == "ocr-wins" ? Winner::ocr
                                                   : Winner::layer;
    const char* type = ocr.empty() ? "pdf" : "pdf+ocr";
    Document document = in_lines(merge_readings(layer.get<Document>().bboxes, std::move(ocr),
                                                {winner, coverageThreshold, matchText}));
    document.type = type;
    document.exception = failures;
    return {document, {{"collectCol", pictures}}, rows[0]};
  }

  Document in_lines(std::vector<Box> boxes) const {
    if (keepFormatting) return formatted_document(std::move(boxes), lineTolerance);
    Document document;
    for (const Line& line : find_lines(boxes, lineTolerance)) {
      for (char separator = '\n'; const Placed& word : line) {
        if (!document.bboxes.empty()) document.text += separator;
        separator = ' ';
        document.text += boxes[word.index].text;
        document.bboxes.push_back(boxes[word.index]);
      }
    }
    return document;
  }
};

const Registration<PdfMergeImageText> registration;

}  // namespace
}  // namespace octavo
