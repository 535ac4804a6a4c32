#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "native/pdf_worker/protocol.hpp"

class QPDF;

namespace octavo::pdf {

/// Reads a PDF on demand. Parsers ask for a few bytes at a time, so it keeps some blocks.
class FileReader {
 public:
  FileReader(Descriptor file, std::string password);

  std::uint64_t size() const { return size_; }
  /// False if the bytes are not all there.
  bool read(std::uint64_t offset, char* data, std::size_t count);

  /// The /UserUnit of a page that PDFium has loaded. No call of PDFium's reveals it, so qpdf looks,
  /// but only if what PDFium has read may hold that name.
  double user_unit(int page);
  /// Whether a page's content streams are gone or do not decode. This too is qpdf's to say.
  bool has_lost_content(int page);

 private:
  struct Block {
    std::uint64_t offset = UINT64_MAX;
    std::string bytes;
  };

  void look_for_units(const Block& block);
  /// Null if qpdf cannot read the file.
  std::shared_ptr<QPDF> parse();

  Descriptor file_;
  std::string password_;
  std::uint64_t size_ = 0;
  std::array<Block, 8> blocks_;
  std::set<std::uint64_t> object_streams_;  ///< Those already looked into.
  bool may_have_units_ = false;
  std::optional<std::vector<double>> units_;
  std::optional<std::shared_ptr<QPDF>> parsed_;  ///< Kept once a blank page has been met.
};

}  // namespace octavo::pdf
