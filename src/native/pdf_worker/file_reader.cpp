#include "native/pdf_worker/file_reader.hpp"

#include <sys/stat.h>
#include <zlib.h>

#define POINTERHOLDER_TRANSITION 4
#include <algorithm>
#include <cstring>
#include <qpdf/InputSource.hh>
#include <qpdf/Pl_Discard.hh>
#include <qpdf/QPDF.hh>
#include <qpdf/QUtil.hh>
#include <utility>

namespace octavo::pdf {
namespace {

constexpr std::size_t kBlock = 16 << 10;
/// Blocks overlap, so that a name is whole in one of them.
constexpr std::size_t kOverlap = 16;

constexpr std::string_view kName = "/UserUnit";
constexpr auto kNone = std::string_view::npos;

/// False only if the object stream whose dictionary is at `offset` plainly inflates, and lacks the
/// name. Checking is many times quicker than having qpdf parse the file.
bool may_hold_name(int file, std::uint64_t size, std::uint64_t offset) {
  constexpr std::uint64_t kLead = 200;
  const std::uint64_t start = offset - std::min(offset, kLead);
  std::string in(std::min<std::uint64_t>(4 * kBlock, size - start), '\0');
  if (!read_at(file, in.data(), in.size(), start)) return true;
  const std::size_t data = in.find('\n', in.find("stream", offset - start));
  if (data == kNone || in.rfind("/Predictor", data) != kNone) return true;
  constexpr uLongf kRoom = 2 << 20;
  const auto out = std::make_unique_for_overwrite<char[]>(kRoom);
  uLongf length = kRoom;
  return uncompress(reinterpret_cast<Bytef*>(out.get()), &length,
                    reinterpret_cast<const Bytef*>(&in[data + 1]), in.size() - data - 1) != Z_OK ||
         memmem(out.get(), length, kName.data(), kName.size()) != nullptr;
}

/// qpdf's own reader makes two system calls for each token.
class Input final : public InputSource {
 public:
  explicit Input(FileReader& file) : file_(file) {}

  const std::string& getName() const override { return name_; }
  qpdf_offset_t tell() override { return at_; }
  void rewind() override { at_ = 0; }
  void unreadCh(char /*unused*/) override { seek(-1, SEEK_CUR); }
  void seek(qpdf_offset_t offset, int whence) override {
    at_ = std::max<qpdf_offset_t>(0, offset + (whence == SEEK_SET   ? 0
                                               : whence == SEEK_CUR ? at_
                                                                    : end()));
  }
  std::size_t read(char* data, std::size_t count) override {
    last_offset = std::min(at_, end());
    count = std::min<std::uint64_t>(count, end() - last_offset);
    if (!file_.read(last_offset, data, count)) return 0;
    at_ = last_offset + static_cast<qpdf_offset_t>(count);
    return count;
  }
  qpdf_offset_t findAndSkipNextEOL() override {
    std::optional<qpdf_offset_t> found;
    for (char c = 0; read(&c, 1) == 1;) {
      if (c == '\r' || c == '\n') {
        found = found.value_or(at_ - 1);
      } else if (found) {
        unreadCh(c);
        break;
      }
    }
    return found.value_or(at_);
  }

 private:
  qpdf_offset_t end() const { return static_cast<qpdf_offset_t>(file_.size()); }

