#include "native/pdf_worker/file_reader.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <utility>

namespace octavo::pdf {
namespace {

constexpr std::size_t kBlock = 16 << 10;

}  // namespace

FileReader::FileReader(Descriptor file) : file_(std::move(file)) {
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
      block.bytes.resize(std::min<std::uint64_t>(kBlock, size_ - start));
      if (!read_at(file_.get(), block.bytes.data(), block.bytes.size(), start)) return false;
      block.offset = start;
    }
    const std::size_t copied = block.bytes.copy(data, count, offset - start);
    data += copied;
    offset += copied;
    count -= copied;
  }
  return true;
}

}  // namespace octavo::pdf
