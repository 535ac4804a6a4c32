/// What libFuzzer calls, and what replay_test.cpp calls again with the files in inputs/.
/// See docs/fuzzing.md.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "octavo/row.hpp"

namespace octavo::fuzz {

/// Hands `input` to a parser, and uses what comes back. Throws Error if the parser refuses it.
/// Any other exception is a fault.
using Target = std::function<void(std::string_view input)>;

/// By name. Each file in targets/ adds one.
std::map<std::string, Target>& targets();

struct Registration {
  Registration(const char* name, Target target) { targets()[name] = std::move(target); }
};

/// An input holds several texts, with a line of "---" between them. Missing ones are empty.
std::vector<std::string_view> parts(std::string_view input, std::size_t at_least);

/// Throws std::logic_error unless `holds`.
void check(bool holds, const char* property);

/// As `Pipeline::transform`, but a standard library's message in a row is a fault.
std::vector<Row> transform(const Value& descriptors, std::vector<Row> rows);

}  // namespace octavo::fuzz
