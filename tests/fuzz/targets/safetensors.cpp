/// A config.json, then the header of a .safetensors file, then some of its data. If the header is
/// empty, the data is the whole file.
#include "nn/safetensors.hpp"

#include "base/settings.hpp"
#include "fuzz/target.hpp"
#include "nn/encoder_graph.hpp"
#include "nn/transformer/transformer.hpp"

namespace octavo::fuzz {
namespace {

std::string file_of(std::string_view header, std::string_view data) {
  if (header.empty()) return std::string(data);
  const std::uint64_t length = header.size();
  std::string file(reinterpret_cast<const char*>(&length), sizeof length);
  file.append(header).append(data);
  for (int i = 0; i < 512; ++i) file += static_cast<char>(i % 61);
  return file;
}

void run(std::string_view input) {
  const auto texts = parts(input, 3);
  const Safetensors weights(Bytes(file_of(texts[1], texts[2])));
  const Value config = read_settings(Bytes(std::string(texts[0])));
  const Architecture architecture = Architecture::of_bert(config);
  const Transformer transformer(architecture, weights, {.quick = true});
  write_encoder(architecture, weights);
  if (architecture.token_limit() < 1) return;
  const std::vector<std::int64_t> ids(architecture.token_limit(), architecture.vocabulary - 1);
  const Matrix states = transformer.run(ids, std::vector{0});
  Classifier(weights, architecture.width)(states);
}

const Registration registration("safetensors", run);

}  // namespace
}  // namespace octavo::fuzz
