/// octavo-pdf LIBPDFIUM: runs the PDFium adapter for the process that started it, which speaks to
/// it on standard input.
#include <dlfcn.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <map>

#include "base/fail.hpp"
#include "native/pdf_worker/file_reader.hpp"
#include "native/pdf_worker/protocol.hpp"
#include "pdf/document.hpp"

namespace octavo::pdf {
namespace {

constexpr int kSocket = STDIN_FILENO;
constexpr rlim_t kMaxMemory = rlim_t{4} << 30;

Pdfium load_pdfium(const char* path) {
  void* library = dlopen(path, RTLD_LAZY);
  if (library == nullptr) fail("{}. Run `pip install --force-reinstall pypdfium2`.", dlerror());
  const auto bind = [&]<class F>(F*& function, const char* name) {
    function = reinterpret_cast<F*>(dlsym(library, name));
    if (function == nullptr) fail("PDFium lacks {}. Run `pip install --upgrade pypdfium2`.", name);
  };
  Pdfium api;
#define OCTAVO_BIND(result, name, arguments) bind(api.name, #name);
  OCTAVO_PDFIUM_FUNCTIONS(OCTAVO_BIND)
#undef OCTAVO_BIND
  api.FPDF_InitLibrary();
  return api;
}

/// The memory in which pixels go back. It is kept from page to page, since new pages are slow.
class Canvas {
 public:
  Pixmap pixmap(Size size, int channels) {
    const auto stride = static_cast<std::size_t>(size.width) * channels;
    const std::size_t length = stride * size.height;
    if (length > length_ || length < length_ / 8) {
      length_ = 0;
      memory_ = shared_memory();
      void* data = ftruncate(memory_.get(), static_cast<off_t>(length)) != 0
                       ? MAP_FAILED
                       : mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE,
                              memory_.get(), 0);
      if (data == MAP_FAILED) system_failed("Cannot make room for the page's pixels");
      data_.reset(static_cast<std::uint8_t*>(data), [length](void* p) { munmap(p, length); });
      length_ = length;
    }
    return {size, channels, stride, data_};
  }

  /// Puts `pixels` here, unless this is where they were drawn.
  Pixels hold(const Pixmap& pixels) {
    if (pixels.row(0) != data_.get()) {
      Pixmap copy = pixmap(pixels.size(), pixels.channels());
      for (int y = 0; y < copy.height(); ++y)
        std::memcpy(copy.row(y), pixels.row(y), copy.stride());
    }
    return {pixels.size(), pixels.channels()};
  }
  int descriptor() const { return memory_.get(); }

 private:
  Descriptor memory_;
  std::shared_ptr<std::uint8_t> data_;
  std::size_t length_ = 0;
};

/// A file of which PDFium reads only what it needs.
class FileSource final : public Source {
 public:
  FileSource(const Pdfium& api, Canvas& canvas, Descriptor file)
      : api_(api), canvas_(canvas), file_(std::move(file)) {}

  Address load(Address password) override {
    if (bytes_read_ > 0) malloc_trim(0);  // What the last opening held.
    return api_.FPDF_LoadCustomDocument(reinterpret_cast<Address>(&access_), password);
  }
  std::uint64_t bytes_read() const override { return bytes_read_; }
  std::uint64_t size() const override { return file_.size(); }
  bool read(std::uint64_t offset, char* data, std::size_t count) override {
    if (file_.read(offset, data, count)) return true;
    read_failed = read_failed || offset + count <= size();
    return false;
  }
  Pixmap canvas(Size size, int channels) override { return canvas_.pixmap(size, channels); }

  /// PDFium would take a part that could not be read for one that is not there.
  static void check_reads() {
    if (std::exchange(read_failed, false)) {
      fail("The PDF could not be read to its end. Was it changed, or its drive lost?");
    }
  }

 private:
  static int get_block(FileSource* self, ULong offset, char* data, ULong size) {
    self->bytes_read_ += size;
    return self->read(offset, data, size) ? 1 : 0;
  }

  /// FPDF_FILEACCESS.
  struct Access {
    ULong length;
    decltype(&get_block) callback;
    FileSource* self;
  };

  static inline bool read_failed = false;
  const Pdfium& api_;
  Canvas& canvas_;
  FileReader file_;
  Access access_{file_.size(), get_block, this};
  std::uint64_t bytes_read_ = 0;
};

class Server {
 public:
  explicit Server(const char* library) : library_(library) {}

  void serve(Message& message) {
    const auto request = message.take<Request>();
    if (request.verb == Request::Verb::close) {
      documents_.erase(request.document);
      return;
    }
    const bool drawn =
        request.verb == Request::Verb::render || request.verb == Request::Verb::picture;
    try {
      const Message reply = answer(request, message);
      FileSource::check_reads();
      reply.send(kSocket, drawn ? canvas_.descriptor() : -1);
    } catch (const std::bad_alloc&) {
      Message(std::string("The page needs more memory than there is.")).send(kSocket);
      _exit(1);  // The exception may have left PDFium halfway through a change.
    } catch (const std::exception& error) {
      Message(std::string(error.what())).send(kSocket);
    }
  }

 private:
  Message answer(const Request& request, Message& rest) {
    const std::string ok;
    if (request.verb == Request::Verb::open) {
      if (!api_) api_ = load_pdfium(library_);
      const auto password = rest.take<std::string>();
      auto source = std::make_unique<FileSource>(*api_, canvas_, rest.take_descriptor());
      const PdfFilePtr file = open_document(*api_, std::move(source), password);
      documents_[request.document] = file;
      return Message(ok, file->page_count());
    }
    const PdfFile& file = *documents_.at(request.document);
    switch (request.verb) {
      case Request::Verb::page:
        return Message(ok, file.page(request.page));
      case Request::Verb::content:
        return Message(ok, file.content(request.page));
      case Request::Verb::render:
        return Message(ok, canvas_.hold(file.render(request.page, request.view)));
      default:
        return Message(ok, canvas_.hold(file.picture(request.page, request.picture, {})));
    }
  }

  const char* library_;
  std::optional<Pdfium> api_;
  Canvas canvas_;
  std::map<std::uint64_t, PdfFilePtr> documents_;
};

/// An idle worker sees its socket close. A busy one looks for its parent each second, because
/// PR_SET_PDEATHSIG would also fire when only the thread that started it ends.
void die_with_parent() {
  static const pid_t parent = getppid();
  (void)std::signal(SIGALRM, [](int) {
    if (getppid() != parent) _exit(1);
    alarm(1);
  });
}

void confine() {
  syscall(SYS_close_range, STDERR_FILENO + 1, ~0U, 0);  // Whatever the parent left inheritable.
  (void)std::signal(SIGXFSZ, SIG_IGN);
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)  // They reserve terabytes.
  const rlimit memory{kMaxMemory, kMaxMemory};
  setrlimit(RLIMIT_DATA, &memory);
#endif
}

}  // namespace
}  // namespace octavo::pdf

int main(int argc, char** argv) {
  using namespace octavo::pdf;
  if (argc != 2) {
    (void)std::fputs("Octavo starts this program by itself, to read PDFs.\n", stderr);
    return 2;
  }
  confine();
  die_with_parent();
  // Otherwise each page's memory goes back to the system, and is faulted in again: 5% of the time.
  mallopt(M_TRIM_THRESHOLD, 32 << 20);
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
  Server server(argv[1]);
  while (auto message = Message::receive(kSocket, [] {})) {
    alarm(1);
    server.serve(*message);
    alarm(0);
  }
  _exit(0);
}
