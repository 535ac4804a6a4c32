/// What the stages that run PP-OCR share.
#pragma once

#include <string>
#include <vector>

#include "ocr/db.hpp"
#include "ocr/presets.hpp"
#include "octavo/describe.hpp"
#include "stages/recognize/line_reader.hpp"

namespace octavo {

/// The parameters that choose the models.
struct PaddleModels {
  std::string preset = "v6-small";
  std::string presetCol;
  int device = -1;

  static void params(auto& describe) {
    describe
        .param("preset", &PaddleModels::preset,
               "The models. v6 reads Latin and Chinese, from tiny (fastest) to medium; v6-mixed is "
               "tiny, with doubtful words read again by small. v5 reads other scripts.",
               {.choices = preset_ids()})
        .param("presetCol", &PaddleModels::presetCol,
               "A column with each page's script, or its preset. Without one, `preset` applies.",
               {.reads = {kind_of<ScriptOutput>, Kind::string}, .advanced = true})
        .param("device", &PaddleModels::device, "-1 for the CPU, or the number of a CUDA device.",
               {.min = -1, .advanced = true});
  }

  /// The call's Image, in all the detail that it has.
  struct Page {
    Pixmap pixels;
    Affine to_image;
    std::vector<TextRegion> lines;  ///< In `pixels`, as they came.
  };

  Page find_lines(const Call& call) const;
  /// `resolution` is that of `pixels`, or 0 if unknown.
  std::vector<TextRegion> find_lines(const Call& call, const Pixmap& pixels,
                                     double resolution) const;
};

/// The parameters of both recognisers.
struct PaddleReading : PaddleModels {
  double wordGapRatio = 0.15;
  bool spaceRecovery = false;

  static void params(auto& describe) {
    PaddleModels::params(describe);
    describe
        .param("wordGapRatio", &PaddleReading::wordGapRatio,
               "By what share of a line's height a gap must exceed those between letters to be a "
               "space that the model dropped.",
               {.min = 0, .max = 10, .advanced = true})
        .param("spaceRecovery", &PaddleReading::spaceRecovery,
               "Put a space wherever the model gives one any chance. It may split words.",
               {.advanced = true});
  }

  LineReader line_reader(const Call& call) const;
  /// Reads each region, whichever way up it lies.
  std::vector<LineOnPage> read_lines(const Call& call, const Pixmap& pixels,
                                     const std::vector<TextRegion>& regions) const;
};

}  // namespace octavo
