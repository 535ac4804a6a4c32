#include <gmock/gmock.h>

#include "nn/safetensors.hpp"
#include "octavo/error.hpp"
#include "support/tiny_models.hpp"

namespace octavo::test {
namespace {

using testing::ElementsAre;

TEST(Safetensors, WidensHalves) {
  const std::vector<std::uint16_t> halves{0, 0x3C00, 0xC100, 0x0001, 0x7BFF};
  std::string file = safetensors_file({{"w", Tensor::of(Element::float16, {5}, halves)}});
  std::vector<float> values(4);
  Safetensors(Bytes(file)).read("w", 1, values);
  EXPECT_THAT(values, ElementsAre(1, -2.5, 0x1p-24, 65504));

  file.replace(file.find("F16"), 3, "BF16");
  ++file[0];
  Safetensors(Bytes(file)).read("w", 0, values);
  EXPECT_THAT(values, ElementsAre(0, 0x1p-7, -8, 0x1p-133));
}

TEST(Safetensors, RefusesEveryTruncationAndAReadPastTheEnd) {
  const std::string file =
      safetensors_file({{"w", Tensor::of(Element::float32, {2}, std::vector<float>(2))}});
  for (std::size_t size = 0; size < file.size(); ++size) {
    EXPECT_THROW(Safetensors(Bytes(file.substr(0, size))), Error) << size;
  }
  std::vector<float> values(2);
  EXPECT_THROW(Safetensors(Bytes(file)).read("w", 1, values), Error);
}

}  // namespace
}  // namespace octavo::test
