/// Reads a detector's boxes as lines of text at any angle, with any engine.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "octavo/spec.hpp"
#include "stages/format.hpp"
#include "stages/recognize/line_reader.hpp"

namespace octavo {

/// A generous guess at the height of a line in a block, by which a layout model's edges may be out.
inline double line_height_on(Size page) { return std::max(page.width, page.height) / 50.0; }

/// The parameters and the work of both region recognisers. A stage inherits this, declares
///
///     .reads<Image>("image").reads<DetectorOutput, Document>("boxes").params_of<Regions>()
///
/// and returns `document(read_regions(call, reader), outputType)`.
struct Regions : Format {
  double scoreThreshold = 0.5;
  double scaleFactor = 1;
  int padding = 5;
  double endPadding = 0.3;
  bool dropNested = true;
  std::string boxLevel = "word";
  bool detectLineOrientation = true;
  bool onlyRotated = false;
  std::string oriModel;

  static void params(auto& describe) {
    Format::params(describe);
    describe
        .param("scoreThreshold", &Regions::scoreThreshold,
               "Drop regions that are read with less confidence.", {.min = 0, .max = 1})
        .param("boxLevel", &Regions::boxLevel, "Give a box for each word, or for each region.",
               {.choices = {"word", "region"}, .typescript = "word"})
        .param("scaleFactor", &Regions::scaleFactor,
               "Resize the page before cropping it. Boxes stay in the image's own pixels.",
               {.min = 0.01, .max = 16, .advanced = true})
        .param("padding", &Regions::padding,
               "Pixels by which a crop grows, half on each side, up to its neighbours.",
               {.min = 0, .max = 1000, .advanced = true})
        .param("endPadding", &Regions::endPadding,
               "Lengthen both ends of a line by this share of its height, up to its neighbours.",
               {.min = 0, .max = 10, .advanced = true})
        .param("dropNested", &Regions::dropNested, "Skip regions that lie mostly in a larger one.",
               {.advanced = true})
        .param("detectLineOrientation", &Regions::detectLineOrientation,
               "Find the lines that are upside down, and turn them.")
        .param("oriModel", &Regions::oriModel,
               "A model that finds them; without one, a doubtful line is read both ways up.",
               {.advanced = true})
        .param("onlyRotated", &Regions::onlyRotated, "Keep only rotated or inverted regions.");
  }

  /// The words or regions of the call's second input, read on its first. They are in the Image's
  /// pixels and in the order of the regions, and each one's angle is the way that it reads.
  std::vector<Box> read_regions(const Call& call, const LineReader& reader) const;
  /// The same for `lines`, in place of that input.
  std::vector<Box> read_regions(const Call& call, const LineReader& reader,
                                const std::vector<Box>& lines) const;

  /// Whether the call's boxes are LayoutDetector's: upright blocks of any shape, and not lines.
  static bool has_blocks(const Call& call);

 private:
  std::vector<Box> read(const Call& call, const LineReader& reader, const std::vector<Box>& given,
                        bool blocks) const;
};

}  // namespace octavo
