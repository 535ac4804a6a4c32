/// Loads Hugging Face text models through the model store.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>

#include "nn/encoder.hpp"
#include "ports/inference.hpp"
#include "text/tokenizer/tokenizer.hpp"

namespace octavo {

FileSource files_of(const std::string& model);

/// A BERT-family model and its tokenizer. Any thread may use it.
class TextEncoder {
 public:
  TextEncoder(const std::string& model, EncoderHead head, int device);

  /// Its config.json.
  const Value& config() const { return config_; }
  const Tokenizer& tokenizer() const { return tokenizer_; }
  /// The most tokens of text that one `run` takes.
  int capacity() const { return capacity_; }

  /// [1, rows, values]: a row for each token of the tokenizer's prefix, `tokens` and its suffix.
  Tensor run(std::span<const Token> tokens) const;

 private:
  Value config_;
  int capacity_;
  Tokenizer tokenizer_;
  std::unique_ptr<Network> network_;
};

}  // namespace octavo
