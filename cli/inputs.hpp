#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "native/folder_walk.hpp"
#include "octavo/pipeline.hpp"

namespace octavo::cli {

/// The files that `arguments` stand for. A folder gives those of a FolderWalk.
/// A file that does not exist is kept, and so gets an error row.
std::vector<InputFile> find_inputs(const std::vector<std::string>& arguments,
                                   const std::filesystem::path& output);

/// A row of `path` and `content` for each file.
RowSource file_rows(std::vector<InputFile> files);

/// The rows of a JSON Lines file. One with a `path` gets that file as its `content`. A line that is
/// no row is told to `on_bad_line`, and passed over.
RowSource json_rows(const std::string& file, std::function<void(const std::string&)> on_bad_line);

}  // namespace octavo::cli
