#include "fuzz/target.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "octavo/pipeline.hpp"

namespace octavo::fuzz {

std::map<std::string, Target>& targets() {
  static std::map<std::string, Target> all;
  return all;
}

std::vector<std::string_view> parts(std::string_view input, std::size_t at_least) {
  constexpr std::string_view kRule = "\n---\n";
  std::vector<std::string_view> found;
  for (std::size_t end = 0; end != std::string_view::npos;) {
    end = input.find(kRule);
    found.push_back(input.substr(0, end));
    input.remove_prefix(std::min(input.size(), found.back().size() + kRule.size()));
  }
  found.resize(std::max(found.size(), at_least));
  return found;
}

void check(bool holds, const char* property) {
  if (!holds) throw std::logic_error(property);
}

std::vector<Row> transform(const Value& descriptors, std::vector<Row> rows) {
  rows = Pipeline::from_descriptors(descriptors).transform(std::move(rows), {.threads = 1});
  for (const Row& row : rows) {
    for (const char* jargon : {"basic_string", "vector::", "std::bad", "map::at"}) {
      check(row.failure().find(jargon) == std::string_view::npos, "Failures name their cause.");
    }
  }
  return rows;
}

}  // namespace octavo::fuzz
