/// The Tesseract port, on the C API of the system's library.
#include "ports/tesseract.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <mutex>
#include <utility>

#include "base/fail.hpp"
#include "native/libraries.hpp"
#include "octavo/call.hpp"

namespace octavo {
namespace {

struct Handle;
struct Monitor;

/// The calls that we make, as tesseract/capi.h and leptonica/allheaders.h declare them.
#define OCTAVO_TESSERACT_CALLS(CALL)                                                         \
  CALL(TessBaseAPICreate, Handle*())                                                         \
  CALL(TessBaseAPIDelete, void(Handle*))                                                     \
  CALL(TessBaseAPISetVariable, int(Handle*, const char*, const char*))                       \
  CALL(TessBaseAPIInit2, int(Handle*, const char*, const char*, int))                        \
  CALL(TessBaseAPIGetDatapath, const char*(Handle*))                                         \
  CALL(TessBaseAPIGetLoadedLanguagesAsVector, char**(const Handle*))                         \
  CALL(TessBaseAPIGetAvailableLanguagesAsVector, char**(const Handle*))                      \
  CALL(TessBaseAPISetPageSegMode, void(Handle*, int))                                        \
  CALL(TessBaseAPISetImage, void(Handle*, const unsigned char*, int, int, int, int))         \
  CALL(TessBaseAPIRecognize, int(Handle*, Monitor*))                                         \
  CALL(TessBaseAPIGetTsvText, char*(Handle*, int))                                           \
  CALL(TessBaseAPIDetectOrientationScript, int(Handle*, int*, float*, const char**, float*)) \
  CALL(TessBaseAPIClear, void(Handle*))                                                      \
  CALL(TessBaseAPIClearAdaptiveClassifier, void(Handle*))                                    \
  CALL(TessMonitorCreate, Monitor*())                                                        \
  CALL(TessMonitorDelete, void(Monitor*))                                                    \
  CALL(TessMonitorSetCancelFunc, void(Monitor*, bool (*)(void*, int)))                       \
  CALL(TessDeleteText, void(const char*))                                                    \
  CALL(TessDeleteTextArray, void(char**))                                                    \
  CALL(setMsgSeverity, int(int))

struct Api {
#define OCTAVO_CALL(name, ...) std::add_pointer_t<__VA_ARGS__> name = nullptr;
  OCTAVO_TESSERACT_CALLS(OCTAVO_CALL)
#undef OCTAVO_CALL
  int (*omp_get_max_active_levels)() = [] { return 0; };
  void (*omp_set_max_active_levels)(int) = [](int) {};

  Api() {
    const SharedLibrary library(
        "libtesseract.so.5",
        "Install Tesseract 5 (on Debian or Ubuntu: apt install tesseract-ocr).");
#define OCTAVO_CALL(name, ...) library.bind(name, #name);
    OCTAVO_TESSERACT_CALLS(OCTAVO_CALL)
#undef OCTAVO_CALL
    try {
      library.bind(omp_get_max_active_levels, "omp_get_max_active_levels");
      library.bind(omp_set_max_active_levels, "omp_set_max_active_levels");
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a build without OpenMP is fine.
    }

    // Both libraries chatter on stderr, and both switches are global.
    constexpr int kLeptonicaSilent = 6;
    setMsgSeverity(kLeptonicaSilent);
    Handle* handle = TessBaseAPICreate();
    TessBaseAPISetVariable(handle, "debug_file", "/dev/null");
    TessBaseAPIDelete(handle);
  }
};

const Api& api() {
  static const Api loaded;
  return loaded;
}

/// Keeps OpenMP on the calling thread, where Tesseract would start four for each line. Unlike
/// OMP_THREAD_LIMIT, this setting is the thread's own, so the rest of the process keeps its
/// threads.
class OneThread {
 public:
  OneThread() : levels_(api().omp_get_max_active_levels()) { api().omp_set_max_active_levels(0); }
  OneThread(const OneThread&) = delete;
  OneThread& operator=(const OneThread&) = delete;
  ~OneThread() {
    // Before OpenMP 5 it was shared, so a 0 that we read may have been another engine's.
    if (levels_ != 0) api().omp_set_max_active_levels(levels_);
  }

