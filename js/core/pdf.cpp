/// Runs the PDFium adapter on the module that js/src/ports/pdfium.ts loads.
#include "ports/pdf.hpp"

#include <climits>
#include <map>
#include <memory>
#include <string_view>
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
  double user_unit(Address document, int page) const {
    return module_.call<double>("userUnit", document, page);
  }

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
  WebSource(const WebPdfium& pdfium, std::string_view file)
      : pdfium_(pdfium),
        size_(static_cast<int>(file.size())),
        mirror_(pdfium.api(), const_cast<char*>(file.data()), file.size()),
        // An object stream is compressed, and may hide one.
        may_have_units_(file.find("/UserUnit") != std::string_view::npos ||
                        file.find("/ObjStm") != std::string_view::npos) {
    mirror_.push();
  }

  Address load(Address password) override {
    return document_ = pdfium_.api().FPDF_LoadMemDocument(mirror_.address(), size_, password);
  }
  double user_unit(int page) override {
    if (!may_have_units_) return 1;
    if (!units_.contains(page)) units_[page] = pdfium_.user_unit(document_, page);
    return units_[page];
  }

 private:
  const WebPdfium& pdfium_;
  int size_;
  pdf::Mirror mirror_;
  bool may_have_units_;
  Address document_ = 0;
  std::map<int, double> units_;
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
    auto source = std::make_unique<WebSource>(pdfium, file.view());
    last = {file, password, pdf::open_document(pdfium.api(), std::move(source), password)};
  }
  return last.document;
}

}  // namespace octavo
