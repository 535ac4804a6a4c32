/// YoloOnnxDetector against what ScaleDP gave. docs/porting.md lists the divergences named here.
#include <gmock/gmock.h>

#include "imaging/pictures.hpp"
#include "ocr/image_model.hpp"
#include "octavo/pipeline.hpp"
#include "support/files.hpp"
#include "support/goldens.hpp"
#include "support/tiny_detectors.hpp"
#include "vision/detection.hpp"
#include "vision/letterbox.hpp"

namespace octavo::test {
namespace {

List cases(std::string_view name) {
  static const Value golden = read_json("tests/goldens/yolo.json");
  return golden[name].get<List>();
}

Size size_in(const Value& entry, const std::string& prefix) {
  return {static_cast<int>(entry[prefix + "_width"].number()),
          static_cast<int>(entry[prefix + "_height"].number())};
}

/// The case's tensor, followed by empty candidates: a real model has more of them than fields.
Tensor output_of(const Value& entry) {
  constexpr std::int64_t kCandidates = 50;
  const List fields = entry["tensor"].get<List>();
  std::vector<float> values;
  for (const Value& field : fields) {
    const std::size_t end = values.size() + kCandidates;
    for (const Value& value : field.get<List>())
      values.push_back(static_cast<float>(value.number()));
    values.resize(end);
  }
  return Tensor::of(Element::float32, {1, std::ssize(fields), kCandidates}, values);
}

std::vector<Box> boxes_for(const Value& entry, const std::string& model) {
  const Stage stage("YoloOnnxDetector", {{"model", model},
                                         {"labels", entry["labels"]},
                                         {"padding", entry["padding"]},
                                         {"scoreThreshold", entry["score_threshold"]},
                                         {"propagateError", true}});
  const Row row{{"image", image_from_pixels(Pixmap(size_in(entry, "source"), 1, 255))}};
  return Pipeline{stage}.transform({row})[0].get<DetectorOutput>("boxes").bboxes;
}

TEST(YoloGoldens, BoxesAreScaleDps) {
  const TempFolder folder;
  int files = 0;
  int compared = 0;
  for (const Value& entry : cases("postprocess")) {
    SCOPED_TRACE(files);
    const Size input = size_in(entry, "input");
    const std::vector<Box> ours = boxes_for(
        entry, folder.write(std::to_string(files++) + ".onnx",
                            fixed_answer({1, 3, input.height, input.width}, output_of(entry))));
    if (!entry["raises"].is_null()) {  // ScaleDP fails on a single candidate.
      EXPECT_EQ(ours.size(), 1);
      continue;
    }
    const Size page = size_in(entry, "source");
    const List corners = entry["expected"]["xyxy"].get<List>();
    std::vector<Box> wanted = golden_boxes(entry["expected"]["boxes"]);
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      const double padding = entry["padding"].number() / 100;
      const auto mend = [&](int& size, const char* first, const char* last, int side) {
        const double start = corners[i][first].number();
        const double end = corners[i][last].number();
        const double more = padding * (end - start);
        // With padding, ScaleDP never covers the last column or row.
        if (more > 0 && end + more > side - 1) {
          size = static_cast<int>(std::min<double>(end + more, side) - std::max(start - more, 0.0));
        }
        // In its 32 bits, a size of 38 can come to 37.99999, which it truncates.
        if (more == 0 && std::floor(end - start + 1e-4) > end - start) ++size;
      };
      mend(wanted[i].width, "0", "2", page.width);
      mend(wanted[i].height, "1", "3", page.height);
    }
    std::erase_if(wanted, [](const Box& box) { return box.width <= 0 || box.height <= 0; });
    EXPECT_EQ(ours, wanted);
    compared += static_cast<int>(wanted.size());
  }
  EXPECT_GT(compared, 200);
}

TEST(YoloGoldens, SuppressionIsScaleDps) {
  for (const Value& entry : cases("nms")) {
    std::vector<Detection> all;
    for (const Value& corners : entry["xyxy"].get<List>()) {
      const std::string i = std::to_string(all.size());
      all.push_back({rect_between({corners["0"].number(), corners["1"].number()},
                                  {corners["2"].number(), corners["3"].number()}),
                     entry["scores"][i].number(),
                     static_cast<int>(entry["class_ids"][i].number())});
    }
    // No two scores tie, so they stand for the detections.
    std::vector<double> wanted;
    for (const Value& i : entry["expected"].get<List>()) {
      wanted.push_back(all[i.get<std::int64_t>()].score);
    }
    std::vector<double> ours;
    for (const Detection& kept : without_repeats(all, {entry["iou_threshold"].number()})) {
      ours.push_back(kept.score);
    }
    EXPECT_THAT(ours, testing::UnorderedElementsAreArray(wanted));
  }
}

TEST(YoloGoldens, InputIsScaleDps) {
  for (const Value& entry : cases("preprocess")) {
    const Image image = image_from_bytes(
        Bytes::from_file(source_path("tests/goldens/" + entry["image"].get<std::string>())));
    const Letterbox letterbox(image.size(), size_in(entry, "input"), {});
    const Tensor tensor = image_tensor(letterbox.filled_with(image.pixels(Channels::native)),
                                       {{0, 0, 0}, {1, 1, 1}, true});
    const List wanted = entry["expected"]["tensor_times_255"].get<List>();
    ASSERT_EQ(tensor.count(), wanted.size());
    double worst = 0;
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      worst = std::max(worst, std::abs(tensor.values<float>()[i] * 255 - wanted[i].number()));
    }
    EXPECT_LT(worst, 1.01) << "levels in 255";
  }
}

}  // namespace
}  // namespace octavo::test