 private:
  int levels_;
};

/// Tesseract frees its shared dictionaries when the process exits, after which an engine that
/// still refers to them cannot be deleted.
std::atomic<bool> exiting = false;

struct DeleteEngine {
  void operator()(Handle* handle) const {
    if (!exiting) api().TessBaseAPIDelete(handle);
  }
};
using Engine = std::unique_ptr<Handle, DeleteEngine>;

std::vector<std::string> take_strings(char** array) {
  std::vector<std::string> strings;
  for (char** item = array; *item != nullptr; ++item) strings.emplace_back(*item);
  api().TessDeleteTextArray(array);
  return strings;
}

[[noreturn]] void explain_missing(Handle* engine, const std::string& language, int oem) {
  const auto installed = take_strings(api().TessBaseAPIGetAvailableLanguagesAsVector(engine));
  const std::string folder = api().TessBaseAPIGetDatapath(engine);
  if (std::ranges::count(installed, language) != 0) {
    fail("Tesseract cannot load {}{}.traineddata: it is damaged, or has no model for oem {}.",
         folder, language, oem);
  }
  std::string package = language;
  std::ranges::replace(package, '_', '-');
  fail(
      "Tesseract has no data for the language \"{}\" in {} (it has: {}). Install it (on Debian or "
      "Ubuntu: apt install tesseract-ocr-{}), or set tessDataPath.",
      language, folder, installed.empty() ? "none" : fmt::to_string(fmt::join(installed, ", ")),
      package);
}

Engine start_engine(const TesseractOptions& options) {
  Engine engine(api().TessBaseAPICreate());
  const int status = api().TessBaseAPIInit2(
      engine.get(), options.data_path.empty() ? nullptr : options.data_path.c_str(),
      fmt::to_string(fmt::join(options.languages, "+")).c_str(), options.oem);
  if (status != 0) explain_missing(engine.get(), options.languages.at(0), options.oem);
  [[maybe_unused]] static const int watching = std::atexit([] { exiting = true; });
  // Tesseract is content with any one of the languages.
  const auto loaded = take_strings(api().TessBaseAPIGetLoadedLanguagesAsVector(engine.get()));
  for (const std::string& language : options.languages) {
    if (std::ranges::count(loaded, language) == 0) {
      explain_missing(engine.get(), language, options.oem);
    }
  }
  return engine;
}

bool is_cancelled(void* /*context*/, int /*words*/) {
  try {
    check_cancelled();
    return false;
  } catch (const Cancelled&) {
    return true;
  }
}

/// An engine serves one picture at a time, so there are as many as calls have ever overlapped.
class EnginePool final : public Tesseract {
 public:
  explicit EnginePool(TesseractOptions options) : options_(std::move(options)) {
    idle_.push_back(start_engine(options_));
  }

  std::string read_tsv(const Pixmap& grey, int psm) const override {
    Engine engine = take(grey, psm);
    const OneThread one_thread;
    const std::unique_ptr<Monitor, void (*)(Monitor*)> monitor(api().TessMonitorCreate(),
                                                               api().TessMonitorDelete);
    api().TessMonitorSetCancelFunc(monitor.get(), is_cancelled);
    const int status = api().TessBaseAPIRecognize(engine.get(), monitor.get());
    check_cancelled();
    const std::unique_ptr<char, void (*)(const char*)> tsv(
        status == 0 ? api().TessBaseAPIGetTsvText(engine.get(), 0) : nullptr, api().TessDeleteText);
    if (!tsv) fail("Tesseract could not read an image of {} by {}.", grey.width(), grey.height());
    give_back(std::move(engine));
    return tsv.get();
  }

  std::optional<ScriptReading> detect_script(const Pixmap& grey) const override {
    Engine engine = take(grey, /*psm=*/0);
    const OneThread one_thread;
    int degrees = 0;
    float degrees_confidence = 0;
    const char* script = nullptr;  // The engine's own, whatever capi.h says.
    float script_confidence = 0;
    std::optional<ScriptReading> reading;
    if (api().TessBaseAPIDetectOrientationScript(engine.get(), &degrees, &degrees_confidence,
                                                 &script, &script_confidence) != 0) {
      reading = {script, script_confidence, degrees, degrees_confidence};
    }
    give_back(std::move(engine));
    return reading;
  }

 private:
  Engine take(const Pixmap& grey, int psm) const {
    Engine engine;
    if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
      engine = std::move(idle_.back());
      idle_.pop_back();
    }
    if (!engine) engine = start_engine(options_);
    api().TessBaseAPISetPageSegMode(engine.get(), psm);
    api().TessBaseAPISetImage(engine.get(), grey.row(0), grey.width(), grey.height(), 1,
                              static_cast<int>(grey.stride()));
    return engine;
  }

  void give_back(Engine engine) const {
    api().TessBaseAPIClear(engine.get());
    // What it learnt from this picture would make the next result depend on the schedule.
    api().TessBaseAPIClearAdaptiveClassifier(engine.get());
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(engine));
  }

  TesseractOptions options_;
  mutable std::mutex mutex_;
  mutable std::vector<Engine> idle_;
};

}  // namespace

std::unique_ptr<Tesseract> load_tesseract(const TesseractOptions& options) {
  return std::make_unique<EnginePool>(options);
}

}  // namespace octavo
