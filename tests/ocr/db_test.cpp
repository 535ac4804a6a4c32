#include <gmock/gmock.h>

#include "geometry/box.hpp"
#include "imaging/pictures.hpp"
#include "ocr/dbnet.hpp"
#include "support/files.hpp"
#include "support/goldens.hpp"

namespace octavo {
namespace {

Pixmap golden_picture(const Value& name, Channels channels) {
  const std::string path = test::source_path("tests/goldens/" + name.get<std::string>());
  return image_from_bytes(Bytes::from_file(path)).pixels(channels);
}

/// The furthest that a corner of `a` lies from the nearest corner of `b`.
double distance(const Box& a, const Box& b) {
  double furthest = 0;
  for (const Point& from : corners(a)) {
    double nearest = 1e9;
    for (const Point& to : corners(b)) nearest = std::min(nearest, length(from - to));
    furthest = std::max(furthest, nearest);
  }
  return furthest;
}

/// How many of `wanted` have none of `found` within `tolerance`.
std::ptrdiff_t unmatched(const std::vector<Box>& wanted, const std::vector<Box>& found,
                         double tolerance) {
  return std::ranges::count_if(wanted, [&](const Box& box) {
    return std::ranges::none_of(found, [&](const Box& f) { return distance(box, f) <= tolerance; });
  });
}

TEST(Dbnet, BoxesAgreeWithScaleDp) {
  const Value golden = test::read_json("tests/goldens/db.json");
  int scores = 0;
  int same_scores = 0;
  for (const Value& entry : golden.get<Row>()["postprocess"].get<List>()) {
    const Row& item = entry.get<Row>();
    const Row& expected = item["expected"].get<Row>();
    SCOPED_TRACE(item["map"].get<std::string>());
    const Size source(item["source_width"].number(), item["source_height"].number());
    const double scale = dbnet_scale(source);
    EXPECT_DOUBLE_EQ(scale, expected["ratio"].number());
    const auto cores = db_cores(golden_picture(item["map"], Channels::grey), {0.5, 0.3});
    const std::vector<Box> found = dbnet_boxes(cores, 2.5, scale, source);
    std::vector<Box> wanted = test::golden_boxes(expected["boxes_before_merge"]);

    // ScaleDP stops at 1000 shapes, and so loses two lines of that map.
    const bool crowded = item["kind"].get<std::string>() == "over_1000_contours";
    EXPECT_EQ(found.size(), wanted.size() + (crowded ? 2 : 0));
    // It truncates corners that OpenCV gives in single precision, which moves edges by a pixel.
    const double tolerance = std::max(1.5, 3 / scale);
    // It mistakes the corners of a line at exactly 45 degrees, and gives a box at 58.
    const auto at_58 = [](const Box& box) { return std::abs(box.angle - 57.869) < 1e-3; };
    EXPECT_EQ(unmatched(wanted, found, tolerance), std::ranges::count_if(wanted, at_58));
    for (const Value& score : expected["quad_scores"].get<List>()) {
      ++scores;
      same_scores += std::ranges::any_of(cores, [&](const TextRegion& core) {
        return std::abs(core.score - score.number()) < 0.02;
      });
    }

    // From its own boxes, as a pixel decides whether some merge. Rotated ones keep their angle
    // here.
    if (std::ranges::any_of(wanted, &Box::angle)) continue;
    std::ranges::reverse(wanted);
    const std::vector<Box> merged = merge_dbnet_boxes(wanted);
    EXPECT_EQ(merged.size(), expected["boxes"].get<List>().size());
    EXPECT_EQ(unmatched(test::golden_boxes(expected["boxes"]), merged, 0), 0);
  }
  EXPECT_GT(same_scores, 0.98 * scores);  // In the rest, that pixel takes in a row of background.
}

TEST(Dbnet, InputAgreesWithScaleDp) {
  const Value golden = test::read_json("tests/goldens/db.json");
  for (const Value& entry : golden.get<Row>()["preprocess"].get<List>()) {
    const Row& expected = entry.get<Row>()["expected"].get<Row>();
    const Pixmap source = golden_picture(entry.get<Row>()["image"], Channels::rgb);
    if (source.width() + source.height() < 64) continue;  // ScaleDP pads these with black.
    const Pixmap fitted = dbnet_resized(source, source.size(), dbnet_scale(source.size()));
    const Tensor tensor =
        image_tensor(padded_with_white(fitted, {kDbnetSide, kDbnetSide}), kImageNet);
    double worst = 0;
    for (const Value& sample : expected["samples"].get<List>()) {
      const List& fields = sample.get<List>();
      for (int c = 0; c < 3; ++c) {
        const auto at = static_cast<std::size_t>(
            (c * kDbnetSide + fields[0].number()) * kDbnetSide + fields[1].number());
        worst = std::max(worst, std::abs(tensor.values<float>()[at] - fields[2 + c].number()));
      }
    }
    EXPECT_LT(worst, 0.02) << "more than one level in 255";
  }
}

}  // namespace
}  // namespace octavo
