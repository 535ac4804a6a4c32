#include "geometry/box.hpp"

#include <gmock/gmock.h>

#include <random>

#include "geometry/box_index.hpp"
#include "support/files.hpp"
#include "support/goldens.hpp"

namespace octavo {
namespace {

using test::golden_box;

List golden(std::string_view name) {
  static const Value file = test::read_json("tests/goldens/box.json");
  return file[name].get<List>();
}

std::vector<Point> points_of(const Value& list) {
  std::vector<Point> points;
  for (const Value& p : list.get<List>()) points.push_back({p["0"].number(), p["1"].number()});
  return points;
}

/// How far the furthest of `points` lies outside `rect`.
double overhang(std::span<const Point> points, const Rect& rect) {
  double most = 0;
  for (const Point& point : points) {
    const Point p = rect.to_page().inverse()(point);
    most = std::max({most, std::abs(p.x) - rect.width / 2, std::abs(p.y) - rect.height / 2});
  }
  return most;
}

Box random_box(std::mt19937& random, bool turned) {
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  return {"",
          0,
          below(300),
          below(300),
          1 + below(120),
          1 + below(40),
          turned ? below(360) - 180.0 : 0};
}

TEST(BoxGoldens, FromPolygon) {
  for (const Value& c : golden("from_polygon")) {
    if (!c["raises"].is_null()) continue;  // ScaleDP takes only four points.
    SCOPED_TRACE(to_json(c));
    const std::vector<Point> points = points_of(c["points"]);
    const Rect rect = min_area_rect(points);
    EXPECT_LT(overhang(points, rect), 1e-6);
    const double area = c["min_area_rect"]["2"].number() * c["min_area_rect"]["3"].number();
    EXPECT_NEAR(rect.width * rect.height, area, 0.05 + area * 1e-4);
    if (c["sensitive"].get<bool>()) continue;

    Box expected = golden_box(c["expected"]);
    const Box box = padded(box_from_polygon(points), static_cast<int>(c["padding"].number()));
    EXPECT_NEAR(std::remainder(box.angle - expected.angle, 180), 0, 0.001);
    expected.angle = box.angle;
    EXPECT_EQ(with_text_of(expected, box), expected);
  }
}

TEST(BoxGoldens, ScaleRoundsWhereScaleDpTruncates) {
  for (const Value& c : golden("scale")) {
    SCOPED_TRACE(to_json(c));
    const Box given = golden_box(c["box"]);
    const double factor = c["factor"].number();
    if (given.width * factor < 1 || given.height * factor < 1) continue;
    const Box box = scaled(given, factor);
    const Box expected = golden_box(c["expected"]);
    const double padding = c["padding"].number();  // Which ScaleDP adds on two sides only.
    EXPECT_NEAR(box.x, expected.x + padding, 1);
    EXPECT_NEAR(box.y, expected.y + padding, 1);
    EXPECT_NEAR(box.width, expected.width - padding, 1);
    EXPECT_NEAR(box.height, expected.height - padding, 1);
    EXPECT_EQ(std::tie(box.text, box.score), std::tie(expected.text, expected.score));
  }
}

// ScaleDP ignores angles in what follows, so its answers are those for the boxes set level.
Box level(Box box) {
  box.angle = 0;
  return box;
}

TEST(BoxGoldens, Iou) {
  for (const Value& c : golden("iou")) {
    EXPECT_DOUBLE_EQ(iou(level(golden_box(c["a"])), level(golden_box(c["b"]))),
                     c["expected"].number())
        << to_json(c);
  }
}

TEST(BoxGoldens, Merge) {
  for (const Value& c : golden("merge")) {
    const Box a = level(golden_box(c["a"]));
    const Box b = level(golden_box(c["b"]));
    if (std::min({a.width, a.height, b.width, b.height}) < 1) continue;  // Ours are at least 1.
    Box expected = golden_box(c["expected"]);
    if (!a.text.empty() && !b.text.empty()) expected.text += " " + b.text;  // ScaleDP loses it.
    EXPECT_EQ(merged(a, b), expected);
  }
}

TEST(BoxGoldens, SameLine) {
  for (const Value& c : golden("is_on_same_line")) {
    const LineTolerance tolerance{c["angle_thresh"].number(), c["line_thresh"].number()};
    EXPECT_EQ(on_same_line(golden_box(c["a"]), golden_box(c["b"]), tolerance),
              c["expected"].get<bool>())
        << to_json(c);
  }
}

/// ScaleDP's pass over every pair, with the given ways to compare and join two boxes.
std::vector<Box> merge_pairs(std::vector<Box> boxes, const Value& c, auto overlap, auto join) {
  const LineTolerance tolerance{c["angle_thresh"].number(), c["line_thresh"].number()};
  for (auto box = boxes.begin(); box != boxes.end(); ++box) {
    for (auto later = box + 1; later != boxes.end(); ++later) {
      if (overlap(*box, *later) <= c["iou_threshold"].number()) continue;
      if (!on_same_line(*box, *later, tolerance)) continue;
      *box = join(*box, *later);
      later = boxes.erase(later) - 1;
    }
  }
  return boxes;
}

TEST(BoxGoldens, MergeOverlappingDiffersOnlyInHeedingAnglesAndKeepingTexts) {
  const auto level_iou = [](const Box& a, const Box& b) { return iou(level(a), level(b)); };
  const auto level_merge = [](const Box& a, const Box& b) {
    Box box = merged(level(a), level(b));
    box.text = a.text.empty() ? b.text : a.text;
    return box;
  };
  for (const Value& c : golden("merge_overlapping_boxes")) {
    const std::vector<Box> boxes = test::golden_boxes(c["boxes"]);
    EXPECT_EQ(merge_pairs(boxes, c, level_iou, level_merge), test::golden_boxes(c["expected"]));
    EXPECT_EQ(merge_overlapping(boxes, c["iou_threshold"].number(),
                                {c["angle_thresh"].number(), c["line_thresh"].number()}),
              merge_pairs(boxes, c, iou, merged));
  }
}

TEST(Box, MergingTurnedBoxesCoversBothAndKeepsTheAngle) {
  const Box a{.x = 0, .y = 0, .width = 100, .height = 20, .angle = 30};
  const Box b{.x = 87, .y = 50, .width = 100, .height = 20, .angle = 30};
  const Box both = merged(a, b);
  EXPECT_NEAR(both.angle, 30, 0.5);
  EXPECT_NEAR(both.width, 200, 1);
  EXPECT_NEAR(both.height, 20, 1);
  EXPECT_LT(std::max(overhang(corners(a), rect_of(both)), overhang(corners(b), rect_of(both))), 1);
}

TEST(Box, CoverageAgreesWithCountingPoints) {
  std::mt19937 random(1);
  int overlaps = 0;
  while (overlaps < 20) {
    const Box a = random_box(random, true);
    const Box b = random_box(random, true);
    if (!bounds_of(a).meets(bounds_of(b))) continue;
    const Affine place = Affine::onto(40, 40, corners(a));
    int inside = 0;
    for (int y = 0; y < 40; ++y) {
      for (int x = 0; x < 40; ++x) {
        const Point point = place(Point{x + 0.5, y + 0.5});
        inside += overhang({&point, 1}, rect_of(b)) == 0;
      }
    }
    EXPECT_NEAR(coverage(a, b), inside / 1600.0, 0.03);
    overlaps += inside > 0;
  }
}

TEST(Box, SurvivesTheTripThroughItsCorners) {
  std::mt19937 random(2);
  for (int i = 0; i < 500; ++i) {
    Box box = random_box(random, i % 2 == 0);
    box.width += 30;
    if (box.angle == -180) box.angle = 180;
    EXPECT_EQ(box_from_quad(corners(box)), box);
  }
}

TEST(Polygon, NoAngleGivesASmallerRectangle) {
  std::mt19937 random(3);
  for (int i = 0; i < 100; ++i) {
    std::vector<Point> points(1 + random() % 30);
    for (Point& p : points) p = {1.0 * (random() % 12), 1.0 * (random() % 50)};
    const Rect best = min_area_rect(points);
    EXPECT_LT(overhang(points, best), 1e-9);
    EXPECT_TRUE(best.width >= best.height && best.angle > -90 && best.angle <= 90);
    for (int angle = 0; angle < 90; ++angle) {
      const Rect other = enclosing_rect(points, angle);
      EXPECT_LE(best.width * best.height, other.width * other.height + 1e-9);
    }
  }
}

TEST(BoxIndex, FindsWhatComparingWithEveryBoxFinds) {
  std::mt19937 random(4);
  std::vector<Box> boxes(300);
  for (Box& box : boxes) box = random_box(random, random() % 2 == 0);
  const BoxIndex index(boxes);
  for (int i = 0; i < 50; ++i) {
    const Bounds region = bounds_of(random_box(random, false));
    std::vector<std::size_t> expected;
    for (std::size_t j = 0; j < boxes.size(); ++j) {
      if (bounds_of(boxes[j]).meets(region)) expected.push_back(j);
    }
    EXPECT_EQ(index.meeting(region), expected);
  }
}

}  // namespace
}  // namespace octavo
