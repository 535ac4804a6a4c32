#include "run.hpp"

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <utility>

#include "base/fail.hpp"
#include "base/suggest.hpp"
#include "job_folder.hpp"
#include "octavo/json.hpp"
#include "pipeline/condition.hpp"
#include "pipeline/crew.hpp"
#include "pipeline/page_range.hpp"
#include "pipeline/sources.hpp"
#include "pipeline/values.hpp"
#include "terminal.hpp"

namespace octavo::cli {
namespace {

namespace fs = std::filesystem;

volatile std::sig_atomic_t interrupted = 0;

/// The first signal ends the run tidily; a second ends the process at once.
void stop_on_signals() {
  struct sigaction action{};
  action.sa_handler = [](int) { interrupted = 1; };
  action.sa_flags = SA_RESETHAND;
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

Pipeline load_pipeline(const std::string& name) {
  const std::vector<std::string> built_ins = Pipeline::built_in_names();
  if (std::ranges::find(built_ins, name) != built_ins.end()) return Pipeline::built_in(name);
  const std::ifstream file(name, std::ios::binary);
  if (!file || fs::is_directory(name)) {
    fail("\"{}\" is neither a readable file nor a built-in pipeline. {}", name,
         suggest(name, built_ins));
  }
  try {
    return Pipeline::from_json((std::ostringstream() << file.rdbuf()).str());
  } catch (const Error& error) {
    fail("{}: {}", name, error.what());
  }
}

/// Shell text as JSON if it is that, and otherwise as a string.
Value loose_json(const std::string& text) {
  try {
    return parse_json(text);
  } catch (const Error&) {
    return text;
  }
}

/// Shell text as a value of the parameter's type: a list may be written "eng,deu".
Value parameter_value(const Param* param, const std::string& text) {
  if (param == nullptr || (param->nullable && text == "null")) return loose_json(text);
  if (param->type == ParamType::string) return text;
  if (param->type != ParamType::strings || text.starts_with('[')) return loose_json(text);
  List items;
  std::istringstream stream(text);
  for (std::string item; std::getline(stream >> std::ws, item, ',');) items.emplace_back(item);
  return items;
}

Pipeline with_setting(const Pipeline& pipeline, const std::string& setting) {
  const std::size_t equals = setting.find('=');
  const std::size_t dot = setting.rfind('.', equals);
  if (equals == std::string::npos || dot == std::string::npos) {
    fail("--set takes STAGE.PARAM=VALUE, not \"{}{}\".", setting.substr(0, equals),
         equals == std::string::npos ? "" : "=...");
  }
  const std::string stage = setting.substr(0, dot);
  const std::string name = setting.substr(dot + 1, equals - dot - 1);
  const Param* param = nullptr;
  for (const Stage& one : pipeline.stages()) {
    if (one.settings().id == stage || one.spec().is_called(stage.substr(0, stage.find('#')))) {
      param = one.spec().param(name);
    }
  }
  return pipeline.with(stage, name, parameter_value(param, setting.substr(equals + 1)));
}

Pipeline configured_pipeline(const Request& request) {
  Pipeline pipeline = load_pipeline(request.pipeline);
  for (const std::string& setting : request.settings) pipeline = with_setting(pipeline, setting);
  if (request.pages.empty()) return pipeline;
  std::vector<Stage> stages = pipeline.stages();
  const auto paged = [](const Stage& stage) { return stage.spec().paged; };
  if (request.rows.empty() && std::ranges::none_of(stages, paged)) {
    fail("--pages needs a pipeline that reads pages.");
  }
  for (Stage& stage : stages) {
    if (stage.spec().paged) stage = stage.with("pages", request.pages);
  }
  return Pipeline(std::move(stages));
}

Row parse_vars(const std::vector<std::string>& assignments, const Pipeline& pipeline) {
  std::vector<std::string> tested;
  for (const Stage& stage : pipeline.stages()) {
    std::ranges::copy(Condition(stage.settings().when).vars(), std::back_inserter(tested));
  }
  Row vars;
  for (const std::string& assignment : assignments) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string::npos) fail("--var takes NAME=VALUE, not \"{}\".", assignment);
    const std::string name = assignment.substr(0, equals);
    if (std::ranges::count(tested, name) == 0) {
      fail("No condition of the pipeline tests the var \"{}\". {}", name, suggest(name, tested));
    }
    vars.set(name, loose_json(assignment.substr(equals + 1)));
  }
  return vars;
}

bool is_one_of(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, name) > 0;
}

