/// Runs a pipeline for Python, without the GIL.
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "base/fail.hpp"
#include "bindings.hpp"
#include "imaging/pictures.hpp"
#include "native/model_store.hpp"
#include "octavo/pipeline.hpp"
#include "pipeline/runner.hpp"
#include "pipeline/values.hpp"
#include "pipeline/wiring.hpp"
#include "values.hpp"

namespace octavo::python {
namespace {

using NamedKinds = std::vector<std::pair<std::string, std::string>>;

Columns columns_of(const NamedKinds& named) {
  Columns columns;
  for (const auto& [name, kind] : named) columns.push_back({name, kind_named(kind)});
  return columns;
}

/// Some of a pipeline's enabled stages, wired as part of the whole. Spark runs one between two
/// shuffles, and must lose neither a column that a later stage reads nor the scale of a box.
struct Segment {
  Columns input;  ///< Those of the whole pipeline.
  std::size_t first = 0;
  std::size_t last = 0;

  /// The wired steps up to `last`, and the columns that they leave.
  std::pair<std::vector<Step>, Columns> wired(const Pipeline& pipeline) const {
    std::vector<Step> steps = make_steps(pipeline.stages());
    if (first > last || last > steps.size()) fail("The pipeline has no such segment.");
    steps.erase(steps.begin() + static_cast<std::ptrdiff_t>(last), steps.end());
    Columns output = wire(steps, input);
    steps.erase(steps.begin(), steps.begin() + static_cast<std::ptrdiff_t>(first));
    return {std::move(steps), std::move(output)};
  }
};

/// Downloads report from workers, which must not wait for the GIL, so their news waits here.
std::mutex downloads_mutex;
std::map<std::string, DownloadProgress, std::less<>> downloads;

void note_download(const DownloadProgress& progress) {
  const std::scoped_lock lock(downloads_mutex);
  downloads[std::string(progress.name)] = progress;
}

auto take_downloads() {
  const std::scoped_lock lock(downloads_mutex);
  return std::exchange(downloads, {});
}

/// Draws and encodes the row's Images here, on a worker, where a failure is still a value.
void encode_images(Row& row) {
  for (const auto& [name, value] : Row(row)) {
    const auto* image = value.get_if<Image>();
    if (image == nullptr || !image->data) continue;
    Image encoded = *image;
    try {
      encoded.data = image_from_bytes(image->data->encoded().load()).data;
    } catch (const Error& error) {
      encoded = {.path = image->path, .exception = std::string("Image: ") + error.what()};
    }
    row.set(name, std::move(encoded));
  }
}

class Run {
 public:
  Run(Pipeline pipeline, nb::iterator rows, const std::optional<Segment>& segment,
      nb::handle options, nb::callable on_download)
      : pipeline_(std::move(pipeline)),
        rows_(std::move(rows)),
        on_download_(std::move(on_download)) {
    RunOptions running = run_options(from_python(options));
    RowSource source = [this] { return next_input(); };
    stream_ = std::make_shared<Stream>(
        segment ? Stream(std::make_unique<Runner>(segment->wired(pipeline_).first,
                                                  std::move(source), std::move(running)))
                : pipeline_.stream(std::move(source), std::move(running)));
  }
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  ~Run() { close(); }

  Value next() {
    std::optional<Row> row;
    if (std::shared_ptr<Stream> held = stream_) {
      const nb::gil_scoped_release released;
      const std::shared_ptr<Stream> stream = std::move(held);
      row = stream->next();
    }
    if (!row) throw nb::stop_iteration();
    return std::move(*row);
  }

  /// Waits for the workers without the GIL, which one in a Python stage needs in order to end.
  void close() {
    std::shared_ptr<Stream> stream = std::move(stream_);
    const nb::gil_scoped_release released;
    if (stream) stream->cancel();
    stream.reset();
  }

  std::map<std::string, double> stage_milliseconds() {
    const std::scoped_lock lock(times_mutex_);
    return milliseconds_;
  }

 private:
  RunOptions run_options(const Value& given) {
    RunOptions options{.threads = static_cast<int>(given["threads"].get<std::int64_t>()),
                       .password = given["password"].get<std::string>(),
                       .vars = given["vars"].get<Row>(),
                       .on_progress = [this](const Progress&) { attend(); }};
    options.on_stage = [this](const StageEvent& event) {
      const std::scoped_lock lock(times_mutex_);
      milliseconds_[std::string(event.stage)] += event.milliseconds;
    };
    if (given["encode"].get<bool>()) options.finish = encode_images;
    return options;
  }

  /// A cell that cannot be read becomes a failure in its own row.
  std::optional<Row> next_input() {
    const nb::gil_scoped_acquire acquired;
    const nb::object item = nb::steal(PyIter_Next(rows_.ptr()));
    if (PyErr_Occurred() != nullptr) throw nb::python_error();
    if (!item.is_valid()) return std::nullopt;
    std::vector<Row::Entry> row;
    for (const auto [key, cell] : nb::cast<nb::dict>(item)) {
      const auto name = nb::cast<std::string>(key);
      try {
        row.emplace_back(name, from_python(cell));
      } catch (const Error& error) {
        const auto message = fmt::format("Cannot use the column \"{}\". {}", name, error.what());
        row.emplace_back(name, failed(Kind::record, "", message));
      }
    }
    return Row(std::move(row));
  }

  /// Lets Ctrl-C through, and passes on the progress of downloads.
  void attend() const {
    const nb::gil_scoped_acquire acquired;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    for (const auto& [name, progress] : take_downloads()) {
      on_download_(to_python(name), progress.done, progress.total, progress.finished);
    }
  }

  Pipeline pipeline_;
  nb::iterator rows_;
  nb::callable on_download_;
  std::mutex times_mutex_;
  std::map<std::string, double> milliseconds_;
  std::shared_ptr<Stream> stream_;  ///< Guarded by the GIL. Shared with a thread that is in `next`.
};

}  // namespace

void bind_runs(nb::module_& module) {
  on_download_progress(note_download);

  nb::class_<Segment>(module, "Segment")
      .def("__init__", [](Segment* self, const NamedKinds& input, std::size_t first,
                          std::size_t last) { new (self) Segment{columns_of(input), first, last}; })
      .def("scopes",
           [](const Segment& self, const Pipeline& pipeline) {
             std::vector<int> scopes;
             for (const Step& step : self.wired(pipeline).first) {
               scopes.push_back(static_cast<int>(step.scope()));
             }
             return scopes;
           })
      .def("output_columns", [](const Segment& self, const Pipeline& pipeline) {
        NamedKinds named;
        for (const Column& column : self.wired(pipeline).second) {
          named.emplace_back(column.name, kind_name(column.kind));
        }
        return named;
      });

  nb::class_<Run>(module, "Run")
      .def(nb::init<Pipeline, nb::iterator, const std::optional<Segment>&, nb::handle,
                    nb::callable>(),
           nb::arg("pipeline"), nb::arg("rows"), nb::arg("segment").none(), nb::arg("options"),
           nb::arg("on_download"))
      .def("__iter__", [](nb::object self) { return self; })
      .def("__next__", &Run::next)
      .def("close", &Run::close)
      .def("stage_milliseconds", &Run::stage_milliseconds);
}

}  // namespace octavo::python
