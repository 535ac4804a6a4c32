/// Hugging Face's tokenizers: the same ids and offsets as the `tokenizers` library gives.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "octavo/row.hpp"

namespace octavo {

struct Token {
  int id = 0;
  int begin = 0;  ///< Bytes of the text.
  int end = 0;
  bool continues = false;  ///< It is a further part of the piece that the last token is in.
};

/// Immutable, so any thread may use it. Text that spells a special token stays text.
class Tokenizer {
 public:
  enum class Spaces : std::uint8_t {
    keep,
    collapse,  ///< A run of white space counts as one space, and at either end as none.
  };

  /// From a parsed tokenizer.json. Tokens that are `reserved` count as special. Throws Error for a
  /// step that is not implemented.
  explicit Tokenizer(const Value& description, const std::vector<std::string>& reserved = {});

  /// Without `prefix` and `suffix`, and never truncated.
  std::vector<Token> encode(std::string_view text, Spaces spaces = Spaces::keep) const;
  /// What the model expects before and after a text, such as [CLS] and [SEP].
  const std::vector<int>& prefix() const;
  const std::vector<int>& suffix() const;
  /// The id of a special token, or Error.
  int special(std::string_view token) const;
  /// Whether its pieces are words, with punctuation apart, as WordPiece's are.
  bool splits_words() const;

 private:
  struct Parts;
  std::shared_ptr<const Parts> parts_;
};

/// Gives a checkpoint's file by its name, or nothing if there is none.
using FileSource = std::function<std::optional<Bytes>(const std::string& name)>;

/// The tokenizer.json that a checkpoint's files amount to: that file, or vocab.txt, or vocab.json
/// and merges.txt; then what tokenizer_config.json says.
Value read_tokenizer(const FileSource& files);

}  // namespace octavo
