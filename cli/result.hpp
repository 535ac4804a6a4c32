#pragma once

#include <optional>
#include <string>
#include <vector>

#include "octavo/pipeline.hpp"

namespace octavo::cli {

/// An image or a PDF that a pipeline made.
struct Artefact {
  std::string column;
  std::string extension;  ///< With its dot.
  Bytes content;
  bool whole_file = false;  ///< It stands for its input, rather than for a page.
};

/// A finished row, as it will be written.
struct Result {
  std::string path;
  std::optional<int> page;
  std::string failure;
  std::string text;
  std::vector<Artefact> artefacts;
};

/// Turns rows into Results.
struct Renderer {
  bool jsonl = false;
  /// The columns that stages write, in their order. One may replace a column that stands earlier.
  std::vector<std::string> written_columns;
  /// The columns to make files of.
  std::vector<std::string> artefact_columns;
  bool whole_file = false;

  /// The slow part, for the workers: replaces `row` by its text and its encoded files.
  void render(Row& row) const;
  /// Reads what `render` left.
  Result result(const Row& rendered) const;
};

}  // namespace octavo::cli
