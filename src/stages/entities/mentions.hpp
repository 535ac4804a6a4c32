/// What the stages that find entities share.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "octavo/call.hpp"
#include "text/tagging.hpp"

namespace octavo {

struct EntityFinder {
  std::vector<std::string> whiteList;

  static void params(auto& describe) {
    describe.param("whiteList", &EntityFinder::whiteList,
                   "The entity groups to keep. An empty list keeps all.");
  }

  bool keeps(std::string_view group) const;

  /// Gives the mentions in a text, in its order.
  using Find = std::function<std::vector<Mention>(std::string_view text)>;

  /// The entities that `find` sees in the call's Documents, each with the boxes of its words. The
  /// offsets count through their texts joined by line breaks, last input first.
  NerOutput entities(const Call& call, const Find& find) const;
};

}  // namespace octavo
