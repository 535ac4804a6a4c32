// Field numbers are those of onnx.proto.
#include "nn/engine/onnx.hpp"

#include <protozero/pbf_reader.hpp>

namespace octavo::engine {
namespace {

using protozero::pbf_reader;
using protozero::pbf_wire_type;

std::string_view bytes(pbf_reader& message) {
  require(message.wire_type() == pbf_wire_type::length_delimited);
  const protozero::data_view view = message.get_view();
  return {view.data(), view.size()};
}

/// Calls `read(tag, message)` for each field, and skips those for which it returns false.
void for_fields(std::string_view encoded, auto&& read) {
  pbf_reader message(encoded.data(), encoded.size());
  while (message.next()) {
    if (!read(message.tag(), message)) message.skip();
  }
}

void append_integers(pbf_reader& message, std::vector<std::int64_t>& values) {
  if (message.wire_type() == pbf_wire_type::varint) return values.push_back(message.get_int64());
  require(message.wire_type() == pbf_wire_type::length_delimited);
  for (const std::int64_t value : message.get_packed_int64()) values.push_back(value);
}

template <class T>
std::vector<T> unpack(std::string_view raw) {
  std::vector<T> values(raw.size() / sizeof(T));
  raw.copy(reinterpret_cast<char*>(values.data()), values.size() * sizeof(T));
  return values;
}

bool fills_its_shape(const Constant& constant) {
  double count = 1;
  for (const std::int64_t size : constant.shape) {
    if (size < 0) return false;
    count *= static_cast<double>(size);
  }
  const std::size_t stored = constant.integers.size() +
                             constant.float_bytes.size() / sizeof(float) +
                             constant.half_bytes.size() / 2;
  return count == static_cast<double>(stored);
}

std::pair<std::string_view, Constant> read_tensor(std::string_view encoded) {
  enum : std::uint8_t { kFloat = 1, kInt32 = 6, kInt64 = 7, kBool = 9, kHalf = 10 };
  std::string_view name;
  std::string_view raw;
  std::vector<std::int64_t> type;
  Constant constant;
  for_fields(encoded, [&](unsigned tag, pbf_reader& field) {
    if (tag == 1) return append_integers(field, constant.shape), true;
    if (tag == 2) return append_integers(field, type), true;
    if (tag == 5 || tag == 7) return append_integers(field, constant.integers), true;
    if (tag == 8) return name = bytes(field), true;
    if (tag == 4 || tag == 9) return raw = bytes(field), true;
    return false;
  });
  require(type.size() == 1);
  if (type[0] == kFloat) {
    constant.float_bytes = raw;
  } else if (type[0] == kHalf) {
    constant.half_bytes = raw;
  } else if (type[0] == kBool) {
    constant.integers.insert(constant.integers.end(), raw.begin(), raw.end());
  } else if (type[0] == kInt64 && !raw.empty()) {
    constant.integers = unpack<std::int64_t>(raw);
  } else if (type[0] == kInt32) {
    for (const std::int32_t value : unpack<std::int32_t>(raw)) constant.integers.push_back(value);
  }
  require(fills_its_shape(constant));
  return {name, std::move(constant)};
}

std::pair<std::string_view, Attribute> read_attribute(std::string_view encoded) {
  std::string_view name;
  Attribute attribute;
  for_fields(encoded, [&](unsigned tag, pbf_reader& field) {
    if (tag == 1) return name = bytes(field), true;
    if (tag == 2 && field.wire_type() == pbf_wire_type::fixed32) {
      return attribute.number = field.get_float(), true;
    }
    if (tag == 3 || tag == 8) return append_integers(field, attribute.integers), true;
    if (tag == 4) return attribute.text = bytes(field), true;
    if (tag == 5) return attribute.tensor = bytes(field), true;
    return false;
  });
  return {name, std::move(attribute)};
}

Node read_node(std::string_view encoded) {
  Node node;
  for_fields(encoded, [&](unsigned tag, pbf_reader& field) {
    if (tag == 1) return node.inputs.push_back(bytes(field)), true;
    if (tag == 2 && node.output.empty()) return node.output = bytes(field), true;
    if (tag == 4) return node.op = bytes(field), true;
    if (tag == 5) return node.attributes.insert(read_attribute(bytes(field))), true;
    if (tag == 7) return require(bytes(field).empty()), true;  // No custom domains.
    return false;
  });
  return node;
}

std::string_view first_field(std::string_view encoded, unsigned tag) {
  pbf_reader message(encoded.data(), encoded.size());
  require(message.next(tag));
  return bytes(message);
}

/// Takes out the nodes that only name, reshape or cast a value that is already known.
void resolve_aliases(Graph& graph) {
  std::unordered_map<std::string_view, std::string_view> aliases;
  const auto resolve = [&](std::string_view& name) {
    if (const auto found = aliases.find(name); found != aliases.end()) name = found->second;
  };
  std::vector<Node> kept;
  for (Node& node : graph.nodes) {
    if (node.op == "Constant") {
      graph.constants[node.output] = read_tensor(node.attributes["value"].tensor).second;
      continue;
    }
    require(!node.inputs.empty());
    for (std::string_view& input : node.inputs) resolve(input);
    const Constant* first = graph.constant(node.inputs[0]);
    const Constant* last = graph.constant(node.inputs.back());
    if (node.op == "Identity" || (node.op == "Cast" && first && first->float_bytes.empty())) {
      aliases[node.output] = node.inputs[0];
    } else if (node.op == "Reshape" && first && last) {
      graph.constants[node.output] = {last->integers, first->integers, first->float_bytes,
                                      first->half_bytes};
      require(fills_its_shape(graph.constants[node.output]));
    } else {
      kept.push_back(std::move(node));
    }
  }
  graph.nodes = std::move(kept);
  resolve(graph.output);
}

}  // namespace

std::vector<float> Constant::floats() const { return unpack<float>(float_bytes); }

std::vector<std::int64_t> Node::integers(std::string_view name,
                                         const std::vector<std::int64_t>& fallback) const {
  return attributes.contains(name) ? attributes.at(name).integers : fallback;
}

std::int64_t Node::integer(std::string_view name, std::int64_t fallback) const {
  const std::vector<std::int64_t> values = integers(name);
  return values.empty() ? fallback : values[0];
}

float Node::number(std::string_view name, float fallback) const {
  return attributes.contains(name) ? attributes.at(name).number : fallback;
}

std::string_view Node::text(std::string_view name, std::string_view fallback) const {
  return attributes.contains(name) ? attributes.at(name).text : fallback;
}

const Constant* Graph::constant(std::string_view name) const {
  const auto found = constants.find(name);
  return found == constants.end() ? nullptr : &found->second;
}

Graph read_onnx(std::string_view file) try {
  Graph graph;
  std::vector<std::string_view> inputs;
  for_fields(first_field(file, 7), [&](unsigned tag, pbf_reader& field) {
    if (tag == 1) return graph.nodes.push_back(read_node(bytes(field))), true;
    if (tag == 5) return graph.constants.insert(read_tensor(bytes(field))), true;
    if (tag == 11) return inputs.push_back(first_field(bytes(field), 1)), true;
    if (tag == 12 && graph.output.empty()) return graph.output = first_field(bytes(field), 1), true;
    return false;
  });
  std::erase_if(inputs, [&](std::string_view name) { return graph.constants.contains(name); });
  if (inputs.size() == 1) graph.input = inputs[0];
  resolve_aliases(graph);
  return graph;
} catch (const protozero::exception&) {
  throw Unsupported();
}

}  // namespace octavo::engine
