#pragma once

#include <string>

#include "ports/pdf.hpp"

namespace octavo {

/// Throws Error, naming the cause, if the file is missing, empty, no PDF, truncated, damaged,
/// locked or past a limit.
PdfFilePtr open_pdf(const Bytes& file, const std::string& password);

}  // namespace octavo
