#include "inputs.hpp"

#include <cerrno>
#include <fstream>
#include <iostream>
#include <memory>
#include <sstream>
#include <utility>

#include "base/fail.hpp"
#include "octavo/json.hpp"
#include "terminal.hpp"

namespace octavo::cli {
namespace {

namespace fs = std::filesystem;

std::shared_ptr<std::istream> open_stream(const std::string& file) {
  if (file == "-") {
    std::ios::sync_with_stdio(false);
    return {std::shared_ptr<void>(), &std::cin};
  }
  return std::make_shared<std::ifstream>(file, std::ios::binary);
}

}  // namespace

std::vector<InputFile> find_inputs(const std::vector<std::string>& arguments,
                                   const fs::path& output) {
  FolderWalk found(output);
  for (const std::string& argument : arguments) {
    std::error_code error;
    if (!fs::is_directory(argument, error)) {
      found.files.push_back({argument, argument == "-" ? "stdin" : fs::path(argument).filename()});
    } else if (fs::equivalent(argument, output, error)) {
      fail<ConfigError>("{} is both an input and the output. Write to another folder.", argument);
    } else {
      found.walk(argument, "");
    }
  }
  if (found.files.empty()) fail<ConfigError>("There are no PDFs or images in {}.", arguments.at(0));
  if (found.others > 0) {
    report(fmt::format("Passing over {} that {} neither PDF nor image.",
                       found.others == 1 ? "1 file" : fmt::format("{} files", found.others),
                       found.others == 1 ? "is" : "are"));
  }
  return std::move(found.files);
}

RowSource file_rows(std::vector<InputFile> files) {
  return [files = std::move(files), next = std::size_t{0}]() mutable -> std::optional<Row> {
    if (next == files.size()) return std::nullopt;
    const std::string& path = files[next++].path;
    std::error_code error;
    if (path != "-" && !fs::is_fifo(path, error)) return Row::from_file(path);
    std::ostringstream content;
    content << open_stream(path)->rdbuf();
    return Row{{"path", path}, {"content", Bytes(std::move(content).str())}};
  };
}

RowSource json_rows(const std::string& file, std::function<void(const std::string&)> on_bad_line) {
  const std::shared_ptr<std::istream> stream = open_stream(file);
  stream->peek();
  if (stream->fail())
    fail<ConfigError>("Cannot read {}: {}.", file, std::generic_category().message(errno));
  return [stream, file, on_bad_line = std::move(on_bad_line),
          number = 0]() mutable -> std::optional<Row> {
    for (std::string line; std::getline(*stream, line);) {
      ++number;
      if (line.find_first_not_of(" \t\r\xEF\xBB\xBF") == std::string::npos) continue;
      try {
        const Value parsed = parse_json(line);
        if (parsed.kind() != Kind::record) fail("A row is a JSON object, all on one line.");
        Row row = parsed.get<Row>();
        const auto* path = row["path"].get_if<std::string>();
        if (path != nullptr && row.find("content") == nullptr)
          row.set("content", Bytes::from_file(*path));
        return row;
      } catch (const Error& error) {
        on_bad_line(fmt::format("{}, line {}: {}", file, number, error.what()));
      }
    }
    if (stream->bad()) fail("Cannot read {} to its end.", file);
    return std::nullopt;
  };
}

}  // namespace octavo::cli
