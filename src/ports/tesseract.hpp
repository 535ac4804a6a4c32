/// Tesseract, a call a picture.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "octavo/pixmap.hpp"

namespace octavo {

struct TesseractOptions {
  std::vector<std::string> languages;  ///< The names of `.traineddata` files, such as "eng".
  int oem = 3;
  std::string data_path;  ///< Where those files are; "" is the platform's place.
};

struct ScriptReading {
  std::string script;
  double script_confidence = 0;
  int orientation_degrees = 0;  ///< How far the page lies turned clockwise: 0, 90, 180 or 270.
  double orientation_confidence = 0;
};

/// Loaded languages. Each call uses only the calling thread, and many may run at once. Pictures are
/// grey, not empty, and at most 32,767 pixels a side; their resolution is left for Tesseract to
/// estimate.
class Tesseract {
 public:
  virtual ~Tesseract() = default;

  /// The result of `GetTSVText` in page segmentation mode `psm`. Throws Error or Cancelled.
  virtual std::string read_tsv(const Pixmap& grey, int psm) const = 0;
  /// Needs the language "osd", with `oem` 0. Nothing if there is too little text to tell.
  virtual std::optional<ScriptReading> detect_script(const Pixmap& grey) const = 0;
};

/// Throws Error, saying what to install, unless every language can be loaded.
std::unique_ptr<Tesseract> load_tesseract(const TesseractOptions& options);

}  // namespace octavo
