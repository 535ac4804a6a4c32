#include <gmock/gmock.h>

#include "octavo/json.hpp"
#include "pipeline/stages.hpp"

namespace octavo::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

struct Tuned {
  int size = 12;
  double padding = 5;
  std::string mode = "fast";
  std::vector<std::string> lang{"eng"};
  std::optional<std::string> key;

  static auto describe() {
    return Describe<Tuned>("Tuned", Group::transform, "Have one parameter of each sort.")
        .alias("Tweaked")
        .reads<Document>("text")
        .writes<Document>("out")
        .param("size", &Tuned::size, "Size.", {.min = 1, .max = 99, .typescript = 24})
        .param("padding", &Tuned::padding, "Percent.", {.max = 100, .typescript_unit = 100})
        .param("mode", &Tuned::mode, "Mode.", {.choices = {"fast", "exact"}})
        .param("lang", &Tuned::lang, "Languages.")
        .param("key", &Tuned::key, "Key.", {.secret = true});
  }
  static Value apply(const Call& call) { return call.inputs()[0]; }
};

const Registration<Tuned> registration;

std::string fault(const std::string& json) {
  try {
    Pipeline::from_json(json);
    return "";
  } catch (const ConfigError& error) {
    return error.what();
  }
}

std::string option_fault(const std::string& options) {
  return fault(R"([{"type": "Tweaked", "options": {)" + options + "}}]");
}

TEST(Options, AreCheckedWithTheNearestName) {
  EXPECT_EQ(option_fault(R"("szie": 1)"), R"(Tuned has no parameter "szie". Did you mean "size"?)");
  EXPECT_EQ(option_fault(R"("size": 100)"), "Tuned.size must be at most 99, not 100.");
  EXPECT_EQ(option_fault(R"("size": 1.5)"), "Tuned.size must be a whole number, not 1.5.");
  EXPECT_EQ(option_fault(R"("size": "1")"), R"(Tuned.size must be a number, not "1".)");
  EXPECT_EQ(option_fault(R"("padding": 2)"), "Tuned.padding must be at most 1, not 2.");
  EXPECT_EQ(option_fault(R"("mode": "exat")"),
            R"(Tuned.mode cannot be "exat". Did you mean "exact"?)");
  EXPECT_EQ(option_fault(R"("outputCol": "")"), "Tuned.outputCol needs a value.");
  EXPECT_EQ(option_fault(R"("size": 3.0, "lang": "deu", "numPartitions": 4)"), "");
}

TEST(Options, DescriptorsAreChecked) {
  EXPECT_THAT(
      fault(R"([{"type": "EasyOcr"}])"),
      HasSubstr(R"(only in Python, with the extra "easyocr". Here, use PaddleTextRecognizer.)"));
  EXPECT_THAT(fault(R"([{"type": "Tunde"}])"), HasSubstr(R"(Did you mean "Tuned"?)"));
  EXPECT_THAT(fault(R"([{"type": "Tuned", "size": 1}])"), HasSubstr("Parameters go in `options`"));
  EXPECT_THAT(fault(R"([{"type": "Tuned", "enabled": "no"}])"), HasSubstr("must be a boolean"));
  EXPECT_THAT(fault(R"([{"type": "Tuned", "enabled": false, "when": {}}])"),
              HasSubstr("malformed `when`"));
  EXPECT_THAT(fault(R"({"type": "Tuned"})"), HasSubstr("A pipeline is a list"));
  EXPECT_THAT(fault(R"({"version": 2, "stages": []})"), HasSubstr("version 2"));
  EXPECT_THAT(fault("[{]"), HasSubstr("line 1, column 3"));
  EXPECT_EQ(
      fault(
          R"({"version": 1, "stages": [{"id": "a", "type": "Tuned", "options": {}}], "presets": []})"),
      "");
}

TEST(Options, EachDialectHasItsDefaultsAndUnits) {
  EXPECT_EQ(Stage("Tuned", {}, Dialect::python).options()["size"].number(), 12);
  EXPECT_EQ(Stage("Tuned", {}, Dialect::typescript).options()["size"].number(), 24);
  EXPECT_EQ(Stage("Tuned", {}, Dialect::typescript).options()["padding"].number(), 5);
  EXPECT_EQ(Stage("Tuned", {{"padding", 0.25}}, Dialect::typescript).options()["padding"].number(),
            25);
}

TEST(Options, ASavedPipelineMeansTheSameAndHoldsNoSecret) {
  const Pipeline original{
      Stage("Tuned", {{"padding", 25}, {"key", "hunter2"}}),
      Stage("Tuned", {{"outputCol", "other"}}).with({.id = "b", .barrier = true})};
  const std::string saved = to_json(original.descriptors());
  EXPECT_THAT(saved, Not(HasSubstr("hunter2")));
  const Pipeline loaded = Pipeline::from_json(saved);
  EXPECT_EQ(to_json(loaded.descriptors()), saved);
  EXPECT_EQ(loaded.stages()[0].options()["size"].number(), 12);
  EXPECT_EQ(loaded.stages()[0].options()["padding"].number(), 25);
  EXPECT_THAT(names(loaded.transform({Row{{"text", "a"}}})[0]), ElementsAre("out", "other"));
}

TEST(Options, WithChangesStagesByIdOrName) {
  const Pipeline pipeline{Stage("Tuned", {}), Stage("Tuned", {})};
  const auto sizes = [](const Pipeline& p) {
    return std::vector{p.stages()[0].options()["size"].number(),
                       p.stages()[1].options()["size"].number()};
  };
  EXPECT_THAT(sizes(pipeline.with("Tweaked", "size", 3)), ElementsAre(3, 3));
  EXPECT_THAT(sizes(pipeline.with("Tuned#1", "size", 3)), ElementsAre(12, 3));
  EXPECT_THROW(pipeline.with("Other", "size", 3), ConfigError);
}

TEST(Options, InputColNamesTheFirstOfSeveral) {
  EXPECT_EQ(to_json(copy({{"inputCol", "a"}}).options()["inputCols"]), R"(["a"])");
  EXPECT_EQ(
      to_json(copy({{"inputCols", List{"a", "b"}}}).with("inputCol", "c").options()["inputCols"]),
      R"(["c","b"])");
  EXPECT_THROW(copy({{"inputCol", "a"}, {"inputCols", List{"b"}}}), ConfigError);
}

TEST(Options, EveryBuiltInReadsFiles) {
  for (const std::string& name : Pipeline::built_in_names()) {
    EXPECT_NO_THROW(
        Pipeline::built_in(name).output_columns({{"path", Kind::string}, {"content", Kind::bytes}}))
        << name;
  }
}

}  // namespace
}  // namespace octavo::test
