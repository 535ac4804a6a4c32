/// EasyOcr, DocTROcr and SuryaOcr.
#include "base/fail.hpp"
#include "library.hpp"
#include "ocr/languages.hpp"
#include "stages/format.hpp"
#include "stages/recognize/bypass.hpp"
#include "text/box_ranges.hpp"

namespace octavo::python {
namespace {

struct Recognizer : Library, Format, Bypass {
  std::vector<std::string> lang{"en"};
  double scoreThreshold = 0;  // ScaleDP has 0.5, but does not apply it.

  template <class S>
  static auto declared(const char* name, const char* summary, const char* lang_help) {
    return Describe<S>(name, Group::recognize, summary)
        .template reads<Image>("image")
        .template writes<Document>("text")
        .param("lang", &Recognizer::lang, lang_help, {.required = true})
        .param("scoreThreshold", &Recognizer::scoreThreshold,
               "Drop text that is read with less confidence.", {.min = 0, .max = 1})
        .template params_of<Format>()
        .template params_of<Library>()
        .template params_of<Bypass>();
  }

  void prepare() { lang = iso_languages(lang); }

  Document read(const Call& call, std::string_view engine, const Row& model) const {
    if (auto known = known_text(call)) return *std::move(known);
    Document plain{.type = "text"};
    for (std::vector<Box>& line : find(call, engine, model)) {
      std::erase_if(line, [&](const Box& box) {
        return box.score < scoreThreshold || trimmed(box.text).empty();
      });
      if (line.empty()) continue;
      plain.text += (plain.bboxes.empty() ? "" : "\n") + plain_document(line).text;
      plain.bboxes.insert(plain.bboxes.end(), line.begin(), line.end());
    }
    return keepFormatting ? document(std::move(plain.bboxes), plain.type) : plain;
  }
};

struct EasyOcr : Recognizer {
  std::string model;

  static auto describe() {
    return declared<EasyOcr>("EasyOcr", "Read a page's phrases and their boxes with EasyOCR.",
                             R"(Languages, each as "fra", "fr" or "French", or EasyOCR's code.)")
        .param("model", &EasyOcr::model, "A folder of EasyOCR's .pth files; empty means its own.");
  }
  Document apply(const Call& call) const {
    return read(call, "easyocr.Reader", {{"languages", lang}, {"folder", model}});
  }
};

struct DocTROcr : Recognizer {
  std::string detectorWeights;
  std::string recognizerWeights;

  static auto describe() {
    return declared<DocTROcr>("DocTROcr", "Read a page's words and their boxes with docTR.",
                              "English or French, whose letters docTR's model knows.")
        .param("detectorWeights", &DocTROcr::detectorWeights,
               "A checkpoint file for fast_base; empty means the published one.")
        .param("recognizerWeights", &DocTROcr::recognizerWeights,
               "A checkpoint file for crnn_vgg16_bn; empty means the published one.");
  }

  void prepare() {  // NOLINT(bugprone-derived-method-shadowing-base-method)
    Recognizer::prepare();
    for (const std::string& language : lang) {
      if (language == "en" || language == "fr") continue;
      fail(R"(docTR's model knows only English and French letters. For "{}", use EasyOcr.)",
           language);
    }
  }

  Document apply(const Call& call) const {
    return read(call, "doctr.Reader",
                {{"detector", detectorWeights}, {"recognizer", recognizerWeights}});
  }
};

struct SuryaOcr : Recognizer {
  static auto describe() {
    return declared<SuryaOcr>("SuryaOcr", "Read a page's blocks and their boxes with Surya.",
                              "Any languages: Surya's one model reads all that it knows.");
  }
  Document apply(const Call& call) const { return read(call, "surya.Reader", {}); }
};

const Registration<EasyOcr> easyocr;
const Registration<DocTROcr> doctr;
const Registration<SuryaOcr> surya;

}  // namespace
}  // namespace octavo::python
