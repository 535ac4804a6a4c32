#include "base/yaml.hpp"

#include <gmock/gmock.h>

#include "octavo/error.hpp"
#include "octavo/json.hpp"

namespace octavo {
namespace {

TEST(Yaml, AliasesCannotNestWithoutEnd) {
  std::string yaml = "- &a x\n- &a [*a]\n";
  EXPECT_EQ(to_json(parse_yaml(yaml, "a file")), R"(["x",["x"]])");
  for (int i = 0; i < 1000; ++i) yaml += "- &a [*a]\n";
  EXPECT_THROW(parse_yaml(yaml, "a file"), Error);
}

}  // namespace
}  // namespace octavo
