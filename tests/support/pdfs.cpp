#include "support/pdfs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <random>

namespace octavo::test {

std::string Pdf::object(std::string body) {
  objects_.push_back(std::move(body));
  return fmt::format("{} 0 R", objects_.size() + 2);
}

std::string Pdf::stream(std::string_view entries, std::string_view data) {
  return object(
      fmt::format("<</Length {} {}>>\nstream\n{}\nendstream", data.size(), entries, data));
}

std::string Pdf::image(const Pixmap& pixels, std::string_view entries) {
  const Pixmap packed = pixels.clone();
  return stream(
      fmt::format("/Subtype/Image/Width {}/Height {}/BitsPerComponent 8/ColorSpace/Device{} {}",
                  packed.width(), packed.height(), packed.channels() == 1 ? "Gray" : "RGB",
                  entries),
      {reinterpret_cast<const char*>(packed.row(0)), packed.stride() * packed.height()});
}

Pdf& Pdf::page(std::string_view content, std::string_view entries, std::string_view resources) {
  const std::string contents = stream("", content);
  pages_.push_back(object(fmt::format(
      "<</Type/Page/Parent 2 0 R/Contents {}/Resources<</Font<</F<</Type/Font/Subtype/Type1"
      "/BaseFont/Courier/Encoding/WinAnsiEncoding>>>> {}>> {}>>",
      contents, resources, entries)));
  return *this;
}

std::string Pdf::bytes(std::string_view entries) const {
  std::string kids;
  for (const std::string& page : pages_) kids += page + " ";
  std::vector<std::string> all{
      fmt::format("<</Type/Catalog/Pages 2 0 R {}>>", entries),
      fmt::format("<</Type/Pages/MediaBox[0 0 300 200]/Count {}/Kids[{}]>>", pages_.size(), kids)};
  all.insert(all.end(), objects_.begin(), objects_.end());

  std::string file = "%PDF-1.7\n";
  std::string table = fmt::format("xref\n0 {}\n0000000000 65535 f \n", all.size() + 1);
  for (int number = 0; const std::string& body : all) {
    table += fmt::format("{:010} 00000 n \n", file.size());
    file += fmt::format("{} 0 obj\n{}\nendobj\n", ++number, body);
  }
  return fmt::format("{}{}trailer\n<</Size {}/Root 1 0 R>>\nstartxref\n{}\n%%EOF\n", file, table,
                     all.size() + 1, file.size());
}

std::string text_at(double x, double y, std::string_view text) {
  return fmt::format("BT /F 10 Tf {} {} Td ({}) Tj ET\n", x, y, text);
}

Pixmap noise(Size size, int channels, unsigned seed) {
  Pixmap pixels(size, channels);
  std::generate(pixels.row(0), pixels.row(size.height), std::mt19937(seed));
  return pixels;
}

int difference(const Pixmap& a, const Pixmap& b) {
  if (a.size() != b.size() || a.channels() != b.channels()) return 256;
  int most = 0;
  for (int y = 0; y < a.height(); ++y) {
    for (int i = 0; i < a.width() * a.channels(); ++i) {
      most = std::max(most, std::abs(a.row(y)[i] - b.row(y)[i]));
    }
  }
  return most;
}

}  // namespace octavo::test
