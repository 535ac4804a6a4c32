/// The PDF port: each call goes to a worker process.
#include "ports/pdf.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <atomic>
#include <charconv>
#include <filesystem>
#include <mutex>

#include "base/fail.hpp"
#include "imaging/limits.hpp"
#include "native/environment.hpp"
#include "native/pdf_pool.hpp"

namespace octavo {
namespace pdf {
namespace {

using Verb = Request::Verb;

Seconds time_limit() {
  const std::string text = environment({"OCTAVO_PDF_TIME_LIMIT"}).value_or("60");
  double seconds = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), seconds);
  if (*end != '\0' || !(seconds > 0)) {
    fail("OCTAVO_PDF_TIME_LIMIT must be a number of seconds above 0, not \"{}\".", text);
  }
  return Seconds(seconds);
}

/// Gives descriptors for a PDF. It holds none itself, since rows may keep thousands of files.
class Original {
 public:
  explicit Original(const Bytes& file)
      : bytes_(file.file().empty() ? file
                                   : Bytes::from_file(std::filesystem::absolute(file.file()))) {}

  std::shared_ptr<const Descriptor> descriptor() {
    const std::scoped_lock lock(mutex_);
    if (!bytes_.file().empty()) return std::make_shared<Descriptor>(open_unchanged());
    auto copy = copy_.lock();
    if (!copy) {
      copy_ = copy = std::make_shared<Descriptor>(shared_memory());
      if (!write_at(copy->get(), bytes_.view().data(), bytes_.size(), 0)) {
        system_failed("Cannot pass the PDF to its worker");
      }
    }
    return copy;
  }

 private:
  Descriptor open_unchanged() {
    Descriptor file(open(bytes_.file().c_str(), O_RDONLY | O_CLOEXEC));
    struct stat status{};
    if (file.get() < 0 || fstat(file.get(), &status) != 0) {
      system_failed(("Cannot read " + bytes_.file()).c_str());
    }
    const Version now{status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
    if (version_.value_or(now) != now) fail("The PDF changed while it was being read.");
    version_ = now;
    return file;
  }

  using Version = std::array<std::int64_t, 3>;
  Bytes bytes_;
  std::mutex mutex_;
  std::optional<Version> version_;
  std::weak_ptr<const Descriptor> copy_;  ///< Of bytes in memory: all workers share it.
};

class RemoteFile final : public PdfFile {
 public:
  RemoteFile(const Bytes& file, std::string password)
      : original_(std::make_shared<Original>(file)), password_(std::move(password)) {
    count_ = with_worker({}, [&](const Lease& worker, const Request&) { return open_in(worker); });
  }
  RemoteFile(const RemoteFile&) = delete;
  RemoteFile& operator=(const RemoteFile&) = delete;
  ~RemoteFile() override {
    original_.reset();
    Lease::tidy_all();
  }

  int page_count() const override { return count_; }
  PdfPage page(int index) const override {
    return ask<PdfPage>({.verb = Verb::page, .page = index});
  }
  PdfContent content(int index) const override {
    return ask<PdfContent>({.verb = Verb::content, .page = index});
  }
  Pixmap render(int index, const PdfView& view) const override {
    return ask<Pixmap>({.verb = Verb::render, .page = index, .view = view});
  }
  Pixmap picture(int index, int picture, std::optional<double> seconds_allowed) const override {
    return ask<Pixmap>({.verb = Verb::picture, .page = index, .picture = picture}, seconds_allowed);
  }

 private:
  /// A worker may die of something other than this page, such as a shortage of memory, so a page
  /// fails only if it kills two.
  template <class F>
  std::invoke_result_t<F, const Lease&, const Request&> with_worker(Request request, F use) const {
    request.document = id_;
    try {
      return use(Lease(request), request);
    } catch (const Crash&) {
      return use(Lease(request, true), request);
    }
  }

  int open_in(const Lease& worker) const {
    auto file = original_->descriptor();
    Message reply = worker->ask(Message(Request{.document = id_}, password_), limit_, file->get());
    worker->add({id_, original_, std::move(file)});
    return reply.take<int>();
  }

  template <class T>
  T ask(const Request& question, std::optional<double> seconds_allowed = {}) const {
    return with_worker(question, [&](const Lease& worker, const Request& request) {
      if (!worker->has(id_)) open_in(worker);
      Message reply =
          worker->ask(Message(request), Seconds(seconds_allowed.value_or(limit_.count())));
      if constexpr (std::is_same_v<T, Pixmap>) {
        return take_pixels(reply);
      } else {
        return reply.take<T>();
      }
    });
  }

  static Pixmap take_pixels(Message& reply) {
    const auto [size, channels] = reply.take<Pixels>();
    check_pixels(size.width, size.height);
    Pixmap pixels(size, channels == 1 ? 1 : 3);
    if (!read_at(reply.descriptor(), pixels.row(0), pixels.stride() * size.height, 0)) {
      system_failed("Cannot take the page from the PDF worker");
    }
    return pixels;
  }

  static inline std::atomic<std::uint64_t> last_id = 0;
  std::uint64_t id_ = ++last_id;
  Seconds limit_ = time_limit();
  std::shared_ptr<Original> original_;
  std::string password_;
  int count_ = 0;
};

}  // namespace
}  // namespace pdf

PdfFilePtr load_pdf(const Bytes& file, const std::string& password) {
  return std::make_shared<pdf::RemoteFile>(file, password);
}

}  // namespace octavo
