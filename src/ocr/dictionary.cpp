#include <yaml.h>

#include <memory>

#include "base/fail.hpp"
#include "ocr/line_model.hpp"

namespace octavo {

std::vector<std::string> read_dictionary(std::string_view yaml) {
  yaml_parser_t parser;
  yaml_parser_initialize(&parser);
  const std::unique_ptr<yaml_parser_t, void (*)(yaml_parser_t*)> owner(&parser, yaml_parser_delete);
  yaml_parser_set_input_string(&parser, reinterpret_cast<const unsigned char*>(yaml.data()),
                               yaml.size());
  std::vector<std::string> entries;
  bool after_key = false;
  while (true) {
    yaml_event_t event;
    if (yaml_parser_parse(&parser, &event) == 0) {
      fail("Line {} of the recogniser's inference.yml is not YAML: {}.",
           parser.problem_mark.line + 1, parser.problem);
    }
    const std::unique_ptr<yaml_event_t, void (*)(yaml_event_t*)> held(&event, yaml_event_delete);
    if (event.type == YAML_STREAM_END_EVENT) {
      fail("The recogniser's inference.yml has no character_dict.");
    }
    if (event.type == YAML_SEQUENCE_END_EVENT && after_key) return entries;
    if (event.type != YAML_SCALAR_EVENT) continue;
    const std::string_view text(reinterpret_cast<const char*>(event.data.scalar.value),
                                event.data.scalar.length);
    if (after_key) entries.emplace_back(text);
    after_key = after_key || text == "character_dict";
  }
}

}  // namespace octavo
