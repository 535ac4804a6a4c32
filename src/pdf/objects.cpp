#include "pdf/objects.hpp"

#include <algorithm>
#include <qpdf/QUtil.hh>
#include <qpdf/RandomDataProvider.hh>
#include <random>
#include <vector>

#include "base/fail.hpp"

namespace octavo::pdf {
namespace {

/// For ciphers' initial vectors, where qpdf would look for a device.
struct Randomness final : RandomDataProvider {
  void provideRandomData(unsigned char* data, std::size_t size) override {
    std::random_device device;
    std::generate_n(data, size, [&] { return static_cast<unsigned char>(device()); });
  }
};

}  // namespace

std::shared_ptr<QPDF> quiet_document() {
#ifdef __EMSCRIPTEN__
  static Randomness randomness;
  QUtil::setRandomDataProvider(&randomness);
#endif
  std::shared_ptr<QPDF> document = QPDF::create();
  document->setSuppressWarnings(true);
  return document;
}

std::shared_ptr<QPDF> unlocked(const std::string& password,
                               const std::function<void(QPDF&, const char* spelling)>& parse) {
  std::vector<std::string> spellings = QUtil::possible_repaired_encodings(password);
  spellings.emplace_back();
  for (const std::string& spelling : spellings) {
    std::shared_ptr<QPDF> document = quiet_document();
    try {
      parse(*document, spelling.c_str());
      return document;
    } catch (const QPDFExc& error) {
      if (error.getErrorCode() != qpdf_e_password) throw;
    }
  }
  fail("The PDF is locked. Give its password.");
}

std::string raw_data(Object stream) {
  const std::shared_ptr<Buffer> data = stream.getRawStreamData();
  return {reinterpret_cast<const char*>(data->getBuffer()), data->getSize()};
}

}  // namespace octavo::pdf
