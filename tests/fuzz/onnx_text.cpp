// Field numbers are those of onnx.proto.
#include "fuzz/onnx_text.hpp"

#include <cstdlib>
#include <protozero/pbf_writer.hpp>
#include <span>
#include <vector>

namespace octavo::fuzz {
namespace {

using protozero::pbf_writer;
using Words = std::span<const std::string>;

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> words(1);
  for (const char letter : text) {
    if (letter != separator) {
      words.back() += letter;
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

std::int64_t integer(const std::string& word) { return std::strtoll(word.c_str(), nullptr, 10); }
float number(const std::string& word) { return std::strtof(word.c_str(), nullptr); }

void write_tensor(pbf_writer tensor, const std::string& name, const std::string& kind,
                  Words words) {
  constexpr std::uint64_t kMostWeights = 4096;
  tensor.add_string(8, name);
  tensor.add_int32(2, kind == "integers" ? 7 : 1);
  std::vector<float> floats;
  std::uint64_t count = 1;
  for (const std::string& word : words) {
    if (kind == "floats") {
      floats.push_back(number(word));
    } else {
      tensor.add_int64(kind == "weights" ? 1 : 7, integer(word));
      count *= static_cast<std::uint64_t>(integer(word));
    }
  }
  if (kind != "weights") tensor.add_int64(1, std::ssize(words));
  for (std::uint64_t i = 0; kind == "weights" && i < count % kMostWeights; ++i) {
    floats.push_back(static_cast<float>((i * 37 + name.back() % 16 + 16) % 23) / 20 - 0.4F);
  }
  tensor.add_packed_float(4, floats.begin(), floats.end());
}

void write_attribute(pbf_writer attribute, const std::string& name, const std::string& value) {
  enum : std::uint8_t { kFloat = 1, kInteger = 2, kText = 3, kIntegers = 7, kType = 20 };
  attribute.add_string(1, name);
  if (value[0] >= 'A') {
    attribute.add_int32(kType, kText);
    attribute.add_string(4, value);
  } else if (value.find('.') != std::string::npos) {
    attribute.add_int32(kType, kFloat);
    attribute.add_float(2, number(value));
  } else {
    const bool list = value.find(',') != std::string::npos;
    attribute.add_int32(kType, list ? kIntegers : kInteger);
    for (const std::string& item : split(value, ','))
      attribute.add_int64(list ? 8 : 3, integer(item));
  }
}

void write_node(pbf_writer node, const std::string& name, const std::string& op, Words words) {
  node.add_string(2, name);
  node.add_string(4, op);
  for (const std::string& word : words) {
    if (const std::size_t equals = word.find('='); equals != std::string::npos) {
      write_attribute({node, 5}, word.substr(0, equals), word.substr(equals + 1));
    } else {
      node.add_string(1, word == "_" ? "" : word);
    }
  }
}

void write_port(pbf_writer port, const std::string& name) {
  port.add_string(1, name);
  pbf_writer type(port, 2);
  pbf_writer(type, 1).add_int32(1, 1);  // A tensor of floats.
}

void write_graph(pbf_writer graph, std::string_view text) {
  std::string last;
  for (const std::string& line : split(text, '\n')) {
    const std::vector<std::string> words = split(line, ' ');
    if (words.size() < 2) continue;
    last = words[0];
    if (words[1] == "weights" || words[1] == "floats" || words[1] == "integers") {
      write_tensor({graph, 5}, last, words[1], std::span(words).subspan(2));
    } else {
      write_node({graph, 1}, last, words[1], std::span(words).subspan(2));
    }
  }
  write_port({graph, 11}, "x");
  write_port({graph, 12}, last);
}

}  // namespace

std::string onnx_from_text(std::string_view text) {
  std::string file;
  pbf_writer model(file);
  write_graph({model, 7}, text);
  model.add_int64(1, 8);                  // The format's version,
  pbf_writer(model, 8).add_int64(2, 17);  // and the operators'.
  return file;
}

}  // namespace octavo::fuzz
