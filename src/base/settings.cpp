#include "base/settings.hpp"

#include "base/fail.hpp"
#include "octavo/json.hpp"

namespace octavo {

Value read_settings(const Bytes& file) {
  const Bytes content = file.load();
  try {
    Value settings = parse_json(content.view());
    if (settings.kind() != Kind::record) fail("It does not hold a JSON object.");
    return settings;
  } catch (const Error& error) {
    fail("Cannot read {}. {}", file.file().empty() ? "a model's file" : file.file(), error.what());
  }
}

}  // namespace octavo
