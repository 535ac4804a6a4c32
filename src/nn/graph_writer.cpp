#include "nn/graph_writer.hpp"

#include <protozero/pbf_writer.hpp>
#include <utility>

namespace octavo {
namespace {

using protozero::pbf_writer;

// Field numbers in onnx.proto.
enum Model : std::uint8_t { kIrVersion = 1, kGraph = 7, kOpsetImport = 8 };
enum Graph : std::uint8_t {
  kNode = 1,
  kGraphName = 2,
  kInitializer = 5,
  kInput = 11,
  kOutput = 12
};
enum Node : std::uint8_t { kTakes = 1, kGives = 2, kOpType = 4, kAttribute = 5, kDomain = 7 };
enum Attribute : std::uint8_t { kKey = 1, kFloat = 2, kInt = 3, kInts = 8, kAttributeType = 20 };
enum TensorField : std::uint8_t {
  kDims = 1,
  kDataType = 2,
  kTensorName = 8,
  kRawData = 9,
  kExternalData = 13,
  kDataLocation = 14,
};

constexpr std::string_view kContrib = "com.microsoft";
/// ONNX Runtime's shape inference reads small constants, and can only if the graph holds them.
constexpr std::size_t kLargestInline = 1024;

void write_attribute(pbf_writer& node, const GraphWriter::Attribute& attribute) {
  enum Type : std::uint8_t { kOneFloat = 1, kOneInt = 2, kManyInts = 7 };
  pbf_writer out(node, kAttribute);
  out.add_string(kKey, attribute.name);
  if (const auto* integer = std::get_if<std::int64_t>(&attribute.value)) {
    out.add_int64(kInt, *integer);
    out.add_enum(kAttributeType, kOneInt);
  } else if (const auto* number = std::get_if<float>(&attribute.value)) {
    out.add_float(kFloat, *number);
    out.add_enum(kAttributeType, kOneFloat);
  } else {
    for (const std::int64_t item : std::get<2>(attribute.value)) out.add_int64(kInts, item);
    out.add_enum(kAttributeType, kManyInts);
  }
}

/// A ValueInfoProto: the name (1) and a type (2) that is a tensor (1) of elements (1) in a shape
/// (2), whose dimensions (1) are each a number (1) or a name (2).
void declare(std::string& graph, Graph role, const std::string& name, Element element,
             const std::vector<std::int64_t>& sizes) {
  pbf_writer out(graph);
  pbf_writer info(out, role);
  info.add_string(1, name);
  pbf_writer type(info, 2);
  pbf_writer tensor(type, 1);
  tensor.add_enum(1, static_cast<int>(element));
  pbf_writer shape(tensor, 2);  // Left out if it stays empty.
  for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
    pbf_writer dimension(shape, 1);
    if (sizes[axis] < 0) {
      dimension.add_string(2, name + std::to_string(axis));
    } else {
      dimension.add_int64(1, sizes[axis]);
    }
  }
}

}  // namespace

GraphWriter::Name GraphWriter::input(const Name& name, Element element,
                                     const std::vector<std::int64_t>& shape) {
  declare(graph_, kInput, name, element, shape);
  return name;
}

void GraphWriter::output(const Name& name, Element element) {
  declare(graph_, kOutput, name, element, {});
}

GraphWriter::Name GraphWriter::constant(const Tensor& tensor) {
  Name name = new_name();
  pbf_writer graph(graph_);
  pbf_writer out(graph, kInitializer);
  for (const std::int64_t size : tensor.shape) out.add_int64(kDims, size);
  out.add_enum(kDataType, static_cast<int>(tensor.element));
  out.add_string(kTensorName, name);
  if (tensor.bytes() <= kLargestInline) {
    out.add_bytes(kRawData, static_cast<const char*>(tensor.data.get()), tensor.bytes());
    return name;
  }
  out.add_enum(kDataLocation, 1);
  pbf_writer place(out, kExternalData);
  place.add_string(1, "location");
  place.add_string(2, name);
  weights_.push_back({name, tensor});
  return name;
}

GraphWriter::Name GraphWriter::scalar(float value) {
  return constant(Tensor::of(Element::float32, {}, std::vector{value}));
}

GraphWriter::Name GraphWriter::integers(const std::vector<std::int64_t>& values) {
  return constant(Tensor::of(Element::int64, {std::ssize(values)}, values));
}

GraphWriter::Name GraphWriter::node(std::string_view type, std::initializer_list<Name> inputs,
                                    std::initializer_list<Attribute> attributes) {
  Name name = new_name();
  pbf_writer graph(graph_);
  pbf_writer out(graph, kNode);
  for (const Name& input : inputs) out.add_string(kTakes, input);
  out.add_string(kGives, name);
  if (type.starts_with(kContrib)) {
    out.add_string(kDomain, std::string(kContrib));
    type.remove_prefix(kContrib.size() + 1);
  }
  out.add_string(kOpType, std::string(type));
  for (const Attribute& attribute : attributes) write_attribute(out, attribute);
  return name;
}

WrittenGraph GraphWriter::finish() && {
  pbf_writer(graph_).add_string(kGraphName, "octavo");
  std::string onnx;
  pbf_writer model(onnx);
  model.add_int64(kIrVersion, 8);
  model.add_message(kGraph, graph_);
  for (const auto& [domain, version] : {std::pair{std::string_view(), 17}, {kContrib, 1}}) {
    pbf_writer opset(model, kOpsetImport);
    opset.add_string(1, std::string(domain));
    opset.add_int64(2, version);
  }
  return {std::move(onnx), std::move(weights_)};
}

}  // namespace octavo