std::vector<std::string> written_columns(const Pipeline& pipeline) {
  std::vector<std::string> columns;
  for (const Stage& stage : pipeline.stages()) {
    if (!stage.settings().enabled) continue;
    for (const Param& param : stage.spec().params) {
      if (param.name != "outputCol" && param.rules.writes == Kind::null) continue;
      const auto* column = stage.options()[param.name].get_if<std::string>();
      if (column == nullptr) continue;
      std::erase(columns, *column);
      columns.push_back(*column);
    }
  }
  return columns;
}

/// A request, checked and ready to run.
class Job {
 public:
  explicit Job(const Request& request)
      : request_(request),
        pipeline_(configured_pipeline(request)),
        output_(is_one_of(request.output, {"-", "/dev/stdout"}) ? "" : request.output) {
    if (request.inputs.empty() == request.rows.empty()) fail("Give either INPUT files or --rows.");
    options_ = {.threads = static_cast<int>(Crew::size_for(request.threads)),
                .password = request.password,
                .timing = request.timing,
                .vars = parse_vars(request.vars, pipeline_)};
    const bool json_name = is_one_of(named_format(output_), {"jsonl", "json", "ndjson"});
    renderer_.jsonl = request.format.empty() ? json_name : request.format == "jsonl";
    renderer_.written_columns = written_columns(pipeline_);
    if (request.timing && !renderer_.jsonl) fail("--timing needs --format jsonl.");
    protected_.add(request.pipeline);
    protected_.add(request.rows);
    open_destination(request.rows.empty() ? open_files() : open_rows());
  }

  Status run() {
    stop_on_signals();
    ProgressBar bar(files_.size());
    options_.on_progress = [&](const Progress& progress) {
      if (interrupted != 0) throw Cancelled();
      bar.update(progress);
    };
    options_.finish = [this](Row& row) { renderer_.render(row); };
    Stream stream = pipeline_.stream(request_.rows.empty() ? file_rows(files_) : rows_, options_);
    while (const std::optional<Row> row = stream.next()) {
      const Result result = renderer_.result(*row);
      destination_->write(result);
      if (!result.failure.empty()) report_failure(result);
    }
    if (interrupted != 0) throw Cancelled();
    destination_->finish();
    if (failures_ > 1) report(fmt::format("{} rows failed.", failures_));
    return failures_ > 0 ? kSomeFailed : kAllRead;
  }

 private:
  // Each of these returns the pipeline's final columns, so wiring is checked before any writing.
  Columns open_files() {
    Columns columns = pipeline_.output_columns({{"path", Kind::string}, {"content", Kind::bytes}});
    files_ = find_inputs(request_.inputs, output_);
    for (const InputFile& file : files_) protected_.add(file.path);
    return columns;
  }
  Columns open_rows() {
    // An early row's result must not replace a later row's file, so all are noted first if they can
    // be.
    if (fs::exists(output_) && request_.rows != "-" && fs::is_regular_file(request_.rows)) {
      const RowSource all = json_rows(request_.rows, [](const std::string&) {});
      while (const std::optional<Row> row = all()) protect(*row);
    }
    RowSource rest = chosen_rows(json_rows(request_.rows, [this](const std::string& problem) {
      report(problem);
      ++failures_;
    }));
    std::optional<Row> first = rest();
    if (!first && failures_ > 0) fail("{} holds no rows.", request_.rows);
    const Columns columns = first ? pipeline_.output_columns(columns_of(*first)) : Columns();
    rows_have_paths_ = first && (*first)["path"].kind() == Kind::string;
    rows_ = starting_with(std::move(first), std::move(rest));
    return columns;
  }

  /// A row that names its page escapes a reader's range of pages, so `--pages` is applied here.
  RowSource chosen_rows(RowSource rows) {
    return [this, rows = std::move(rows), range = PageRange(request_.pages)] {
      for (;;) {
        std::optional<Row> row = rows();
        if (!row) return row;
        protect(*row);
        const std::optional<int> page = page_in(*row, "page");
        if (!page || is_unopened(*row) || range.contains(*page)) return row;
      }
    };
  }

