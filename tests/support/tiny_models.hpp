/// Models of a few kilobytes, with the files and graphs of real ones. They go by the word alone,
/// and know the person "Ann", "Ann Lee" or "Ann Lee Lee...", and the place "Zürich". Each returns
/// its folder.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "nn/tensor.hpp"

namespace octavo::test {

/// The bytes of a .safetensors file. Tensors are float32 or float16.
std::string safetensors_file(const std::map<std::string, Tensor>& tensors);

/// A BERT that takes 30 tokens of text, and gives the groups PER and LOC.
std::string write_tiny_tagger(const std::filesystem::path& folder);

/// A GLiNER whose spans have at most 3 words. It takes its first label for people, and its second
/// for places. A name scores higher if it ends in "Lee".
std::string write_tiny_gliner(const std::filesystem::path& folder, bool token_level);

}  // namespace octavo::test
