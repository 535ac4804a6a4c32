#include "support/tiny_models.hpp"

#include <fstream>

#include "nn/graph_writer.hpp"
#include "octavo/json.hpp"

namespace octavo::test {
namespace {

enum Id : std::uint8_t { kUnknown, kCls, kSep, kAnn, kLee, kZu, kRich, kLabelMarker, kWords = 9 };

void write(const std::filesystem::path& file, const std::string& content) {
  std::ofstream(file, std::ios::binary) << content;
}

void write_tokenizer(const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  write(folder / "vocab.txt", "[UNK]\n[CLS]\n[SEP]\nAnn\nLee\nZü\n##rich\n");
  write(folder / "added_tokens.json", R"({"<<ENT>>": 7, "<<SEP>>": 8})");
  write(folder / "tokenizer_config.json", R"({"do_lower_case": false})");
}

Tensor filled(const std::vector<std::int64_t>& shape, float value) {
  Tensor tensor = Tensor::allocate(Element::float32, shape);
  for (float& each : tensor.values<float>()) each = value;
  return tensor;
}

}  // namespace

std::string safetensors_file(const std::map<std::string, Tensor>& tensors) {
  Row header;
  std::string data;
  for (const auto& [name, tensor] : tensors) {
    header.set(name, Row{{"dtype", tensor.element == Element::float16 ? "F16" : "F32"},
                         {"shape", tensor.shape},
                         {"data_offsets", List{data.size(), data.size() + tensor.bytes()}}});
    data.append(static_cast<const char*>(tensor.data.get()), tensor.bytes());
  }
  const std::string json = to_json(header);
  const std::uint64_t length = json.size();
  return std::string(reinterpret_cast<const char*>(&length), sizeof length) + json + data;
}

std::string write_tiny_tagger(const std::filesystem::path& folder) {
  constexpr std::int64_t kWidth = 8;
  write_tokenizer(folder);
  write(folder / "config.json", R"({
    "model_type": "bert", "vocab_size": 9, "max_position_embeddings": 32, "hidden_size": 8,
    "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2,
    "id2label": {"0": "O", "1": "B-PER", "2": "I-PER", "3": "B-LOC"}})");
  // A word's embedding points at its tag, and the layer leaves it be.
  const Tensor words = filled({kWords, kWidth}, 0);
  std::map<int, int> tags{{kAnn, 1}, {kLee, 2}, {kZu, 3}};
  for (int id = 0; id < kWords; ++id) words.values<float>()[id * kWidth + tags[id]] = 1;
  const Tensor classifier = filled({4, kWidth}, 0);
  for (int tag = 0; tag < 4; ++tag)
    classifier.values<float>()[tag * kWidth + tag] = tag == 3 ? 1 : 2;
  std::map<std::string, Tensor> weights{
      {"bert.embeddings.word_embeddings.weight", words},
      {"bert.embeddings.position_embeddings.weight", filled({32, kWidth}, 0)},
      {"classifier.weight", classifier},
      {"classifier.bias", filled({4}, 0)},
  };
  const std::string layer = "bert.encoder.layer.0.";
  for (const char* part : {"attention.self.query", "attention.self.key", "attention.self.value",
                           "attention.output.dense", "intermediate.dense", "output.dense"}) {
    weights[layer + part + ".weight"] = filled({kWidth, kWidth}, 0);
    weights[layer + part + ".bias"] = filled({kWidth}, 0);
  }
  for (const std::string& part :
       {std::string("bert.embeddings"), layer + "attention.output", layer + "output"}) {
    weights[part + ".LayerNorm.weight"] = filled({kWidth}, 1);
    weights[part + ".LayerNorm.bias"] = filled({kWidth}, 0);
  }
  write(folder / "model.safetensors", safetensors_file(weights));
  return folder;
}

std::string write_tiny_gliner(const std::filesystem::path& folder, bool token_level) {
  constexpr std::int64_t kMostLabels = 24;
  constexpr std::int64_t kSpanWords = 3;
  using Name = GraphWriter::Name;
  write_tokenizer(folder);
  write(folder / "gliner_config.json",
        to_json(Row{{"max_width", kSpanWords},
                    {"span_mode", token_level ? "token_level" : "markerV0"}}));

  GraphWriter graph;
  const auto number = [&](std::int64_t value) { return graph.integers({value}); };
  const Name ids = graph.input("input_ids", Element::int64, {1, -1});
  const auto ids_where = [&](const Name& mask) {
    return graph.node("Compress", {ids, graph.node("Reshape", {mask, number(-1)})}, {{"axis", 1}});
  };
  const Name numbers = graph.input("words_mask", Element::int64, {1, -1});
  const Name words = ids_where(graph.node("Greater", {numbers, number(0)}));
  const Name markers = ids_where(graph.node("Equal", {ids, number(kLabelMarker)}));
  const Name labels = graph.node("Shape", {markers}, {{"start", 1}});
  // [1, words, labels]: how well each word starts a mention, ends one, or lies inside one.
  const auto role = [&](float ann, float lee) {
    const Tensor table = filled({kWords, kMostLabels}, -9);
    table.values<float>()[kAnn * kMostLabels] = ann;
    table.values<float>()[kLee * kMostLabels] = lee;
    table.values<float>()[kZu * kMostLabels + 1] = 1;
    const Name known = graph.node("Slice", {graph.constant(table), number(0), labels, number(1)});
    return graph.node("Gather", {known, words});
  };
  const Name starts = role(4, -9);
  const Name ends = role(2, 3);
  if (token_level) {
    const auto column = [&](const Name& x) { return graph.node("Unsqueeze", {x, number(3)}); };
    graph.output(
        graph.node("Concat", {column(starts), column(ends), column(role(4, 4))}, {{"axis", 3}}),
        Element::float32);
  } else {
    const Name spans = graph.input("span_idx", Element::int64, {1, -1, 2});
    const auto at = [&](const Name& scores, int side) {
      const Name places = graph.node("Gather", {spans, number(side)}, {{"axis", 2}});
      const Name grid = graph.node("Reshape", {places, graph.integers({-1, kSpanWords})});
      return graph.node("Gather", {scores, grid}, {{"axis", 1}});
    };
    graph.output(graph.node("Min", {at(starts, 0), at(ends, 1)}), Element::float32);
  }
  write(folder / "model.onnx", std::move(graph).finish().onnx);
  return folder;
}

}  // namespace octavo::test
