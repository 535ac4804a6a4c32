/// Loads Hugging Face text models through the model store.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "nn/encoder.hpp"
#include "ports/inference.hpp"
#include "stages/device.hpp"
#include "text/tokenizer/tokenizer.hpp"

namespace octavo {

FileSource files_of(const std::string& model);

/// The parameters of stages that run a TextEncoder.
struct EncoderSettings : OnDevice {
  bool quantize = true;

  static void params(auto& describe) {
    describe.param("quantize", &EncoderSettings::quantize,
                   "On the CPU, compute in 8 bits: far faster and smaller, and nearly as exact.",
                   {.advanced = true});
    OnDevice::params(describe);
  }
  /// Names `model` with these settings, for `Call::model`.
  std::string key(std::string_view use, const std::string& model) const;
};

/// A BERT-family model and its tokenizer. Any thread may use it.
class TextEncoder {
 public:
  TextEncoder(const std::string& model, EncoderHead head, const EncoderSettings& settings);

  /// Its config.json.
  const Value& config() const { return config_; }
  const Tokenizer& tokenizer() const { return tokenizer_; }
  /// The most tokens of text that one `run` takes.
  int capacity() const { return capacity_; }

  /// [rows, values]: a row for each token of the tokenizer's prefix, `tokens` and its suffix.
  Tensor run(std::span<const Token> tokens) const;

 private:
  Value config_;
  int capacity_;
  Tokenizer tokenizer_;
  std::unique_ptr<Network> network_;
};

}  // namespace octavo
