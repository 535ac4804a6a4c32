/// An engine that reads one line, and how to find with it which way up a line is.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "geometry/polygon.hpp"
#include "ocr/line_reading.hpp"
#include "octavo/call.hpp"

namespace octavo {

struct LineReader {
  Channels channels = Channels::native;
  /// From this score up, a reading is not tried another way up.
  double sure_score = 0.9;
  /// The share of a line's height that its crop also shows above it, and below.
  double headroom = 0;
  /// The size to stretch a line of `width` by `height` pixels to. Unset, it keeps its own.
  std::function<Size(double width, double height)> crop_size;
  /// Reads a straightened line. It is called on several threads at once.
  std::function<LineReading(const Pixmap& line)> read;
};

struct LineOnPage {
  LineReading reading;
  Rect rect;       ///< The line, with its width pointing the way that it was read.
  Affine to_page;  ///< From the pixels of the crop.
};

/// `rect`, with its width along the text: its longer side, unless it is nearly square.
Rect along_text(const Rect& rect);
/// The same shape, read from the other end.
Rect inverted(const Rect& rect);

/// Reads `line` as it lies.
LineOnPage read_line(const LineReader& reader, const Pixmap& page, const Rect& line);
/// Reads each line the way that the page's longest lines lie, so that "1066" on an inverted page
/// does not become "9901". If that is doubtful, it tries the other ways up that the shape allows.
std::vector<LineOnPage> read_page_lines(const LineReader& reader, const Pixmap& page,
                                        std::span<const Rect> lines);

/// The line's score, less if it has too few letters to fill it at that many to a height.
double filled_score(const LineOnPage& line, double letters_a_height);

std::vector<Box> word_boxes(const LineOnPage& line, const Affine& to_image);
/// `region`, turned the way that it was read, with the line's text.
Box region_box(const LineOnPage& line, const Rect& region);

class Network;

/// A classifier of lines as upright or inverted, such as StabRise's or PaddleOCR's.
class OrientationModel {
 public:
  OrientationModel(const Call& call, const std::string& model);

  bool is_inverted(const Pixmap& page, const Rect& line) const;

 private:
  std::shared_ptr<const Network> network_;
};

}  // namespace octavo
