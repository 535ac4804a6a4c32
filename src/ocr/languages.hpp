#pragma once

#include <string>
#include <vector>

namespace octavo {

/// Tesseract's codes for languages spelt as "fra", "fr", "French" or "fra+eng". Any other name that
/// a `.traineddata` file could have passes unchanged; the rest throw Error.
std::vector<std::string> tesseract_languages(const std::vector<std::string>& spellings);
/// The same languages by their two-letter codes, where they have one.
std::vector<std::string> iso_languages(const std::vector<std::string>& spellings);

}  // namespace octavo
