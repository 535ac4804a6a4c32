#include "support/tiny_detectors.hpp"

#include <fstream>
#include <protozero/pbf_writer.hpp>

#include "nn/graph_writer.hpp"

namespace octavo::test {
namespace {

using Name = GraphWriter::Name;
using Integers = std::vector<std::int64_t>;

Name floats(GraphWriter& graph, const std::vector<float>& values) {
  return graph.constant(Tensor::of(Element::float32, {std::ssize(values)}, values));
}

Name joined(GraphWriter& graph, std::initializer_list<Name> parts) {
  return graph.node("Concat", parts, {{"axis", 0}});
}

Name cast(GraphWriter& graph, const Name& value, Element element) {
  return graph.node("Cast", {value}, {{"to", static_cast<int>(element)}});
}

std::string finished(GraphWriter graph, const Metadata& metadata) {
  std::string file = std::move(graph).finish().onnx;
  for (const auto& [key, value] : metadata) {
    protozero::pbf_writer model(file);
    protozero::pbf_writer entry(model, 14);
    entry.add_string(1, key);
    entry.add_string(2, value);
  }
  return file;
}

/// What is dark in the first channel: its two corners as x and y, and 1 if there is any.
struct Ink {
  Name first;
  Name last;
  Name score;

  Ink(GraphWriter& graph, const Name& picture) {
    const Name channel = graph.node("Gather", {picture, graph.integers({0})}, {{"axis", 1}});
    const Name dark =
        cast(graph, graph.node("Less", {channel, graph.scalar(0.3F)}), Element::float32);
    const auto along = [&](const Integers& others) {
      return graph.node("ReduceMax", {dark}, {{"axes", others}, {"keepdims", 0}});
    };
    const auto corner = [&](int side) {
      const auto place = [&](const Name& line) {
        return graph.node("ArgMax", {line}, {{"select_last_index", side}});
      };
      const Name pixel = joined(graph, {place(along({0, 1, 2})), place(along({0, 1, 3}))});
      return graph.node(
          "Add", {cast(graph, pixel, Element::float32), graph.scalar(static_cast<float>(side))});
    };
    first = corner(0);
    last = corner(1);
    score = along({1, 2, 3});
  }
};

void write(const std::filesystem::path& file, const std::string& content) {
  std::filesystem::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << content;
}

}  // namespace

std::string fixed_answer(const Integers& input, const Tensor& output, const Metadata& metadata) {
  constexpr std::size_t kMostInline = 256;
  GraphWriter graph;
  graph.input("image", Element::float32, input);
  Name all = floats(graph, {0});
  for (auto rest = output.values<float>(); !rest.empty();) {
    const auto part = rest.first(std::min(rest.size(), kMostInline));
    all = joined(graph, {all, floats(graph, {part.begin(), part.end()})});
    rest = rest.subspan(part.size());
  }
  all = graph.node("Slice", {all, graph.integers({1}), graph.integers({INT32_MAX})});
  graph.output(graph.node("Reshape", {all, graph.integers(output.shape)}, {{"allowzero", 1}}),
               Element::float32);
  return finished(std::move(graph), metadata);
}

std::string write_tiny_yolo(const std::filesystem::path& folder, Element element) {
  constexpr std::int64_t kAnchors = 16 * 16 + 8 * 8 + 4 * 4;
  GraphWriter graph;
  const Ink ink(graph,
                cast(graph, graph.input("images", element, {1, 3, 128, 128}), Element::float32));
  const Name box = joined(graph, {graph.node("Mean", {ink.first, ink.last}),
                                  graph.node("Sub", {ink.last, ink.first}), ink.score});
  const Name column = graph.node("Reshape", {box, graph.integers({1, 5, 1})});
  const Name table = graph.node("Pad", {column, graph.integers({0, 0, 0, 0, 0, kAnchors - 1})});
  graph.output(cast(graph, table, element), element);
  write(folder / "model.onnx", finished(std::move(graph), {{"names", "{0: 'ink'}"}}));
  return folder;
}

std::string write_tiny_layout(const std::filesystem::path& folder) {
  GraphWriter graph;
  graph.input("im_shape", Element::float32, {-1, 2});
  const Ink ink(graph, graph.input("image", Element::float32, {-1, 3, 96, 128}));
  const Name down_across = graph.input("scale_factor", Element::float32, {-1, 2});
  const Name scale = graph.node(
      "Gather",
      {graph.node("Reshape", {down_across, graph.integers({2})}), graph.integers({1, 0})});
  const Name row =
      joined(graph, {floats(graph, {0}), ink.score, graph.node("Div", {ink.first, scale}),
                     graph.node("Div", {ink.last, scale})});
  graph.output(graph.node("Reshape", {row, graph.integers({1, 6})}), Element::float32);
  write(folder / "inference.onnx", finished(std::move(graph), {}));
  write(folder / "inference.yml", R"(arch: DETR
Preprocess:
- {type: Resize, interp: 2, keep_ratio: false, target_size: [96, 128]}
- {type: NormalizeImage, norm_type: none, mean: [0.0, 0.0, 0.0], std: [1.0, 1.0, 1.0]}
- {type: Permute}
label_list: [text, table]
)");
  return folder;
}

}  // namespace octavo::test
