#pragma once

#include <cstdint>
#include <memory>

#include "octavo/bytes.hpp"
#include "octavo/pixmap.hpp"

namespace octavo {

enum class Channels : std::uint8_t {
  grey,
  rgb,
  native,  ///< Whichever is cheaper and loses nothing: grey if the source is known to be grey.
};

/// Where an Image's pixels come from: a PDF page, encoded bytes, or pixels in memory.
///
/// Nothing is drawn, decoded or encoded until asked for. Every method is thread-safe, and throws
/// Error if the source turns out to be damaged.
class Picture {
 public:
  virtual ~Picture() = default;

  /// The whole picture as a viewer shows it, on white, stretched to `size`.
  virtual Pixmap pixels(Size size, Channels channels) const = 0;
  /// The size past which `pixels` only enlarges, such as a scan's own. At most the Image's size.
  virtual Size detail() const = 0;
  /// A file that holds the picture at the Image's size: the schema's `data`.
  virtual Bytes encoded() const = 0;
  /// Frees any pixels kept from earlier calls. The runner calls it when a row waits or leaves.
  virtual void release() const {}
};

using PicturePtr = std::shared_ptr<const Picture>;

}  // namespace octavo
