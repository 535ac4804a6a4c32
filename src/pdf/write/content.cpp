#include "pdf/write/content.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <set>
#include <utility>

namespace octavo::pdf {
namespace {

constexpr int kInvisible = 3;

bool shows_text(std::string_view name) {
  return name == "Tj" || name == "TJ" || name == "'" || name == "\"";
}

class Reader final : public Object::TokenFilter {
 public:
  explicit Reader(const std::function<void(const Operation&)>& visit) : visit_(visit) {}

  bool dropped_any() const { return dropped_any_; }

  void handleToken(const QPDFTokenizer::Token& token) override {
    switch (token.getType()) {
      case QPDFTokenizer::tt_space:
      case QPDFTokenizer::tt_comment:
      case QPDFTokenizer::tt_bad:
      case QPDFTokenizer::tt_eof:
        return;
      case QPDFTokenizer::tt_word:
        pending_.name = token.getValue();
        return take(std::exchange(pending_, {}));
      case QPDFTokenizer::tt_name:
        pending_.names.push_back(token.getValue());
        [[fallthrough]];
      default:
        pending_.operands.append(token.getRawValue()) += ' ';
    }
  }

  void handleEOF() override { end_text(); }

 private:
  void take(Operation operation) {
    const std::string& name = operation.name;
    if (name == "q") modes_.push_back(modes_.back());
    if (name == "Q" && modes_.size() > 1) modes_.pop_back();
    if (name == "Tr") modes_.back() = std::strtol(operation.operands.c_str(), nullptr, 10);
    if (shows_text(name)) (modes_.back() == kInvisible ? invisible_ : visible_) = true;
    if (name != "BT" && text_.empty()) return visit_(operation);
    text_.push_back(std::move(operation));
    if (text_.back().name == "ET") end_text();
  }

  /// What sets the font, colour and mode stays, as these outlast the text object.
  void end_text() {
    const bool drop = invisible_ && !visible_;
    for (const Operation& operation : text_) {
      const std::string& name = operation.name;
      if (!drop || !(shows_text(name) || name == "Tm" || name == "Td")) visit_(operation);
    }
    dropped_any_ |= drop;
    text_.clear();
    invisible_ = visible_ = false;
  }

  const std::function<void(const Operation&)>& visit_;
  Operation pending_;
  std::vector<long> modes_{0};
  std::vector<Operation> text_;  ///< The open text object.
  bool invisible_ = false;
  bool visible_ = false;
  bool dropped_any_ = false;
};

}  // namespace

void Operation::append_to(std::string& content) const {
  content.append(operands).append(name) += '\n';
}

std::string operands(const Affine& m) {
  return fmt::format("{:.5f} {:.5f} {:.5f} {:.5f} {:.5f} {:.5f}", m.a, m.b, m.c, m.d, m.e, m.f);
}

bool for_each_visible_operation(Object holder, const std::function<void(const Operation&)>& visit) {
  Reader reader(visit);
  if (holder.isStream()) {
    holder.filterAsContents(&reader);
  } else {
    holder.filterPageContents(&reader);
  }
  return reader.dropped_any();
}

void remove_invisible_text(const Object& page) {
  std::vector<std::pair<Object, Object>> holders{
      {page, QPDFPageObjectHelper(page).getAttribute("/Resources", false)}};
  std::set<QPDFObjGen> seen;
  while (!holders.empty()) {
    auto [holder, resources] = holders.back();
    holders.pop_back();
    std::string content;
    const bool changed =
        for_each_visible_operation(holder, [&, at = resources](const Operation& operation) {
          operation.append_to(content);
          if (operation.name != "Do" || operation.names.empty()) return;
          Object form = entry(entry(at, "/XObject"), operation.names[0]);
          if (!form.isFormXObject() || !seen.insert(form.getObjGen()).second) return;
          Object own = entry(form, "/Resources");
          holders.emplace_back(form, own.isNull() ? at : own);
        });
    if (changed && holder.isStream()) {
      holder.replaceStreamData(content, Object::newNull(), Object::newNull());
    } else if (changed) {
      holder.replaceKey("/Contents", holder.getQPDF().newStream(content));
    }
  }
}

}  // namespace octavo::pdf
