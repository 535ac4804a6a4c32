/// Paints on an RGB Pixmap. Whatever falls outside it is left out.
#pragma once

#include "geometry/polygon.hpp"
#include "imaging/colour.hpp"
#include "octavo/pixmap.hpp"

namespace octavo {

/// Opaque on every pixel that `rect` touches, corners included, so that it can hide things.
void fill(Pixmap& canvas, const Rect& rect, Colour colour);

/// A smooth line of `width` just inside `rect`, with corners of `radius`.
void outline(Pixmap& canvas, const Rect& rect, Colour colour, double width, double radius);

/// A chip of `colour` that bears `ink` (see `Font::render`), above the start of `rect` and turned
/// with it. It is never upside down, and is moved onto the canvas if need be.
void draw_label(Pixmap& canvas, const Rect& rect, const Pixmap& ink, Colour colour);

/// Stretches `picture` over `rect`: the reverse of `straighten`. The two may also both be grey.
void paste(Pixmap& canvas, const Rect& rect, const Pixmap& picture);

}  // namespace octavo
