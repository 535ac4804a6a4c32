/// WordPiece, BPE and Unigram: three ways to spell a piece with a vocabulary.
#include <algorithm>
#include <cstdint>
#include <limits>
#include <queue>
#include <utility>

#include "base/fail.hpp"
#include "base/settings.hpp"
#include "base/utf8.hpp"
#include "text/tokenizer/steps.hpp"

namespace octavo::tokenizer {
namespace {

int find(const Vocabulary& vocabulary, std::string_view token, int otherwise = -1) {
  const auto found = vocabulary.find(token);
  return found == vocabulary.end() ? otherwise : found->second;
}

const List& pair_in(const Value& entry) {
  const List& pair = entry.get<List>();
  if (pair.size() != 2) fail("The tokenizer's vocabulary or merges have an entry that is no pair.");
  return pair;
}

/// The longest token that fits, again and again. One gap makes the whole piece unknown.
class WordPiece {
 public:
  WordPiece(const Value& model, const Vocabulary& vocabulary, int unknown)
      : vocabulary_(&vocabulary),
        unknown_(unknown),
        prefix_(setting(model, "continuing_subword_prefix", "##")),
        longest_piece_(setting(model, "max_input_chars_per_word", 100)) {}

  std::vector<Token> operator()(std::span<const Letter> piece) const {
    const auto size = static_cast<int>(piece.size());
    if (size > longest_piece_) return {{unknown_, 0, size}};
    const Spelling spelling(piece);
    std::vector<Token> tokens;
    std::string candidate;
    for (int begin = 0, end = size; begin < size;) {
      if (end == begin) return {{unknown_, 0, size}};
      candidate.assign(begin > 0 ? prefix_ : "").append(spelling.slice(begin, end));
      if (const int id = find(*vocabulary_, candidate); id >= 0) {
        tokens.push_back({id, begin, end});
        begin = std::exchange(end, size);
      } else {
        --end;
      }
    }
    return tokens;
  }

 private:
  const Vocabulary* vocabulary_;
  int unknown_;
  std::string prefix_;
  int longest_piece_;
};

/// Starts from single letters, and joins neighbours in the order in which training did.
class Bpe {
 public:
  Bpe(const Value& model, const Vocabulary& vocabulary, int unknown)
      : vocabulary_(&vocabulary),
        unknown_(unknown),
        whole_first_(setting(model, "ignore_merges", false)) {
    for (const char* option : {"continuing_subword_prefix", "end_of_word_suffix"}) {
      if (!setting(model, option, "").empty()) unsupported("BPE option", option);
    }
    if (setting(model, "fuse_unk", false)) unsupported("BPE option", "fuse_unk");
    const Value merges = model["merges"];
    int rank = 0;
    for (const Value& merge : merges.get<List>()) {
      const auto [left, right] = halves(merge);
      const int joined = find(vocabulary, std::string(left).append(right));
      if (joined < 0) continue;  // It would spell a special token.
      merges_[key(find(vocabulary, left), find(vocabulary, right))] = {rank++, joined};
    }
  }

  std::vector<Token> operator()(std::span<const Letter> piece) const {
    const Spelling spelling(piece);
    const auto size = static_cast<int>(piece.size());
    if (const int id = whole_first_ ? find(*vocabulary_, spelling.text()) : -1; id >= 0) {
      return {{id, 0, size}};
    }
    // The token that starts at each letter. One that is swallowed loses its id.
    std::vector<Token> tokens;
    std::vector<int> previous;
    for (int i = 0; i < size; ++i) {
      tokens.push_back({find(*vocabulary_, spelling.slice(i, i + 1), unknown_), i, i + 1});
      previous.push_back(i - 1);
    }
    const auto merge_at = [&](int at) -> const Merge* {
      if (at < 0 || tokens[at].id < 0 || tokens[at].end == size) return nullptr;
      const auto found = merges_.find(key(tokens[at].id, tokens[tokens[at].end].id));
      return found == merges_.end() ? nullptr : &found->second;
    };
    using Candidate = std::pair<int, int>;  // Rank, then position.
    std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> queue;
    const auto consider = [&](int at) {
      if (const Merge* merge = merge_at(at)) queue.emplace(merge->rank, at);
    };
    for (int i = 0; i < size; ++i) consider(i);
    while (!queue.empty()) {
      const auto [rank, at] = queue.top();
      queue.pop();
      const Merge* merge = merge_at(at);
      if (merge == nullptr || merge->rank != rank) continue;
      Token& right = tokens[tokens[at].end];
      right.id = -1;
      tokens[at] = {merge->id, at, right.end};
      if (right.end < size) previous[right.end] = at;
      consider(previous[at]);
      consider(at);
    }
    std::erase_if(tokens, [](const Token& token) { return token.id < 0; });
    return tokens;
  }

