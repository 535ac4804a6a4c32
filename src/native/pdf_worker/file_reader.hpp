#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "native/pdf_worker/protocol.hpp"

namespace octavo::pdf {

/// Reads a PDF on demand. Parsers ask for a few bytes at a time, so it keeps some blocks.
class FileReader {
 public:
  explicit FileReader(Descriptor file);

  std::uint64_t size() const { return size_; }
  /// False if the bytes are not all there.
  bool read(std::uint64_t offset, char* data, std::size_t count);

 private:
  struct Block {
    std::uint64_t offset = UINT64_MAX;
    std::string bytes;
  };

  Descriptor file_;
  std::uint64_t size_ = 0;
  std::array<Block, 8> blocks_;
};

}  // namespace octavo::pdf
