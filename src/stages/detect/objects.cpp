#include "stages/detect/objects.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/suggest.hpp"
#include "geometry/box.hpp"

namespace octavo {

void ObjectFinding::check_white_list(const std::vector<std::string>& known,
                                     const std::optional<std::string>& numbered) const {
  for (const std::string& label : whiteList) {
    const bool is_number =
        numbered && label.starts_with(*numbered) &&
        label.find_first_not_of("0123456789", numbered->size()) == std::string::npos;
    if (is_number || std::ranges::count(known, label) > 0) continue;
    fail("whiteList has \"{}\", which the model never gives. {}", label, suggest(label, known));
  }
}

bool ObjectFinding::wants(const Box& box) const {
  return (whiteList.empty() || std::ranges::count(whiteList, box.text) > 0) &&
         (!onlyRotated || is_rotated(box));
}

}  // namespace octavo