  void protect(const Row& row) {
    const auto* path = row["path"].get_if<std::string>();
    if (path == nullptr || output_.empty()) return;
    protected_.add(*path);
    protected_.refuse(output_);
  }

  void open_destination(const Columns& columns) {
    const Separator separator(renderer_.jsonl, files_.size() > 1 || rows_have_paths_);
    const std::string format = named_format(output_);
    if (fs::is_directory(output_) ||
        (!output_.empty() && !output_.has_extension() && !fs::exists(output_))) {
      choose_artefacts(columns, {Kind::image, Kind::pdf});
      open_folder();
      return;
    }
    protected_.refuse(output_);
    if (is_one_of(format, {"tif", "tiff", "bmp", "gif", "heic", "avif", "jp2"})) {
      fail("Cannot write {}: an image is written as .png, .jpg or .webp.", request_.output);
    }
    if (!is_one_of(format, {"pdf", "png", "jpg", "webp"})) {
      if (is_one_of(request_.pipeline, {"redact", "searchable"})) {
        fail("Say where the result goes, with -o OUT.pdf or -o FOLDER.");
      }
      destination_ = text_destination(output_, separator);
      return;
    }
    const Kind kind = format == "pdf" ? Kind::pdf : Kind::image;
    choose_artefacts(columns, {kind});
    auto& chosen = renderer_.artefact_columns;
    if (chosen.empty()) fail("This pipeline makes no {} for {}.", kind_name(kind), request_.output);
    chosen.erase(chosen.begin(), chosen.end() - 1);
    // A redaction's report has warnings, whichever pipeline made it.
    const auto redacts = [](const Stage& stage) { return stage.spec().is_called("Redact"); };
    const bool prints =
        std::ranges::any_of(pipeline_.stages(), redacts) || !request_.format.empty();
    destination_ =
        artefact_destination(output_, prints ? text_destination("", separator) : nullptr);
  }

  /// A PDF of the whole file, if the pipeline makes one, is its only file worth having.
  void choose_artefacts(Columns columns, std::initializer_list<Kind> kinds) {
    const std::vector<std::string>& written = renderer_.written_columns;
    std::ranges::stable_sort(
        columns, {}, [&](const Column& column) { return std::ranges::find(written, column.name); });
    for (const Column& column : columns) {
      if (std::ranges::count(kinds, column.kind) == 0) continue;
      const bool whole_file = column.kind == Kind::pdf &&
                              std::ranges::any_of(pipeline_.stages(), [&](const Stage& stage) {
                                return stage.spec().scope >= Scope::file &&
                                       stage.options().get<std::string>("outputCol") == column.name;
                              });
      if (whole_file) renderer_.artefact_columns.clear();
      if (whole_file || !renderer_.whole_file) renderer_.artefact_columns.push_back(column.name);
      renderer_.whole_file |= whole_file;
    }
  }

  void open_folder() {
    List recipe{OCTAVO_VERSION,  request_.rows, renderer_.jsonl,
                options_.timing, options_.vars, pipeline_.descriptors()};
    auto folder =
        std::make_unique<JobFolder>(output_, renderer_.jsonl, to_json(recipe), protected_);
    const std::size_t all = files_.size();
    files_ = folder->unfinished(files_);
    if (files_.size() < all)
      report(fmt::format("{} of {} files are already done.", all - files_.size(), all));
    destination_ = std::move(folder);
  }

  /// A failure that repeats on every page, such as a missing model, is spelled out once.
  void report_failure(const Result& result) {
    ++failures_;
    const bool again = std::exchange(last_failure_, result.failure) == result.failure;
    const std::string page = result.page > 0 ? fmt::format(", page {}", *result.page + 1) : "";
    report(
        fmt::format("{}{}: {}", result.path, page, again ? "The same failure." : result.failure));
  }

  const Request& request_;
  Pipeline pipeline_;
  fs::path output_;
  RunOptions options_;
  Renderer renderer_;
  ProtectedFiles protected_;
  std::vector<InputFile> files_;
  RowSource rows_;
  bool rows_have_paths_ = false;
  std::unique_ptr<Destination> destination_;
  std::size_t failures_ = 0;
  std::string last_failure_;
};

}  // namespace

Status run(const Request& request) {
  std::optional<Job> job;
  try {
    job.emplace(request);
  } catch (const std::exception& error) {
    throw ConfigError(error.what());
  }
  return job->run();
}

}  // namespace octavo::cli
