/// Runs the PDFium adapter on the module that js/src/ports/pdfium.ts loads.
#include "ports/pdf.hpp"

#include <utility>

#include "host.hpp"
#include "pdf/document.hpp"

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
    api_.heap = this;
    api_.FPDF_InitLibrary();
  }

  const pdf::Pdfium& api() const { return api_; }

 private:
  template <class Function>
  void link(Function*& pointer, const char* name) {
    pointer = reinterpret_cast<Function*>(js::call(module_, "link", name).as<Address>());
  }

  Address allocate(std::size_t size) const override { return malloc_(size); }
  void release(Address address) const override { free_(address); }
  void write(Address to, const void* from, std::size_t size) const override {
    module_.call<void>("write", to, reinterpret_cast<Address>(from), size);
  }
  void read(void* to, Address from, std::size_t size) const override {
    module_.call<void>("read", reinterpret_cast<Address>(to), from, size);
  }

  val module_;
  pdf::Pdfium api_;
  Address (*malloc_)(std::size_t) = nullptr;
  void (*free_)(Address) = nullptr;
};

}  // namespace

PdfFilePtr load_pdf(const Bytes& file, const std::string& password) {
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
    last = {file, password, pdf::open_document(pdfium.api(), file, password)};
  }
  return last.document;
}

}  // namespace octavo
