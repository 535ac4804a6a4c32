/// Small stages that stand in for real ones in tests of the runner.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "octavo/describe.hpp"
#include "octavo/pipeline.hpp"

namespace octavo::test {

/// Splits `content` at commas, a page each. "!" cannot be opened, and a page "?" cannot be read.
/// Each page has one box, an inch square and an inch from the corner.
struct Split {
  int resolution = 100;

  static auto describe() {
    return Describe<Split>("Split", Group::read, "Split text into pages.")
        .reads<Bytes>("content")
        .writes<Document>("text")
        .frame(Frame::page)
        .keeps_input(false, false)
        .param("resolution", &Split::resolution, "Dots per inch.", {.min = 1, .max = 2400});
  }

  Pages pages(const Call& call) const {
    std::vector<std::string> texts(1);
    for (const char letter : call.input<Bytes>().view()) {
      letter == ',' ? void(texts.emplace_back()) : void(texts.back() += letter);
    }
    if (texts[0] == "!") throw Error("Cannot open it.");
    return {static_cast<int>(texts.size()), [texts, dpi = resolution](int page, const Call&) {
              if (texts[page] == "?") throw Error("Cannot read it.");
              const Box box{texts[page], 1, dpi, dpi, dpi, dpi};
              return Outputs{{.value = Document{.text = texts[page], .bboxes = {box}}}};
            }};
  }
};

/// Joins the texts of a file's pages with "+".
struct Join {
  static auto describe() {
    return Describe<Join>("Join", Group::write, "Join pages.")
        .reads<Document>("text")
        .writes<Document>("text")
        .scope(Scope::file);
  }

  static Outputs gather(std::span<const Call> calls) {
    Document joined;
    for (const Call& call : calls) {
      joined.text += (joined.text.empty() ? "" : "+") + call.input<Document>().text;
    }
    return {{.value = joined}};
  }
};

/// A stage made at run time, as front ends make their users' stages. It reads Documents.
inline Stage custom(std::function<Value(const Call&)> apply, const Row& options = {},
                    Frame frame = Frame::inherited) {
  StageSpec spec{.name = "Custom",
                 .inputs = {{"text", {Kind::document, Kind::ner}}},
                 .more_inputs = true,
                 .output_column = "out",
                 .output = Kind::document,
                 .frame = frame};
  spec.bind = [apply = std::move(apply)](const Row&) {
    return Behaviour{
        .apply = [apply](const Call& call) { return Outputs{{.value = apply(call)}}; }};
  };
  return {completed(std::move(spec)), options, Dialect::python};
}

/// Writes its last input.
inline Stage copy(const Row& options = {}, Frame frame = Frame::inherited) {
  return custom([](const Call& call) { return call.inputs().back(); }, options, frame);
}

/// A row for each content, with the paths "0", "1" and so on.
inline std::vector<Row> files(const std::vector<std::string>& contents) {
  std::vector<Row> rows;
  rows.reserve(contents.size());
  for (const std::string& content : contents) {
    rows.push_back({{"path", std::to_string(rows.size())}, {"content", Bytes(content)}});
  }
  return rows;
}

/// Each row's Document as its text, or as its exception.
inline std::vector<std::string> texts(const std::vector<Row>& rows, const char* column = "text") {
  std::vector<std::string> found;
  for (const Row& row : rows) {
    const auto* document = row[column].get_if<Document>();
    found.push_back(document == nullptr ? "-" : document->exception + document->text);
  }
  return found;
}

inline std::vector<std::string> names(const Row& row) {
  std::vector<std::string> found;
  for (const auto& [name, value] : row) found.push_back(name);
  return found;
}

}  // namespace octavo::test
