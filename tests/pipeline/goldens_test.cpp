/// The registry against what ScaleDP declares. docs/porting.md lists the divergences named here.
#include <gmock/gmock.h>

#include <map>
#include <set>

#include "octavo/json.hpp"
#include "octavo/stage.hpp"
#include "support/files.hpp"

namespace octavo::test {
namespace {

/// A schema's name as Spark's `simpleString`.
std::string spark_type(const std::string& name) {
  if (name.starts_with("array<"))
    return "array<" + spark_type(name.substr(6, name.size() - 7)) + ">";
  const Value fields = describe_schemas()[name];
  if (fields.is_null()) return name;
  std::string inside;
  for (const auto& [field, type] : fields.get<Row>()) {
    inside += (inside.empty() ? "" : ",") + field + ":" + spark_type(type.get<std::string>());
  }
  return "struct<" + inside + ">";
}

TEST(Goldens, SchemasAreScaleDps) {
  const Value golden = read_json("tests/goldens/schemas.json");
  for (const std::string name : {"Box", "Image", "Document", "DetectorOutput", "NerOutput",
                                 "PdfDocument", "EmbeddingsOutput", "ExtractorOutput"}) {
    EXPECT_EQ(spark_type(name), golden[name]["simple"].get<std::string>());
  }
  EXPECT_EQ("struct<value:" + spark_type("Entity") + ">",
            golden["Entity"]["simple"].get<std::string>());
}

TEST(Goldens, DefaultsAreScaleDps) {
  const std::set<std::string> spark_tuning{"partitionMap", "numPartitions", "batchSize"};
  const std::set<std::string> expected_divergences{"DBNetOnnxDetector.scoreThreshold",
                                                   "Ner.model",
                                                   "TesseractOcr.lang",
                                                   "TesseractOcr.tessDataPath",
                                                   "TesseractRecognizer.lang",
                                                   "TesseractRecognizer.onlyRotated",
                                                   "TesseractRecognizer.oriModel",
                                                   "TesseractRecognizer.tessDataPath"};
  const Value stages = read_json("tests/goldens/defaults.json")["stages"];
  std::set<std::string> divergences;
  for (const SpecPtr& spec : registered_stages()) {
    for (const auto& [name, golden] : stages.get<Row>()) {
      if (!spec->is_called(name)) continue;
      const Value defaults = golden["defaults"];
      for (const auto& [parameter, theirs] : defaults.get<Row>()) {
        const Param* param = spec->param(parameter);
        if (param == nullptr && spark_tuning.contains(parameter)) continue;
        ASSERT_NE(param, nullptr) << name << " lacks " << parameter;
        const Value ours = parameter == "keepInputData" ? spec->python_keeps_input : param->python;
        const bool numbers = param->type == ParamType::number && !ours.is_null();
        if (numbers ? ours.number() != theirs.number() : to_json(ours) != to_json(theirs)) {
          divergences.insert(name + "." += parameter);
        }
      }
    }
  }
  EXPECT_EQ(divergences, expected_divergences);
}

}  // namespace
}  // namespace octavo::test
