/// Small PDFs, written by hand.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "octavo/pixmap.hpp"
#include "octavo/row.hpp"

namespace octavo::test {

class Pdf {
 public:
  /// These add an object, and return a reference to it, such as "4 0 R".
  std::string object(std::string body);
  std::string stream(std::string_view entries, std::string_view data);
  std::string image(const Pixmap& pixels, std::string_view entries = "");

  /// Adds a page of 300 by 200 points, on which /F is Courier: a glyph is 0.6 of the size wide.
  /// `entries` go in the page's dictionary and `resources` in its resources. Both override.
  Pdf& page(std::string_view content, std::string_view entries = "",
            std::string_view resources = "");

  /// `entries` go in the catalogue.
  std::string bytes(std::string_view entries = "") const;
  Row row() const { return {{"content", Bytes(bytes())}}; }

 private:
  std::vector<std::string> objects_;
  std::vector<std::string> pages_;
};

/// Content that writes `text` in /F at size 10, from (`x`, `y`) with y up.
std::string text_at(double x, double y, std::string_view text);

/// Seeded random pixels.
Pixmap noise(Size size, int channels, unsigned seed = 1);
/// The greatest difference between samples; 256 if the sizes or channels differ.
int difference(const Pixmap& a, const Pixmap& b);

}  // namespace octavo::test
