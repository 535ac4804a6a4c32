#include "pipeline/wiring.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <span>

#include "base/fail.hpp"
#include "base/suggest.hpp"
#include "pipeline/values.hpp"

namespace octavo {
namespace {

/// The inputs that `keepInputData` speaks of: the first, or all if they are of one sort.
std::span<const Source> main_inputs(const Step& step) {
  const std::size_t count = step.spec().inputs.size() == 1 ? step.inputs.size() : 1;
  return std::span(step.inputs).first(std::min(count, step.inputs.size()));
}

bool reads(const Step& step, std::string_view column) {
  const auto in_column = [&](std::string_view path) {
    return path == column || root_of(path) == column;
  };
  return std::ranges::any_of(step.inputs, in_column, &Source::column) ||
         std::ranges::any_of(step.optional_inputs, in_column, &Source::column) ||
         std::ranges::any_of(step.when.paths(), in_column);
}

/// Makes `column` end with its last reader, unless a later stage has the say, or replaces it.
void drop_after_last_reader(std::span<Step> steps, const std::string& column) {
  Step* last = steps.data();
  for (Step& step : steps.subspan(1)) {
    if (std::ranges::count(main_inputs(step), column, &Source::column) > 0) return;
    if (reads(step, column)) last = &step;
    if (step.option("outputCol") == column) break;
  }
  if (last->option("outputCol") != column) last->drops.push_back(column);
}

void plan_drops(std::span<Step> steps) {
  for (std::size_t i = 0; i < steps.size(); ++i) {
    Step& step = steps[i];
    const bool* given = step.stage.options()["keepInputData"].get_if<bool>();
    const bool python = step.stage.dialect() == Dialect::python;
    const bool by_default =
        python ? step.spec().python_keeps_input : step.spec().typescript_keeps_input;
    if (given != nullptr ? *given : by_default) continue;
    for (const Source& source : main_inputs(step)) {
      if (source.column == step.option("outputCol")) continue;
      drop_after_last_reader(steps.subspan(i, given != nullptr ? 1 : std::dynamic_extent),
                             source.column);
    }
  }
}

bool scales_boxes(const Step& step) {
  const auto scaled = [](const Source& source) { return source.scale != 1; };
  return std::ranges::any_of(step.inputs, scaled) ||
         std::ranges::any_of(step.optional_inputs, scaled);
}

/// The coordinates of a column's pixels or boxes.
struct Coordinates {
  bool known = false;
  std::string picture;  ///< The id of the stage that made it; "" for the page itself.
  double dpi = 0;       ///< 0 for a picture at its own pixels.
};

/// The columns that rows have at one point of a pipeline.
class Board {
 public:
  explicit Board(Columns input) : columns_(std::move(input)) {}

  const Columns& columns() const { return columns_; }
  /// Whether boxes of an unknown frame were placed in a known one.
  bool places_supplied_boxes() const { return places_supplied_boxes_; }

  void pass(Step& step) {
    for (const std::string& path : step.when.paths()) check(step, {.column = path});
    for (const Source& source : step.inputs) check(step, source);
    for (const Source& source : step.optional_inputs) {
      // One that is merely the default is used if it is there.
      const Value& fallback = step.spec().param(source.parameter)->fallback(step.stage.dialect());
      const bool is_default =
          fallback.kind() == Kind::string && fallback.get<std::string>() == source.column;
      if (!is_default || find(source.column) != nullptr) check(step, source);
    }
    const Coordinates frame = align(step);
    step.output_kind = output_kind(step);

    std::erase_if(columns_, [&](const Column& column) {
      if (step.sheds(column.name)) dropped_by_[column.name] = step.id;
      return step.sheds(column.name);
    });
    if (step.spec().paged) write(step.option("pageCol"), Kind::integer, {});
    const bool own = step.spec().frame == Frame::own;
    write(step.option("outputCol"), step.output_kind, own ? Coordinates{true, step.id} : frame);
    for (const Param& param : step.spec().params) {
      if (param.rules.writes == Kind::null || step.option(param.name).empty()) continue;
      write(step.option(param.name), param.rules.writes, frame);
    }
  }

 private:
  const Column* find(std::string_view name) const {
    const auto column = std::ranges::find(columns_, name, &Column::name);
    return column == columns_.end() ? nullptr : &*column;
  }

  void write(std::string_view name, Kind kind, Coordinates frame) {
    const auto column = std::ranges::find(columns_, name, &Column::name);
    if (column == columns_.end()) {
      columns_.push_back({std::string(name), kind});
    } else {
      column->kind = kind;
    }
    frames_[std::string(name)] = std::move(frame);
  }

  void check(const Step& step, const Source& source) const {
    const Column* column = find(source.column);
    if (column == nullptr) {
      check_path(step, source.column);
      return;
    }
    const auto suits = [&](Kind wanted) { return convertible(column->kind, wanted); };
    if (source.kinds.empty() || std::ranges::any_of(source.kinds, suits)) return;
    std::vector<std::string_view> wanted;
    wanted.reserve(source.kinds.size());
    for (const Kind kind : source.kinds) wanted.push_back(kind_name(kind));
    fail<ConfigError>("{} needs {} in the column \"{}\", which holds {}.", step.id,
                      fmt::join(wanted, " or "), source.column, kind_name(column->kind));
  }

