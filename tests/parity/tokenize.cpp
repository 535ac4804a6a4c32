/// Prints a checkpoint's tokens for each JSON string on the standard input: see test_tokenizers.py.
#include <iostream>

#include "octavo/json.hpp"
#include "stages/checkpoint.hpp"

int main(int argc, char** argv) try {
  using namespace octavo;
  if (argc != 2) return 2;
  const Tokenizer tokenizer(read_tokenizer(files_of(argv[1])));
  for (std::string line; std::getline(std::cin, line);) {
    List tokens;
    for (const int id : tokenizer.prefix()) tokens.emplace_back(List{id, 0, 0});
    for (const Token& token : tokenizer.encode(parse_json(line).get<std::string>())) {
      tokens.emplace_back(List{token.id, token.begin, token.end});
    }
    for (const int id : tokenizer.suffix()) tokens.emplace_back(List{id, 0, 0});
    std::cout << to_json(tokens) << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