  FileReader& file_;
  std::string name_;
  qpdf_offset_t at_ = 0;
};

/// A page's dictionary, or a null. qpdf's own list would keep every page of the file in memory.
QPDFObjectHandle find_page(QPDF& pdf, int page) {
  constexpr int kMaxDepth = 64;
  const auto pages_in = [](QPDFObjectHandle node) {
    return node.hasKey("/Kids") ? node.getKey("/Count").getIntValueAsInt() : 1;
  };
  QPDFObjectHandle node = pdf.getRoot().getKey("/Pages");
  for (int depth = 0; node.hasKey("/Kids") && depth < kMaxDepth; ++depth) {
    QPDFObjectHandle kids = node.getKey("/Kids");
    const int count = kids.getArrayNItems();
    int kid = pages_in(node) == count ? std::exchange(page, 0) : 0;
    for (; kid < count && page >= pages_in(kids.getArrayItem(kid)); ++kid) {
      page -= pages_in(kids.getArrayItem(kid));
    }
    node = kids.getArrayItem(kid);
  }
  return node;
}

}  // namespace

FileReader::FileReader(Descriptor file, std::string password)
    : file_(std::move(file)), password_(std::move(password)) {
  struct stat status{};
  if (fstat(file_.get(), &status) != 0) system_failed("Cannot read the PDF");
  size_ = status.st_size;
}

bool FileReader::read(std::uint64_t offset, char* data, std::size_t count) {
  if (offset > size_ || count > size_ - offset) return false;
  if (count > kBlock) return read_at(file_.get(), data, count, offset);  // A stream's data.
  while (count > 0) {
    const std::uint64_t start = offset - offset % kBlock;
    Block& block = blocks_[start / kBlock % blocks_.size()];
    if (block.offset != start) {
      block.offset = UINT64_MAX;
      block.bytes.resize(std::min<std::uint64_t>(kBlock + kOverlap, size_ - start));
      if (!read_at(file_.get(), block.bytes.data(), block.bytes.size(), start)) return false;
      block.offset = start;
      look_for_units(block);
    }
    const std::size_t copied = block.bytes.copy(data, count, offset - start);
    data += copied;
    offset += copied;
    count -= copied;
  }
  return true;
}

void FileReader::look_for_units(const Block& block) {
  const std::string_view bytes = block.bytes;
  may_have_units_ =
      may_have_units_ || memmem(bytes.data(), bytes.size(), kName.data(), kName.size()) != nullptr;
  for (std::size_t at = 0; !may_have_units_ && (at = bytes.find("/ObjStm", at)) != kNone; ++at) {
    if (object_streams_.insert(block.offset + at).second) {
      may_have_units_ = may_hold_name(file_.get(), size_, block.offset + at);
    }
  }
}

double FileReader::user_unit(int page) try {
  if (!may_have_units_) return 1;
  if (!units_) {
    units_.emplace();  // A file that qpdf cannot read keeps the usual unit.
    if (const std::shared_ptr<QPDF> pdf = parse()) {
      for (QPDFObjectHandle one : pdf->getAllPages()) {
        double unit = 1;
        one.getKey("/UserUnit").getValueAsNumber(unit);
        units_->push_back(unit > 0 ? unit : 1);
      }
    }
  }
  return std::cmp_less(page, units_->size()) ? (*units_)[page] : 1;
} catch (const std::exception&) {
  return 1;
}

bool FileReader::has_lost_content(int page) try {
  if (!parsed_) parsed_ = parse();
  QPDF* pdf = parsed_->get();
  if (pdf == nullptr) return false;
  QPDFObjectHandle contents = find_page(*pdf, page).getKey("/Contents");
  return std::ranges::any_of(contents.wrapInArray().getArrayAsVector(), [&](QPDFObjectHandle part) {
    // In a sound file, a reference to nothing is one way to write a blank page.
    if (!part.isStream()) return part.isIndirect() && pdf->anyWarnings();
    Pl_Discard nowhere;
    return !part.pipeStreamData(&nowhere, nullptr, 0, qpdf_dl_specialized, true);
  });
} catch (const std::exception&) {
  return false;  // PDFium found the page and qpdf does not, so nothing is known.
}

std::shared_ptr<QPDF> FileReader::parse() {
  // Older kinds of encryption take a password in Latin-1, to which PDFium converts it by itself.
  for (const std::string& spelling : {password_, QUtil::utf8_to_pdf_doc(password_)}) {
    try {
      auto pdf = std::make_shared<QPDF>();
      pdf->setSuppressWarnings(true);
      pdf->processInputSource(std::make_shared<Input>(*this), spelling.c_str());
      return pdf;
    } catch (const std::exception&) {
      if (password_.empty()) break;
    }
  }
  return nullptr;
}

}  // namespace octavo::pdf