  /// For a name that is no column, but may be a dotted path into one.
  void check_path(const Step& step, std::string_view path) const {
    const std::string root(root_of(path));
    std::vector<std::string> names;
    if (const Column* column = find(root)) {
      const Value fields = describe_schemas()[kind_name(column->kind)];
      const std::string_view field = root_of(path.substr(root.size() + 1));
      if (fields.is_null() || !fields[field].is_null()) return;
      for (const auto& [name, type] : fields.get<Row>()) names.push_back(name);
      fail<ConfigError>(R"({} reads "{}", but {} has no field "{}". {})", step.id, path,
                        kind_name(column->kind), field, suggest(field, names));
    }
    if (const auto dropper = dropped_by_.find(root); dropper != dropped_by_.end()) {
      fail<ConfigError>("{} reads the column \"{}\", which {} removes. Unset its `keepInputData`.",
                        step.id, root, dropper->second);
    }
    for (const Column& column : columns_) names.push_back(column.name);
    fail<ConfigError>("{} reads the column \"{}\", which nothing writes before it. {}", step.id,
                      root, suggest(root, names));
  }

  Kind output_kind(const Step& step) const {
    if (step.spec().output != Kind::null || step.inputs.empty()) return step.spec().output;
    // A stage that declares no kinds at all, as users' may, can write anything.
    if (step.inputs.back().kinds.empty()) return Kind::null;
    const Column* last = find(step.inputs.back().column);
    return last != nullptr ? last->kind : Kind::null;
  }

  Coordinates frame_of(const Source& source) const {
    const auto frame = frames_.find(std::string(root_of(source.column)));
    return frame == frames_.end() ? Coordinates() : frame->second;
  }

  /// The frame that the step works in. Sets the scale that brings each input into it.
  Coordinates align(Step& step) {
    const Frame rule = step.spec().frame;
    Coordinates frame = step.inputs.empty() ? Coordinates() : frame_of(step.inputs[0]);
    const Value& resolution = step.stage.options()["resolution"];
    // A reader of a page's pictures places them on the page at its resolution.
    if (rule == Frame::page || (rule == Frame::own && step.spec().paged && !resolution.is_null())) {
      frame = {true, frame.picture, resolution.number()};
    }
    if (rule == Frame::points) frame = {true, frame.picture, 72};
    if (!frame.known && step.spec().paged) frame.known = true;
    if (!frame.known) return frame;

    for (auto* sources : {&step.inputs, &step.optional_inputs}) {
      for (Source& source : *sources) {
        const Column* column = find(source.column);
        const Coordinates given = frame_of(source);
        if (column == nullptr) continue;
        places_supplied_boxes_ |=
            !given.known && !step.spec().paged && std::ranges::any_of(source.kinds, has_boxes);
        if (!has_boxes(column->kind) || !given.known) continue;
        if (given.picture != frame.picture) {
          if (rule == Frame::merged) continue;
          fail<ConfigError>(
              R"({} cannot place the boxes of "{}" on "{}": they were found on {}.)", step.id,
              source.column, step.inputs[0].column,
              given.picture.empty() ? "the whole page" : "a picture from " + given.picture);
        }
        if (given.dpi > 0 && frame.dpi > 0) source.scale = frame.dpi / given.dpi;
      }
    }
    return frame;
  }

  static bool has_boxes(Kind kind) {
    return kind == Kind::document || kind == Kind::boxes || kind == Kind::ner ||
           kind == Kind::placement;
  }

  Columns columns_;
  std::map<std::string, Coordinates> frames_;
  std::map<std::string, std::string> dropped_by_;
  bool places_supplied_boxes_ = false;
};

}  // namespace

std::vector<std::string> stage_ids(const std::vector<Stage>& stages) {
  std::vector<std::string> ids;
  for (const Stage& stage : stages) {
    const auto taken = [&](const std::string& id) { return std::ranges::count(ids, id) > 0; };
    std::string id = stage.settings().id;
    if (id.empty()) {
      id = stage.spec().name;
      if (taken(id)) id += fmt::format("#{}", ids.size());
    }
    if (taken(id)) fail<ConfigError>("Two stages have the id \"{}\".", id);
    ids.push_back(std::move(id));
  }
  return ids;
}

std::vector<Step> make_steps(const std::vector<Stage>& stages) {
  const std::vector<std::string> ids = stage_ids(stages);
  std::vector<Step> steps;
  for (std::size_t i = 0; i < stages.size(); ++i) {
    try {
      Step step(stages[i], ids[i]);
      if (stages[i].settings().enabled) steps.push_back(std::move(step));
    } catch (const Error& error) {
      fail<ConfigError>("{} has a malformed `when`. {}", ids[i], error.what());
    }
  }
  plan_drops(steps);
  return steps;
}

Columns wire(std::vector<Step>& steps, const Columns& input) {
  Board board(input);
  for (Step& step : steps) board.pass(step);
  const bool scales = std::ranges::any_of(steps, scales_boxes);
  for (Step& step : steps) {
    if (step.spec().frame != Frame::page) continue;
    step.marks_image_files = scales;
    step.keeps_frame = board.places_supplied_boxes();
  }
  return board.columns();
}

}  // namespace octavo
