/// Runs jobs through the C++ API, as interfaces.py describes.
#include <malloc.h>

#include <fstream>
#include <iostream>
#include <string>
#include <vector>

#include "octavo/json.hpp"
#include "octavo/pipeline.hpp"

namespace {

using namespace octavo;

std::vector<Value> json_lines(const std::string& path) {
  std::ifstream file(path);
  std::vector<Value> values;
  for (std::string line; std::getline(file, line);) values.push_back(parse_json(line));
  return values;
}

std::vector<Row> inputs_of(const Row& job) {
  std::vector<Row> rows;
  for (const Value& row : json_lines(job.get<std::string>("rows"))) rows.push_back(row.get<Row>());
  for (const Value& path : job.get<List>("files")) {
    rows.push_back(Row::from_file(path.get<std::string>()));
  }
  if (job.get<List>("before").empty()) return rows;
  return Pipeline::from_descriptors(job["before"]).transform(rows);
}

Row run(const Row& job, const std::vector<Row>& inputs) {
  RunOptions options{.threads = 1};
  if (job.get<bool>("encodes")) {
    options.finish = [](Row& row) { row.set("data", row["out"]["data"]); };
  }
  Stream stream = Pipeline::from_descriptors(job["stages"]).stream(inputs, options);
  int rows = 0;
  std::string failure;
  for (; const std::optional<Row> row = stream.next(); ++rows) {
    if (failure.empty()) failure = row->failure();
  }
  return {{"rows", rows}, {"failure", failure}};
}

}  // namespace

int main() {
  Row job;
  std::vector<Row> inputs;
  for (std::string line; std::getline(std::cin, line);) {
    Row answer;
    try {
      if (line.empty()) {
        answer = run(job, inputs);
      } else {
        job = json_lines(line).at(0).get<Row>();
        inputs = inputs_of(job);
        malloc_trim(0);  // So that the next run's memory shows.
      }
    } catch (const std::exception& error) {
      answer = {{"failure", error.what()}};
    }
    std::cout << to_json(answer) << '\n' << std::flush;
  }
}
