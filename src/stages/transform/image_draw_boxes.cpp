#include <algorithm>
#include <optional>

#include "base/fail.hpp"
#include "geometry/box.hpp"
#include "imaging/draw.hpp"
#include "imaging/edited.hpp"
#include "imaging/font.hpp"
#include "octavo/describe.hpp"
#include "stages/bboxes.hpp"
#include "stages/image_type.hpp"
#include "text/box_ranges.hpp"

namespace octavo {
namespace {

constexpr double kCornerRadius = 4;

struct Mark {
  Rect rect;
  Colour colour;
  std::string label;
};

std::string shown(const Value& field) {
  if (const auto* text = field.get_if<std::string>()) return *text;
  if (const auto* integer = field.get_if<std::int64_t>()) return std::to_string(*integer);
  return fmt::format("{:.2f}", field.number());
}

struct ImageDrawBoxes : ImageType {
  std::optional<std::string> color;
  bool filled = false;
  int lineWidth = 1;
  int textSize = 12;
  int padding = 0;
  std::vector<std::string> displayDataList;
  std::vector<std::string> whiteList;
  std::vector<std::string> blackList;
  std::string font;
  std::optional<Colour> chosen;  ///< `color`, parsed.

  static auto describe() {
    using S = ImageDrawBoxes;
    return Describe<S>("ImageDrawBoxes", Group::transform, "Draw boxes or entities on an image.")
        .reads<Image>("image")
        .reads<DetectorOutput, Document, NerOutput>("boxes")
        .and_more()
        .writes<Image>("image_with_boxes")
        .param("color", &S::color, "A CSS colour. Unset, each entity group or text has its own.")
        .param("filled", &S::filled, "Paint over the boxes, opaquely.")
        .param("lineWidth", &S::lineWidth, "Of the outline, in pixels.", {.min = 0, .max = 1000})
        .param("padding", &S::padding, "Pixels added on each side of a box.",
               {.min = 0, .max = 1000})
        .param("displayDataList", &S::displayDataList, "The fields to show in each box's label.",
               {.choices = {"text", "score", "x", "y", "width", "height", "angle", "entity_group",
                            "word", "start", "end"}})
        .param("textSize", &S::textSize, "Of the labels, in pixels.",
               {.min = 1, .max = 1000, .typescript = 24})
        .param("font", &S::font, "A font file for labels in scripts that DejaVu Sans lacks.",
               {.advanced = true})
        .param("whiteList", &S::whiteList, "The entity groups to draw; empty draws all.")
        .param("blackList", &S::blackList, "Entity groups not to draw.")
        .params_of<ImageType>();
  }

  void prepare() {
    if (color && !color->empty()) chosen = parse_colour(*color);
  }

  Image apply(const Call& call) const {
    std::vector<Mark> marks;
    for (const Value& source : std::span(call.inputs()).subspan(1)) {
      if (const auto* ner = source.get_if<NerOutput>()) {
        for (const Entity& entity : ner->entities) add_entity(entity, marks);
      } else {
        for (const Box& box : bboxes_of(source)) marks.push_back(mark(box, box.text, label({box})));
      }
    }
    const auto face = call.model<Font>("font " + font, [&] {
      return std::make_unique<Font>(font.empty() ? Bytes() : Bytes::from_file(font));
    });
    auto edit = [self = *this, marks = std::move(marks), face](Pixmap& canvas) {
      self.draw(marks, *face, canvas);
    };
    return edited_image(call.input<Image>(), Channels::rgb, std::move(edit), imageType);
  }

 private:
  Mark mark(const Box& box, std::string_view group, std::string text) const {
    return {rect_of(box).padded(padding), chosen ? *chosen : colour_for_group(group),
            std::move(text)};
  }

  /// Each field comes from the first of `records` that has it.
  std::string label(const List& records) const {
    std::string text;
    for (const std::string& name : displayDataList) {
      const auto has_it = [&](const Value& record) { return !record[name].is_null(); };
      const auto record = std::ranges::find_if(records, has_it);
      const std::string field = record == records.end() ? "" : shown((*record)[name]);
      if (!field.empty()) text += (text.empty() ? "" : ":") + field;
    }
    return text;
  }

  void add_entity(const Entity& entity, std::vector<Mark>& marks) const {
    const auto lists = [&](const auto& list) {
      return std::ranges::count(list, entity.entity_group) > 0;
    };
    if (lists(blackList) || (!whiteList.empty() && !lists(whiteList))) return;
    if (filled && entity.boxes.empty() && !trimmed(entity.word).empty()) {
      fail("An entity of the group {} has no boxes, so it cannot be painted over.",
           entity.entity_group);
    }
    // The words of a line share one label, since copies of it would cover each other.
    const Value record = entity;
    std::string previous;
    for (std::size_t i = 0; i < entity.boxes.size(); ++i) {
      const Box& box = entity.boxes[i];
      const std::string text = label({record, box});
      const bool repeats = i > 0 && text == previous && on_same_line(entity.boxes[i - 1], box);
      marks.push_back(mark(box, entity.entity_group, repeats ? "" : text));
      previous = text;
    }
  }

  void draw(const std::vector<Mark>& marks, const Font& face, Pixmap& canvas) const {
    for (const Mark& mark : marks) {
      check_cancelled();
      if (filled) {
        fill(canvas, mark.rect, mark.colour);
      } else {
        outline(canvas, mark.rect, mark.colour, lineWidth, kCornerRadius);
      }
    }
    const Bounds page{0, 0, 1.0 * canvas.width(), 1.0 * canvas.height()};
    for (const Mark& mark : marks) {
      if (mark.label.empty() || !bounds_of(mark.rect.corners()).meets(page)) continue;
      check_cancelled();
      const Pixmap ink =
          face.render(mark.label, textSize, std::max(canvas.width(), canvas.height()));
      draw_label(canvas, mark.rect, ink, mark.colour);
    }
  }
};

const Registration<ImageDrawBoxes> registration;

}  // namespace
}  // namespace octavo
