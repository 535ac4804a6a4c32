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

std::int64_t whole_number(const Value& value, double least, double most) {
  const double number = value.number();
  if (number >= least && number <= most) return static_cast<std::int64_t>(number);
  fail("A model's file has {} where a number from {} to {} belongs.", number, least, most);
}

}  // namespace octavo