 private:
  struct Merge {
    int rank = 0;
    int id = 0;
  };

  static std::uint64_t key(std::uint32_t left, std::uint32_t right) {
    return std::uint64_t{left} << 32 | right;
  }

  /// A merge is written as ["a", "b"] or as "a b".
  static std::pair<std::string_view, std::string_view> halves(const Value& merge) {
    if (merge.kind() == Kind::list) {
      const List& pair = pair_in(merge);
      return {pair[0].get<std::string>(), pair[1].get<std::string>()};
    }
    const std::string_view text = merge.get<std::string>();
    const std::size_t space = text.find(' ');
    return {text.substr(0, space), text.substr(space + 1)};
  }

  const Vocabulary* vocabulary_;
  int unknown_;
  bool whole_first_;
  std::unordered_map<std::uint64_t, Merge> merges_;
};

/// The spelling whose tokens are together the most likely.
class Unigram {
 public:
  Unigram(const Value& model, const Vocabulary& vocabulary, int unknown)
      : vocabulary_(&vocabulary), unknown_(unknown) {
    constexpr double kUnknownPenalty = 10;
    const Value entries = model["vocab"];
    for (const Value& entry : entries.get<List>()) {
      const List& pair = pair_in(entry);
      // No sum may reach infinity, or a piece would have no best spelling.
      scores_.push_back(std::clamp(pair[1].number(), -1e30, 1e30));
      unknown_score_ = std::min(unknown_score_, scores_.back() - kUnknownPenalty);
      longest_ =
          std::max(longest_, static_cast<int>(count_code_points(pair[0].get<std::string>())));
    }
  }

  std::vector<Token> operator()(std::span<const Letter> piece) const {
    struct Path {
      double score = -std::numeric_limits<double>::infinity();
      Token last;
    };
    const Spelling spelling(piece);
    const auto size = static_cast<int>(piece.size());
    std::vector<Path> best(size + 1);
    best[0].score = 0;
    for (int begin = 0; begin < size; ++begin) {
      for (int end = begin + 1; end <= std::min(size, begin + longest_); ++end) {
        const int id = find(*vocabulary_, spelling.slice(begin, end));
        if (id < 0 && end > begin + 1) continue;
        const double score = best[begin].score + (id < 0 ? unknown_score_ : scores_[id]);
        if (score > best[end].score) best[end] = {score, {id < 0 ? unknown_ : id, begin, end}};
      }
    }
    std::vector<Token> tokens;
    for (int end = size; end > 0; end = tokens.back().begin) {
      const Token& token = best[end].last;
      if (token.id == unknown_ && !tokens.empty() && tokens.back().id == unknown_) {
        tokens.back().begin = token.begin;
      } else {
        tokens.push_back(token);
      }
    }
    std::ranges::reverse(tokens);
    return tokens;
  }

 private:
  const Vocabulary* vocabulary_;
  int unknown_;
  std::vector<double> scores_;
  double unknown_score_ = std::numeric_limits<double>::infinity();
  int longest_ = 1;  ///< Letters.
};

/// Older files do not name the model's type.
std::string type_of(const Value& model) {
  return setting(model, "type",
                 !model["merges"].is_null()            ? "BPE"
                 : model["vocab"].kind() == Kind::list ? "Unigram"
                                                       : "WordPiece");
}

}  // namespace

Vocabulary read_vocabulary(const Value& model) {
  const Value entries = model["vocab"];
  Vocabulary vocabulary;
  if (const auto* list = entries.get_if<List>()) {
    vocabulary.reserve(list->size());
    int id = 0;
    for (const Value& entry : *list) vocabulary[pair_in(entry)[0].get<std::string>()] = id++;
  } else {
    vocabulary.reserve(entries.get<Row>().size());
    for (const auto& [token, id] : entries.get<Row>()) {
      vocabulary[token] = static_cast<int>(whole_number(id));
    }
  }
  return vocabulary;
}

Model make_model(const Value& model, const Vocabulary& vocabulary, int unknown) {
  const std::string type = type_of(model);
  if (setting(model, "byte_fallback", false)) unsupported("option", "byte_fallback");
  if (type == "BPE") return Bpe(model, vocabulary, unknown);
  if (type != "WordPiece" && type != "Unigram") unsupported("model", type);
  if (unknown < 0) fail("The tokenizer's vocabulary has no token for unknown text.");
  if (type == "Unigram") return Unigram(model, vocabulary, unknown);
  return WordPiece(model, vocabulary, unknown);
}

}  // namespace octavo::tokenizer
