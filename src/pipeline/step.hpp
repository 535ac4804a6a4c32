#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "octavo/pipeline.hpp"
#include "pipeline/condition.hpp"

namespace octavo {

/// A column that a step reads.
struct Source {
  std::string column;
  std::vector<Kind> kinds;
  std::string parameter;  ///< For an optional input, the parameter that names it.
  double scale = 1;       ///< What brings its boxes into the step's frame.
};

/// An image file keeps its own pixels at every `resolution`, so its boxes are never scaled. Where
/// that matters, its rows have this column until they leave the run.
inline constexpr std::string_view kImageFileMark = "octavo:image file";

/// Likewise on the one row of a file that could not be opened, until some reader opens it.
inline constexpr std::string_view kUnopenedMark = "octavo:unopened";

/// The pages of one file, to be taken further one at a time.
struct Fan {
  std::size_t count = 0;
  std::function<std::vector<Row>(std::size_t)> page;
};

/// The run that rows belong to, and the input that they came from.
struct Origin {
  RunState& run;
  std::size_t input;
};

/// A stage in its place in a pipeline, with everything that is done around every stage: `when`,
/// reading the inputs, capturing failures, writing the outputs, dropping columns and timing.
///
/// Its functions throw only Cancelled, or Error under `propagateError`.
struct Step {
  Step(Stage stage, std::string id);

  /// For a stage that is not a `gather`.
  std::vector<Row> apply(Origin origin, const Row& row) const;
  /// For a `pages` stage. There is always at least one page, if only to carry a failure.
  Fan open(Origin origin, const Row& row) const;
  std::vector<Row> gather(Origin origin, const std::vector<Row>& rows) const;

  const StageSpec& spec() const { return stage.spec(); }
  /// The value of a text parameter; "" if it is unset.
  std::string_view option(std::string_view parameter) const;
  /// Whether the column ends here. A stage that writes a whole file leaves only what names its row,
  /// so that nothing of the source outlives a redaction. Front ends' own columns start with "__".
  bool sheds(std::string_view column) const;
  /// The rows that it must see together: those of the run, if it groups by more than their path.
  Scope scope() const;

  Stage stage;
  std::string id;
  Condition when;
  std::vector<Source> inputs;
  std::vector<Source> optional_inputs;
  // Wiring sets the rest.
  Kind output_kind = Kind::null;
  std::vector<std::string> drops;  ///< Columns that end here.
  bool marks_image_files = false;  ///< It sets kImageFileMark.
  bool keeps_frame = false;        ///< Supplied boxes will be placed on its Image.
  bool barrier = false;            ///< It only holds every row until all have come.
};

}  // namespace octavo
