/// The seam between the adapter and PDFium: its C functions, and its memory.
///
/// PDFium is either a library in this process, or another WebAssembly module with a heap of its
/// own. So the adapter never follows one of its pointers, nor hands it one of ours.
#pragma once

#include <cstddef>
#include <cstdint>

namespace octavo::pdf {

/// Any pointer or handle in PDFium's memory. Both WebAssembly modules have 32-bit pointers.
using Address = std::uintptr_t;
using ULong = unsigned long;

/// Result, name and arguments. tests/pdf/test_declarations.py checks them against pypdfium2's.
// clang-format off
#define OCTAVO_PDFIUM_FUNCTIONS(F) \
  F(void, FPDF_InitLibrary, ()) \
  F(ULong, FPDF_GetLastError, ()) \
  F(Address, FPDF_LoadMemDocument, (Address, int, Address)) \
  F(Address, FPDF_LoadCustomDocument, (Address, Address)) \
  F(void, FPDF_CloseDocument, (Address)) \
  F(int, FPDF_GetPageCount, (Address)) \
  F(int, FPDF_GetFormType, (Address)) \
  F(Address, FPDF_LoadPage, (Address, int)) \
  F(void, FPDF_ClosePage, (Address)) \
  F(int, FPDF_GetPageBoundingBox, (Address, Address)) \
  F(int, FPDFPage_GetRotation, (Address)) \
  F(void, FPDFPage_SetCropBox, (Address, float, float, float, float)) \
  F(int, FPDFPage_Flatten, (Address, int)) \
  F(Address, FPDFDOC_InitFormFillEnvironment, (Address, Address)) \
  F(void, FPDFDOC_ExitFormFillEnvironment, (Address)) \
  F(void, FORM_OnAfterLoadPage, (Address, Address)) \
  F(void, FORM_OnBeforeClosePage, (Address, Address)) \
  F(Address, FPDFBitmap_CreateEx, (int, int, int, Address, int)) \
  F(void, FPDFBitmap_Destroy, (Address)) \
  F(int, FPDFBitmap_FillRect, (Address, int, int, int, int, ULong)) \
  F(Address, FPDFBitmap_GetBuffer, (Address)) \
  F(int, FPDFBitmap_GetWidth, (Address)) \
  F(int, FPDFBitmap_GetHeight, (Address)) \
  F(int, FPDFBitmap_GetStride, (Address)) \
  F(void, FPDF_RenderPageBitmap, (Address, Address, int, int, int, int, int, int)) \
  F(void, FPDF_RenderPageBitmapWithMatrix, (Address, Address, Address, Address, int)) \
  F(void, FPDF_FFLDraw, (Address, Address, Address, int, int, int, int, int, int)) \
  F(int, FPDFPage_CountObjects, (Address)) \
  F(Address, FPDFPage_GetObject, (Address, int)) \
  F(int, FPDFFormObj_CountObjects, (Address)) \
  F(Address, FPDFFormObj_GetObject, (Address, ULong)) \
  F(int, FPDFPageObj_GetType, (Address)) \
  F(int, FPDFPageObj_GetMatrix, (Address, Address)) \
  F(int, FPDFPageObj_SetMatrix, (Address, Address)) \
  F(int, FPDFPageObj_GetBounds, (Address, Address, Address, Address, Address)) \
  F(int, FPDFPageObj_GetFillColor, (Address, Address, Address, Address, Address)) \
  F(int, FPDFPageObj_SetIsActive, (Address, int)) \
  F(Address, FPDFPageObj_GetClipPath, (Address)) \
  F(int, FPDFClipPath_CountPaths, (Address)) \
  F(int, FPDFClipPath_CountPathSegments, (Address, int)) \
  F(Address, FPDFClipPath_GetPathSegment, (Address, int, int)) \
  F(int, FPDFPath_CountSegments, (Address)) \
  F(Address, FPDFPath_GetPathSegment, (Address, int)) \
  F(int, FPDFPath_GetDrawMode, (Address, Address, Address)) \
  F(int, FPDFPathSegment_GetPoint, (Address, Address, Address)) \
  F(int, FPDFPathSegment_GetType, (Address)) \
  F(int, FPDFImageObj_GetImagePixelSize, (Address, Address, Address)) \
  F(int, FPDFImageObj_GetImageMetadata, (Address, Address, Address)) \
  F(int, FPDFImageObj_GetImageFilterCount, (Address)) \
  F(ULong, FPDFImageObj_GetImageFilter, (Address, int, Address, ULong)) \
  F(ULong, FPDFImageObj_GetImageDataRaw, (Address, Address, ULong)) \
  F(Address, FPDFImageObj_GetBitmap, (Address)) \
  F(Address, FPDFImageObj_GetRenderedBitmap, (Address, Address, Address)) \
  F(int, FPDFTextObj_GetTextRenderMode, (Address)) \
  F(Address, FPDFText_LoadPage, (Address)) \
  F(void, FPDFText_ClosePage, (Address)) \
  F(int, FPDFText_CountChars, (Address)) \
  F(unsigned, FPDFText_GetUnicode, (Address, int)) \
  F(Address, FPDFText_GetTextObject, (Address, int)) \
  F(int, FPDFText_IsGenerated, (Address, int)) \
  F(int, FPDFText_IsHyphen, (Address, int)) \
  F(int, FPDFText_HasUnicodeMapError, (Address, int)) \
  F(double, FPDFText_GetFontSize, (Address, int)) \
  F(int, FPDFText_GetMatrix, (Address, int, Address)) \
  F(int, FPDFText_GetCharOrigin, (Address, int, Address, Address)) \
  F(int, FPDFText_GetCharBox, (Address, int, Address, Address, Address, Address)) \
  F(int, FPDFText_GetLooseCharBox, (Address, int, Address)) \
  F(int, FPDFPage_GetAnnotCount, (Address)) \
  F(Address, FPDFPage_GetAnnot, (Address, int)) \
  F(void, FPDFPage_CloseAnnot, (Address)) \
  F(int, FPDFAnnot_GetSubtype, (Address)) \
  F(int, FPDFAnnot_GetFlags, (Address)) \
  F(int, FPDFAnnot_SetFlags, (Address, int)) \
  F(int, FPDFAnnot_GetRect, (Address, Address)) \
  F(int, FPDFAnnot_GetFormFieldFlags, (Address, Address)) \
  F(ULong, FPDFAnnot_GetStringValue, (Address, Address, Address, ULong))
// clang-format on

/// How to reach memory that is not ours.
class Heap {
 public:
  virtual ~Heap() = default;

  /// 0 if there is no room.
  virtual Address allocate(std::size_t size) const = 0;
  virtual void release(Address address) const = 0;
  virtual void write(Address to, const void* from, std::size_t size) const = 0;
  virtual void read(void* to, Address from, std::size_t size) const = 0;
};

/// Whoever fills this in also calls FPDF_InitLibrary, once.
struct Pdfium {
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define OCTAVO_PDFIUM_POINTER(result, name, arguments) result(*name) arguments = nullptr;
  OCTAVO_PDFIUM_FUNCTIONS(OCTAVO_PDFIUM_POINTER)
#undef OCTAVO_PDFIUM_POINTER

  const Heap* heap = nullptr;  ///< Null if PDFium's memory is ours.
};

}  // namespace octavo::pdf
