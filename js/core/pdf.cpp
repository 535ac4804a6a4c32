/// Runs the PDFium adapter on the module that js/src/ports/pdfium.ts loads.
#include "ports/pdf.hpp"

#include <climits>
#include <memory>
#include <utility>

#include "base/fail.hpp"
#include "host.hpp"
#include "pdf/document.hpp"
#include "pdf/memory.hpp"

namespace octavo {
namespace {

using js::val;
using pdf::Address;

class WebPdfium final : pdf::Heap {
 public:
  WebPdfium() : module_(js::call(js::host(), "loadPdfium")) {
#define OCTAVO_LINK(result, name, arguments) link(api_.name, #name);
    OCTAVO_PDFIUM_FUNCTIONS(OCTAVO_LINK)
#undef OCTAVO_LINK
    link(malloc_, "malloc");
    link(free_, "free");
    link(write_, "write");
    link(read_, "read");
    api_.heap = this;
  }

  const pdf::Pdfium& api() const { return api_; }

 private:
  template <class Function>
  void link(Function*& pointer, const char* name) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a function pointer is an index in the table.
    pointer = reinterpret_cast<Function*>(js::call(module_, "link", name).as<Address>());
  }

  Address allocate(std::size_t size) const override { return malloc_(size); }
  void release(Address address) const override { free_(address); }
  void write(Address to, const void* from, std::size_t size) const override {
    write_(to, from, size);
  }
  void read(void* to, Address from, std::size_t size) const override { read_(to, from, size); }

  val module_;
  pdf::Pdfium api_;
  Address (*malloc_)(std::size_t) = nullptr;
  void (*free_)(Address) = nullptr;
  void (*write_)(Address, const void*, std::size_t) = nullptr;
  void (*read_)(void*, Address, std::size_t) = nullptr;
};

/// A file that is copied whole into PDFium's memory.
class WebSource final : public pdf::Source {
 public:
  WebSource(const pdf::Pdfium& api, Bytes file)
      : api_(api),
        file_(std::move(file)),
        mirror_(api, const_cast<char*>(file_.view().data()), file_.size()) {
    mirror_.push();
  }

  Address load(Address password) override {
    return api_.FPDF_LoadMemDocument(mirror_.address(), static_cast<int>(size()), password);
  }
  std::uint64_t size() const override { return file_.size(); }
  bool read(std::uint64_t offset, char* data, std::size_t count) override {
    return offset <= size() &&
           file_.view().copy(data, count, static_cast<std::size_t>(offset)) == count;
  }

 private:
  const pdf::Pdfium& api_;
  Bytes file_;
  pdf::Mirror mirror_;
};

}  // namespace

PdfFilePtr load_pdf(const Bytes& file, const std::string& password) {
  if (file.size() > INT_MAX) fail("The PDF is past the limit of 2 GB in JavaScript. Split it.");
  static const WebPdfium pdfium;
  // A worker is given a file's pages one at a time, so the last document stays open.
  static struct {
    Bytes file;
    std::string password;
    PdfFilePtr document;
  } last;
  const bool same = last.document && last.file.view().data() == file.view().data() &&
                    last.file.size() == file.size() && last.password == password;
  if (!same) {
    last = {};
    auto source = std::make_unique<WebSource>(pdfium.api(), file);
    last = {file, password, pdf::open_document(pdfium.api(), std::move(source), password)};
  }
  return last.document;
}

}  // namespace octavo
