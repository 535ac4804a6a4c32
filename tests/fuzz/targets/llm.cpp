/// A JSON Schema, then a value to check, then a server's body, status and Retry-After header.
#include <cstdlib>

#include "fuzz/target.hpp"
#include "llm/json_schema.hpp"
#include "llm/reply.hpp"
#include "octavo/json.hpp"

namespace octavo::fuzz {
namespace {

void run(std::string_view input) {
  const auto texts = parts(input, 5);
  const auto status = static_cast<int>(std::strtol(std::string(texts[3]).c_str(), nullptr, 10));
  const Reply reply = read_reply({.status = status,
                                  .headers = {{"retry-after", std::string(texts[4])}},
                                  .body = std::string(texts[2])});
  check(reply.retry_after.value_or(0) >= 0, "A wait is a number of seconds.");
  const JsonSchema schema(texts[0]);
  int depth = 0;
  for (Value shape = schema.shape(); shape.kind() == Kind::list; shape = shape["0"]) ++depth;
  check(depth < 64, "Arrow can read a column of this shape.");
  schema.fault_in(parse_json(texts[1]));
}

const Registration registration("llm", run);

}  // namespace
}  // namespace octavo::fuzz
