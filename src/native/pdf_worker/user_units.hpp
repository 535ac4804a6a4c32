#pragma once

#include <string>
#include <vector>

namespace octavo::pdf {

/// Each page's /UserUnit, which no call of PDFium's reveals. Empty if qpdf cannot read the file.
std::vector<double> read_user_units(int descriptor, const std::string& password);

}  // namespace octavo::pdf
