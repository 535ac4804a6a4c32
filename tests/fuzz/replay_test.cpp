#include <gmock/gmock.h>

#include <filesystem>

#include "fuzz/target.hpp"
#include "octavo/error.hpp"
#include "support/files.hpp"

namespace octavo::fuzz {
namespace {

/// An input whose name starts with "refused" must throw Error, and any other must not.
TEST(FuzzInputs, AreTakenOrRefused) {
  ASSERT_FALSE(targets().empty());
  for (const auto& [name, target] : targets()) {
    for (const std::filesystem::path& file :
         std::filesystem::directory_iterator(test::source_path("tests/fuzz/inputs/" + name))) {
      const Bytes input = Bytes::from_file(file).load();
      if (file.filename().string().starts_with("refused")) {
        EXPECT_THROW(target(input.view()), Error) << file;
      } else {
        EXPECT_NO_THROW(target(input.view())) << file;
      }
    }
  }
}

}  // namespace
}  // namespace octavo::fuzz
