#include "native/pdf_worker/user_units.hpp"

#include <unistd.h>

#define POINTERHOLDER_TRANSITION 4
#include <cstdio>
#include <qpdf/QPDF.hh>
#include <qpdf/QUtil.hh>

namespace octavo::pdf {
namespace {

std::vector<double> read_with(int descriptor, const std::string& password) {
  std::vector<double> units;
  std::FILE* file = fdopen(dup(descriptor), "rb");
  if (file == nullptr) return units;
  QPDF pdf;
  pdf.setSuppressWarnings(true);
  pdf.processFile("", file, /*close_file=*/true, password.c_str());
  for (QPDFObjectHandle page : pdf.getAllPages()) {
    double unit = 1;
    page.getKey("/UserUnit").getValueAsNumber(unit);
    units.push_back(unit > 0 ? unit : 1);
  }
  return units;
}

}  // namespace

std::vector<double> read_user_units(int descriptor, const std::string& password) {
  // Older kinds of encryption take a password in Latin-1, to which PDFium converts it by itself.
  for (const std::string& spelling : {password, QUtil::utf8_to_pdf_doc(password)}) {
    try {
      return read_with(descriptor, spelling);
    } catch (const QPDFExc& error) {
      if (error.getErrorCode() != qpdf_e_password) break;
    } catch (const std::exception&) {
      break;
    }
  }
  return {};
}

}  // namespace octavo::pdf
