/// DSPy writes the prompt and reads the reply. The core's client carries them, so that keys,
/// retries and limits are as in the other stages, and DSPy neither caches pages nor connects.
#include <nanobind/stl/string.h>

#include <exception>
#include <optional>
#include <string>

#include "base/stopwatch.hpp"
#include "callback.hpp"
#include "llm/json_schema.hpp"
#include "octavo/json.hpp"
#include "stages/language_model.hpp"
#include "text/box_ranges.hpp"

namespace octavo::python {
namespace {

struct DSPyExtractor : LanguageModel {
  std::string schema;

  DSPyExtractor() {
    model = "llama3-8b-8192";
    prompt = "Extract the data from the document. Use only what it states.";
  }

  static auto describe() {
    return Describe<DSPyExtractor>("DSPyExtractor", Group::extract,
                                   "Turn a text into JSON with DSPy's chain of thought.")
        .reads<Document>("text")
        .writes<ExtractorOutput>("data")
        .keeps_input(true, true)
        .param("schema", &DSPyExtractor::schema,
               "The JSON Schema, or Pydantic class, that each reply must fit.",
               {.required = true, .json = true})
        .params_of<LanguageModel>();
  }

  void prepare() {
    check_address();
    try {
      checker_.emplace(schema);
    } catch (const Error& error) {
      fail("Cannot use `schema`. {}", error.what());
    }
  }

  ExtractorOutput apply(const Call& call) const {
    const Stopwatch watch;
    const std::string& text = call.input<Document>().text;
    if (trimmed(text).empty()) fail("The text is empty. A scan needs OCR first.");
    const Value data = extract(call, text);
    const std::string fault = checker_.value().fault_in(data);  // NOLINT(*-optional-access)
    if (!fault.empty()) fail("The reply does not fit the schema: {}.", fault);
    return {.data = to_json(data, 4), .type = "DSPyExtractor", .processing_time = watch.seconds()};
  }

 private:
  Value extract(const Call& call, const std::string& text) const {
    std::exception_ptr failure;  // DSPy would wrap it, and a cancelled run would go on.
    const auto ask = [&](const std::string& system, const std::string& user) {
      const nb::gil_scoped_release released;
      LanguageModel asker = static_cast<const LanguageModel&>(*this);
      asker.systemPrompt += (systemPrompt.empty() ? "" : "\n\n") + system;
      try {
        return asker.chat(call).ask({user});
      } catch (...) {
        failure = std::current_exception();
        throw;
      }
    };
    try {
      return with_gil([&] {
        const nb::object dspy = nb::module_::import_("octavo._extras").attr("extra")("dspy");
        return from_python(dspy.attr("extract")(nb::cpp_function(ask), prompt, schema, text));
      });
    } catch (const Error&) {
      if (failure) std::rethrow_exception(failure);
      throw;
    }
  }

  std::optional<JsonSchema> checker_;
};

const Registration<DSPyExtractor> registration;

}  // namespace
}  // namespace octavo::python
