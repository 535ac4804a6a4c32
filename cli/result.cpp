#include "result.hpp"

#include "base/fail.hpp"
#include "imaging/codecs.hpp"
#include "octavo/json.hpp"
#include "pipeline/values.hpp"
#include "terminal.hpp"

namespace octavo::cli {
namespace {

std::string entity_lines(const NerOutput& ner) {
  std::string lines;
  for (const Entity& entity : ner.entities) {
    std::string word;  // On one line, and without the spaces of a layout.
    for (const char letter : entity.word) {
      const bool blank = letter == ' ' || letter == '\n' || letter == '\r';
      if (!blank || !word.ends_with(' ')) word += blank ? ' ' : letter;
    }
    lines += fmt::format("{}\t{:.2f}\t{}\n", entity.entity_group, entity.score, word);
  }
  return lines;
}

/// Redact's report: a line for each box, and a warning.
std::string report_lines(const Value& report) {
  std::string lines;
  for (const Value& one : report["redactions"].get<List>()) {
    const Box box = one["box"].get<Box>();
    lines += fmt::format("page {}\t{}\t{}x{} at {},{}\n", one["page"].number() + 1,
                         one["label"].get<std::string>(), box.width, box.height, box.x, box.y);
  }
  if (lines.empty()) lines = "Nothing was found to black out.\n";
  for (const Value& page : report["unreadPages"].get<List>()) {
    lines += fmt::format("page {} has ink that was not read, such as handwriting. Look at it.\n",
                         page.number() + 1);
  }
  return printable(lines);
}

/// Extracted data, or else the Document and the entities written last. A row with neither shows its
/// JSON.
std::string plain_text(const Row& row, const std::vector<std::string>& written_columns) {
  const Document* document = nullptr;
  const NerOutput* ner = nullptr;
  std::string extracts;
  for (const std::string& column : written_columns) {
    const Value& value = row[column];
    if (value.kind() == Kind::record && value["redactions"].kind() == Kind::list)
      return report_lines(value);
    if (value.kind() == Kind::pdf && !value.exception().empty()) return "";
    if (const auto* data = value.get_if<ExtractorOutput>()) extracts += data->data + "\n";
    if (const auto* data = value.get_if<VisualExtractorOutput>())
      extracts += data->json_data + "\n";
    if (value.kind() == Kind::document) document = &value.get<Document>();
    if (value.kind() == Kind::ner) ner = &value.get<NerOutput>();
  }
  if (!extracts.empty()) return printable(extracts);
  if (document == nullptr && ner == nullptr) return to_json(row) + "\n";
  std::string text = document != nullptr ? document->text : "";
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
  if (ner != nullptr && !ner->entities.empty())
    text += (text.empty() ? "" : "\n") + entity_lines(*ner);
  return printable(text);
}

const char* extension_of(FileFormat format) {
  switch (format) {
    case FileFormat::pdf:
      return ".pdf";
    case FileFormat::jpeg:
      return ".jpg";
    case FileFormat::png:
      return ".png";
    case FileFormat::tiff:
      return ".tiff";
    case FileFormat::webp:
      return ".webp";
    case FileFormat::bmp:
      return ".bmp";
    case FileFormat::gif:
      return ".gif";
    case FileFormat::unknown:
      break;
  }
  return ".bin";
}

}  // namespace

void Renderer::render(Row& row) const {
  std::string failure(row.failure());
  Row files;
  for (const std::string& column : artefact_columns) {
    try {
      const Value data = row[column].exception().empty() ? row[column]["data"] : Value();
      if (data.kind() == Kind::bytes) files.set(column, data.get<Bytes>().load());
    } catch (const Error& error) {
      failure = error.what();
    }
  }
  row = {{"path", row["path"].kind() == Kind::string ? row["path"] : "memory"},
         {"page", row["page"]},
         {"failure", failure},
         {"text", jsonl ? to_json(row) + "\n" : plain_text(row, written_columns)},
         {"files", files}};
}

Result Renderer::result(const Row& rendered) const {
  Result result{.path = rendered.get<std::string>("path"),
                .page = page_in(rendered, "page"),
                .failure = rendered.get<std::string>("failure"),
                .text = rendered.get<std::string>("text")};
  for (const auto& [column, file] : rendered.get<Row>("files")) {
    const auto& content = file.get<Bytes>();
    result.artefacts.push_back({column, extension_of(file_format(content)), content, whole_file});
  }
  return result;
}

}  // namespace octavo::cli
