#include "base/fail.hpp"
#include "base/yaml.hpp"
#include "ocr/line_model.hpp"

namespace octavo {

std::vector<std::string> read_dictionary(std::string_view yaml) {
  const Value listed =
      parse_yaml(yaml, "the recogniser's inference.yml")["PostProcess"]["character_dict"];
  if (listed.kind() != Kind::list) fail("The recogniser's inference.yml has no character_dict.");
  std::vector<std::string> entries;
  for (const Value& entry : listed.get<List>()) entries.push_back(entry.get<std::string>());
  return entries;
}

}  // namespace octavo
