/// The least that a program can do to get each page's text and glyph boxes from PDFium.
#include <cstdio>
#include <span>
#include <vector>

#include "pdf/pdfium.hpp"

using octavo::pdf::Address;
using octavo::pdf::ULong;

extern "C" {
#define OCTAVO_DECLARE(result, name, arguments) result name arguments;
OCTAVO_PDFIUM_FUNCTIONS(OCTAVO_DECLARE)
Address FPDF_LoadDocument(const char* path, const char* password);
int FPDFText_GetText(Address text, int start, int count, unsigned short* units);
}

int main(int argc, char** argv) {
  FPDF_InitLibrary();
  for (const char* path : std::span(argv + 1, argc - 1)) {
    const Address document = FPDF_LoadDocument(path, nullptr);
    if (document == 0) return 1;
    for (int index = 0; index < FPDF_GetPageCount(document); ++index) {
      const Address page = FPDF_LoadPage(document, index);
      const Address text = FPDFText_LoadPage(page);
      const int count = FPDFText_CountChars(text);
      std::vector<unsigned short> units(count + 1);
      FPDFText_GetText(text, 0, count, units.data());
      std::vector<double> boxes(std::size_t{4} * count);
      const auto at = [&](int i) { return reinterpret_cast<Address>(&boxes[i]); };
      for (int i = 0; i < count; ++i) {
        FPDFText_GetCharBox(text, i, at(4 * i), at(4 * i + 1), at(4 * i + 2), at(4 * i + 3));
      }
      std::printf("%d\n", count);
      FPDFText_ClosePage(text);
      FPDF_ClosePage(page);
    }
    FPDF_CloseDocument(document);
  }
}
