#include "nn/safetensors.hpp"

#include <cstring>
#include <utility>

#include "base/fail.hpp"
#include "base/settings.hpp"
#include "octavo/json.hpp"

namespace octavo {
namespace {

/// Where a tensor's bytes begin and end, counted from the end of the header.
std::pair<std::size_t, std::size_t> extent(const Value& tensor) {
  const Value offsets = tensor["data_offsets"];
  return {setting<std::size_t>(offsets, "0", 0), setting<std::size_t>(offsets, "1", 0)};
}

}  // namespace

Safetensors::Safetensors(Bytes file) : file_(std::move(file)) {
  constexpr std::uint64_t kLargestHeader = 100'000'000;  // The format's own limit.
  std::uint64_t length = 0;
  const std::size_t size = file_.size();
  if (size < sizeof length) damaged("it is cut short");
  std::memcpy(&length, file_.head(sizeof length).data(), sizeof length);
  if (length > kLargestHeader) damaged("it is not a safetensors file");
  data_start_ = sizeof length + length;
  if (size < data_start_) damaged("it is cut short");
  try {
    header_ = parse_json(file_.part(sizeof length, length)).get<Row>();
  } catch (const Error&) {
    damaged("its header is not a JSON object");
  }
  std::size_t unclaimed = size - data_start_;
  for (const auto& [name, tensor] : header_) {
    if (name == "__metadata__") continue;
    const auto [begin, end] = extent(tensor);
    if (end > size - data_start_) damaged("it is cut short");
    if (begin > end || end - begin > unclaimed) damaged("its tensors overlap");
    unclaimed -= end - begin;
  }
}

Weights::Shape Safetensors::shape(const std::string& name) const {
  Shape sizes;
  double count = 1;
  for (const Value& size : setting(entry(name), "shape", List{})) {
    sizes.push_back(whole_number(size, 1));
    count *= size.number();
  }
  // Callers make room for the shape, so it must not claim more than the file holds.
  const auto [begin, end] = extent(entry(name));
  if (count > static_cast<double>(end - begin)) damaged("a tensor is smaller than its shape");
  if (sizes.empty()) sizes.push_back(1);
  return sizes;
}

void Safetensors::read(const std::string& name, std::size_t first, std::span<float> values) const {
  const Value& tensor = entry(name);
  const std::string type = setting(tensor, "dtype", "");
  if (type != "F32" && type != "F16" && type != "BF16") {
    fail("The weights {} are stored as {}. Octavo reads F32, F16 and BF16.", name, type);
  }
  const std::size_t width = type == "F32" ? 4 : 2;
  const auto [begin, end] = extent(tensor);
  const std::size_t start = begin + first * width;
  const std::string stored = file_.part(data_start_ + start, values.size() * width);
  if (stored.size() != values.size() * width || start + stored.size() > end) {
    damaged("a tensor is smaller than its shape");
  }
  const Stored half = type == "F16" ? Stored::float16 : Stored::bfloat16;
  widen(stored, type == "F32" ? Stored::float32 : half, values);
}

const Value& Safetensors::entry(const std::string& name) const {
  if (!has(name)) fail("The checkpoint has no weights called {}.", name);
  return header_[name];
}

void Safetensors::damaged(std::string_view cause) const {
  fail("Cannot read {}: {}. Delete it and fetch it again.",
       file_.file().empty() ? "the model's weights" : file_.file(), cause);
}

}  // namespace octavo
