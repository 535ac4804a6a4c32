/// Loads Hugging Face text models through the model store.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "nn/matrix.hpp"
#include "octavo/row.hpp"
#include "stages/device.hpp"
#include "text/tokenizer/tokenizer.hpp"

namespace octavo {

FileSource files_of(const std::string& model);

/// The parameters of stages that run a TextEncoder.
struct EncoderSettings : OnDevice {
  bool quantize = true;

  static void params(auto& describe) {
    describe.param(
        "quantize", &EncoderSettings::quantize,
        "On the CPU, compute in 8 or 16 bits: far faster and smaller, and nearly as exact.",
        {.advanced = true});
    OnDevice::params(describe);
  }
  /// Names `model` with these settings, for `Call::model`.
  std::string key(std::string_view use, const std::string& model) const;
};

enum class EncoderHead : std::uint8_t {
  none,    ///< Each token's last state.
  tagger,  ///< Each token's probability for each label.
};

/// A BERT-family model and its tokenizer. Any thread may use it.
class TextEncoder {
 public:
  TextEncoder(const std::string& model, EncoderHead head, const EncoderSettings& settings);
  ~TextEncoder();

  /// Its config.json.
  const Value& config() const { return config_; }
  const Tokenizer& tokenizer() const { return tokenizer_; }
  /// The most tokens of text that one `run` takes.
  int capacity() const { return capacity_; }

  /// The head's values for the `wanted` places, which ascend. They count through the tokenizer's
  /// prefix, `tokens` and its suffix.
  Matrix run(std::span<const Token> tokens, std::span<const int> wanted) const;

 private:
  struct Networks;

  Value config_;
  int capacity_;
  Tokenizer tokenizer_;
  std::unique_ptr<const Networks> networks_;
};

}  // namespace octavo
