/// Content streams, an operation at a time.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "pdf/objects.hpp"

namespace octavo::pdf {

struct Operation {
  std::string name;
  std::string operands;            ///< As written, without comments.
  std::vector<std::string> names;  ///< The operands that are names.

  void append_to(std::string& content) const;
};

/// The six numbers of `cm` or `Tm`.
std::string operands(const Affine& matrix);

/// Visits the operations of a page, or of a stream such as a form, less the text that is invisible.
/// Returns whether there was any. Invisible text stays if it shares a text object with visible
/// text, whose place may depend on it.
bool for_each_visible_operation(Object holder, const std::function<void(const Operation&)>& visit);

/// From the page and the forms that it draws.
void remove_invisible_text(const Object& page);

}  // namespace octavo::pdf
