/// The ways in which checkpoints store a tokenizer, all brought to the form of a tokenizer.json.
#include <algorithm>
#include <utility>

#include "base/fail.hpp"
#include "base/settings.hpp"
#include "text/tokenizer/tokenizer.hpp"

namespace octavo {
namespace {

std::vector<std::string> lines_of(const Bytes& file) {
  const Bytes content = file.load();
  std::vector<std::string> lines;
  for (std::string_view rest = content.view(); !rest.empty();) {
    std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(rest.size(), line.size() + 1));
    if (line.ends_with('\r')) line.remove_suffix(1);
    lines.emplace_back(line);
  }
  return lines;
}

/// A special token is configured as its text, or as a record that holds it.
std::string token_named(const Value& config, const char* role, const char* fallback) {
  return config[role].kind() == Kind::record ? setting(config[role], "content", fallback)
                                             : setting(config, role, fallback);
}

/// The rest of a tokenizer.json, for a checkpoint that has only the vocabulary of its `model`.
Row around(const Row& model, const FileSource& files, const Value& config, bool bert) {
  const Value& vocabulary = model["vocab"];
  List added;
  const auto special = [&](const char* role, const char* fallback) {
    const std::string token = token_named(config, role, fallback);
    const Value id = vocabulary[token];
    if (id.is_null()) fail("The tokenizer's vocabulary lacks {}.", token);
    added.emplace_back(Row{{"id", id}, {"content", token}, {"special", true}});
    return List{token, id};
  };
  const Row framing{{"type", bert ? "BertProcessing" : "RobertaProcessing"},
                    {"cls", special("cls_token", bert ? "[CLS]" : "<s>")},
                    {"sep", special("sep_token", bert ? "[SEP]" : "</s>")},
                    {"trim_offsets", !bert},
                    {"add_prefix_space", false}};
  if (const auto file = files("added_tokens.json")) {
    const Value tokens = read_settings(*file);
    for (const auto& [token, id] : tokens.get<Row>()) {
      const bool is_special = setting(
          config["added_tokens_decoder"][std::to_string(whole_number(id))], "special", false);
      added.emplace_back(Row{{"id", id}, {"content", token}, {"special", is_special}});
    }
  }
  return {{"model", model},
          {"added_tokens", added},
          {"normalizer", bert ? Value(Row{{"type", "BertNormalizer"}}) : Value()},
          {"pre_tokenizer",
           Row{{"type", bert ? "BertPreTokenizer" : "ByteLevel"}, {"add_prefix_space", false}}},
          {"post_processor", framing}};
}

Row stored(const FileSource& files, const Value& config) {
  if (const auto file = files("tokenizer.json")) return read_settings(*file).get<Row>();
  if (const auto file = files("vocab.txt")) {
    std::vector<Row::Entry> vocabulary;
    for (std::string& token : lines_of(*file)) {
      vocabulary.emplace_back(std::move(token), vocabulary.size());
    }
    return around({{"vocab", Row(std::move(vocabulary))},
                   {"unk_token", token_named(config, "unk_token", "[UNK]")}},
                  files, config, true);
  }
  const auto vocabulary = files("vocab.json");
  const auto merges = vocabulary ? files("merges.txt") : std::nullopt;
  if (!merges) {
    fail(
        "The model has no tokenizer: it needs tokenizer.json, or vocab.txt, or vocab.json with "
        "merges.txt.");
  }
  std::vector<std::string> lines = lines_of(*merges);
  std::erase_if(lines, [](const std::string& line) { return line.starts_with("#version"); });
  return around({{"vocab", read_settings(*vocabulary)}, {"merges", lines}}, files, config, false);
}

}  // namespace

Value read_tokenizer(const FileSource& files) {
  const auto config_file = files("tokenizer_config.json");
  const Value config = config_file ? read_settings(*config_file) : Value();
  Row description = stored(files, config);

  // As in `transformers`, the configuration has the last word on these.
  const auto configure = [&](const char* step, const char* type, const char* key, const char* as) {
    if (setting(description[step], "type", "") != type || config[key].is_null()) return;
    Row changed = description.get<Row>(step);
    changed.set(as, config[key]);
    description.set(step, changed);
  };
  configure("normalizer", "BertNormalizer", "do_lower_case", "lowercase");
  configure("normalizer", "BertNormalizer", "strip_accents", "strip_accents");
  configure("normalizer", "BertNormalizer", "tokenize_chinese_chars", "handle_chinese_chars");
  configure("pre_tokenizer", "ByteLevel", "add_prefix_space", "add_prefix_space");
  return description;
}

}  // namespace octavo
