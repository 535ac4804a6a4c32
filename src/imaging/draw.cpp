#include "imaging/draw.hpp"

#include <limits>

#include "imaging/warp.hpp"

namespace octavo {
namespace {

/// The canvas's pixels that lie within the bounds of `rect`.
struct Window {
  int left;
  int top;
  int right;
  int bottom;

  Window(const Pixmap& canvas, const Rect& rect) {
    const Bounds bounds = bounds_of(rect.corners());
    const auto within = [](double value, int size) {
      return static_cast<int>(std::fmax(0, std::fmin(value, size)));
    };
    left = within(std::floor(bounds.left), canvas.width());
    top = within(std::floor(bounds.top), canvas.height());
    right = within(std::ceil(bounds.right), canvas.width());
    bottom = within(std::ceil(bounds.bottom), canvas.height());
  }
};

/// Calls `visit(x, y, depth)` for the pixels whose centres lie from a pixel outside the edge of
/// `rect` to `max_depth` inside it. A pixel's distance from that band says how many to skip.
void scan_edge(const Pixmap& canvas, const Rect& rect, double radius, double max_depth,
               auto visit) {
  const Window window(canvas, rect);
  const Affine to_rect = rect.to_page().inverse();
  radius = std::min({radius, rect.width / 2, rect.height / 2});
  for (int y = window.top; y < window.bottom; ++y) {
    for (int x = window.left; x < window.right; ++x) {
      const Point p = to_rect(Point{x + 0.5, y + 0.5});
      const Point past{std::abs(p.x) - rect.width / 2 + radius,
                       std::abs(p.y) - rect.height / 2 + radius};
      const double depth =
          radius - (past.x > 0 && past.y > 0 ? length(past) : std::max(past.x, past.y));
      const double away = std::max(-1 - depth, depth - max_depth);
      if (away > 0) {
        x += static_cast<int>(std::min<double>(away, window.right));
      } else {
        visit(x, y, depth);
      }
    }
  }
}

constexpr double kWholeRect = std::numeric_limits<double>::infinity();

void blend(Pixmap& canvas, int x, int y, Colour colour, double opacity) {
  std::uint8_t* pixel = canvas.row(y) + colour.size() * x;
  for (std::size_t c = 0; c < colour.size(); ++c) {
    pixel[c] = static_cast<std::uint8_t>(std::lround(pixel[c] + (colour[c] - pixel[c]) * opacity));
  }
}

/// How far to move the span from `low` to `high` for it to lie between 0 and `size`.
double shift_inside(double low, double high, int size) {
  return std::max(-low, std::min(0.0, size - high));
}

}  // namespace

void fill(Pixmap& canvas, const Rect& rect, Colour colour) {
  // How far a pixel reaches from its centre, across an edge at this angle.
  const Point along = direction(rect.angle);
  const double reach = (std::abs(along.x) + std::abs(along.y)) / 2;
  scan_edge(canvas, rect, 0, kWholeRect, [&](int x, int y, double depth) {
    if (depth > -reach) std::ranges::copy(colour, canvas.row(y) + colour.size() * x);
  });
}

void outline(Pixmap& canvas, const Rect& rect, Colour colour, double width, double radius) {
  scan_edge(canvas, rect, radius, width + 0.5, [&](int x, int y, double depth) {
    const auto inside = [](double by) { return std::clamp(by + 0.5, 0.0, 1.0); };
    blend(canvas, x, y, colour, inside(depth) - inside(depth - width));
  });
}

void draw_label(Pixmap& canvas, const Rect& rect, const Pixmap& ink, Colour colour) {
  Rect chip = rect;
  if (direction(chip.angle).x < -0.2) chip.angle += 180;
  chip.centre = chip.to_page()(Point{ink.width() - rect.width, -ink.height() - rect.height} * 0.5);
  chip.width = ink.width();
  chip.height = ink.height();
  const Bounds bounds = bounds_of(chip.corners());
  chip.centre.x += shift_inside(bounds.left, bounds.right, canvas.width());
  chip.centre.y += shift_inside(bounds.top, bounds.bottom, canvas.height());

  Pixmap label(ink.size(), 3, 0);
  for (int y = 0; y < ink.height(); ++y) {
    for (int x = 0; x < ink.width(); ++x) {
      blend(label, x, y, colour, 1);
      blend(label, x, y, ink_on(colour), ink.row(y)[x] / 255.0);
    }
  }
  paste(canvas, chip, label);
}

void paste(Pixmap& canvas, const Rect& rect, const Pixmap& picture) {
  const Window window(canvas, rect);
  const Affine to_picture =
      Affine::translation({1.0 * window.left, 1.0 * window.top})
          .then(Affine::onto(picture.width(), picture.height(), rect.corners()).inverse());
  const Pixmap turned =
      warp(picture, to_picture, {window.right - window.left, window.bottom - window.top});
  const std::size_t channels = canvas.channels();
  scan_edge(canvas, rect, 0, kWholeRect, [&](int x, int y, double depth) {
    if (depth < 0) return;
    std::copy_n(turned.row(y - window.top) + channels * (x - window.left), channels,
                canvas.row(y) + channels * x);
  });
}

}  // namespace octavo
