/// qpdf, and short ways to ask it things.
#pragma once

#include "pdf/write/byte_traits.hpp"

// qpdf 11 warns of a change that 12 makes, unless it is told that we are ready for it.
#define POINTERHOLDER_TRANSITION 4
#include <functional>
#include <qpdf/QPDF.hh>
#include <qpdf/QPDFObjectHandle.hh>
#include <qpdf/QPDFPageObjectHelper.hh>

#include "geometry/point.hpp"

namespace octavo::pdf {

using Object = QPDFObjectHandle;

/// One that prints no warnings.
std::shared_ptr<QPDF> quiet_document();

/// Writers disagree on how to encode a password that is not ASCII, so `parse` is given each
/// spelling, and a new document, until one opens.
std::shared_ptr<QPDF> unlocked(const std::string& password,
                               const std::function<void(QPDF&, const char* spelling)>& parse);

/// Decrypted, but not decoded.
std::string raw_data(Object stream);

/// Null unless `object` is a dictionary or a stream that has the key.
inline Object entry(Object object, const std::string& key) {
  if (object.isStream()) object = object.getDict();
  return object.isDictionary() ? object.getKey(key) : Object::newNull();
}

inline int integer(const Object& object, const std::string& key, int otherwise = 0) {
  Object value = entry(object, key);
  return value.isInteger() ? value.getIntValueAsInt() : otherwise;
}

/// For the keys that take one value or an array of them.
inline std::vector<Object> items(Object object) {
  if (object.isNull() && !object.isIndirect()) return {};
  return object.wrapInArray().getArrayAsVector();
}

inline bool has_name(const Object& object, const std::string& key, const std::string& name) {
  return entry(object, key).isNameAndEquals(name);
}

/// What a viewer shows of the page, in its own coordinates: `top` is the lesser y.
inline Bounds shown_area(QPDFPageObjectHelper page) {
  const auto box = [&](const char* key, const Bounds& fallback) {
    const auto [left, low, right, high] = page.getAttribute(key, false).getArrayAsRectangle();
    return right > left && high > low ? Bounds{left, low, right, high} : fallback;
  };
  const Bounds media = box("/MediaBox", {0, 0, 612, 792});
  const Bounds crop = box("/CropBox", media);
  return {std::max(media.left, crop.left), std::max(media.top, crop.top),
          std::min(media.right, crop.right), std::min(media.bottom, crop.bottom)};
}

}  // namespace octavo::pdf
