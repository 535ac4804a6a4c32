#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "octavo/pipeline.hpp"

namespace octavo::cli {

struct InputFile {
  std::string path;            ///< As given, or as found in a folder that was given.
  std::filesystem::path name;  ///< Its place below that folder, or just its name.
};

/// The files that `arguments` stand for. A folder gives, in order of name and at any depth, the
/// files that are PDFs or images by content or by name, except hidden ones and those in `output`.
/// A file that does not exist is kept, and so gets an error row.
std::vector<InputFile> find_inputs(const std::vector<std::string>& arguments,
                                   const std::filesystem::path& output);

/// A row of `path` and `content` for each file.
RowSource file_rows(std::vector<InputFile> files);

/// The rows of a JSON Lines file. One with a `path` gets that file as its `content`. A line that is
/// no row is reported and counted in `bad_lines`.
RowSource json_rows(const std::string& file, std::size_t& bad_lines);

}  // namespace octavo::cli
