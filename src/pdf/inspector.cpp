#include "pdf/inspector.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "pdf/streams.hpp"

// After objects.hpp, which configures it.
#include <qpdf/InputSource.hh>

namespace octavo::pdf {
namespace {

/// qpdf too keeps every object that it has parsed, so the file is parsed afresh after this many.
/// Parsing costs in proportion to the file's length, so a very long one does it less often.
constexpr int kPagesPerParse = 250;
constexpr int kMostParses = 40;
constexpr int kMaxDepth = 64;

class Input final : public InputSource {
 public:
  explicit Input(Source& file) : file_(file) {}

  const std::string& getName() const override { return name_; }
  qpdf_offset_t tell() override { return at_; }
  void rewind() override { at_ = 0; }
  void unreadCh(char /*unused*/) override { seek(-1, SEEK_CUR); }
  void seek(qpdf_offset_t offset, int whence) override {
    at_ = std::max<qpdf_offset_t>(0, offset + (whence == SEEK_SET   ? 0
                                               : whence == SEEK_CUR ? at_
                                                                    : end()));
  }
  std::size_t read(char* data, std::size_t count) override {
    last_offset = std::min(at_, end());
    count = std::min<std::uint64_t>(count, end() - last_offset);
    if (!file_.read(last_offset, data, count)) return 0;
    at_ = last_offset + static_cast<qpdf_offset_t>(count);
    return count;
  }
  qpdf_offset_t findAndSkipNextEOL() override {
    std::optional<qpdf_offset_t> found;
    for (char c = 0; read(&c, 1) == 1;) {
      if (c == '\r' || c == '\n') {
        found = found.value_or(at_ - 1);
      } else if (found) {
        unreadCh(c);
        break;
      }
    }
    return found.value_or(at_);
  }

 private:
  qpdf_offset_t end() const { return static_cast<qpdf_offset_t>(file_.size()); }

  Source& file_;
  std::string name_;
  qpdf_offset_t at_ = 0;
};

/// A page's dictionary, or a null. qpdf's own list would keep every page of the file in memory.
QPDFObjectHandle find_page(QPDF& pdf, int page) {
  const auto pages_in = [](QPDFObjectHandle node) {
    return node.hasKey("/Kids") ? node.getKey("/Count").getIntValueAsInt() : 1;
  };
  QPDFObjectHandle node = pdf.getRoot().getKey("/Pages");
  for (int depth = 0; node.hasKey("/Kids") && depth < kMaxDepth; ++depth) {
    QPDFObjectHandle kids = node.getKey("/Kids");
    const int count = kids.getArrayNItems();
    int kid = pages_in(node) == count ? std::exchange(page, 0) : 0;
    for (; kid < count && page >= pages_in(kids.getArrayItem(kid)); ++kid) {
      page -= pages_in(kids.getArrayItem(kid));
    }
    node = kids.getArrayItem(kid);
  }
  return node;
}

/// Adds the names that stand before the operator Do. Parsing would take ten times as long, and a
/// name that was only text in a string costs no more than a needless check.
void add_drawn_names(std::string_view content, std::set<std::string>& names) {
  constexpr std::string_view kBlank = " \t\r\n\f";
  constexpr std::size_t kReach = 160;  // A name has at most 127 bytes.
  for (std::size_t at = 0; (at = content.find("Do", at + 1)) != std::string_view::npos;) {
    if (kBlank.find(content[at - 1]) == std::string_view::npos) continue;
    const std::string_view before = content.substr(at - std::min(at, kReach), std::min(at, kReach));
    const std::size_t slash = before.rfind('/');
    if (slash == std::string_view::npos) continue;
    names.emplace(before.substr(slash, before.find_first_of(kBlank, slash) - slash));
  }
}

/// What some content draws, with the forms in it.
struct Drawing {
  bool lost = false;
  std::map<QPDFObjGen, Object> pictures;
};

}  // namespace

struct Inspector::State {
  std::shared_ptr<QPDF> pdf;  ///< Null if qpdf cannot read the file.
  int pages_seen = 0;
  std::map<QPDFObjGen, Drawing> forms;
  std::map<QPDFObjGen, bool> whole_pictures;

  double user_unit = 1;
  Drawing page;

  /// In a sound file, a reference to nothing is one way to draw nothing.
  bool is_gone(Object stream) const {
    return !stream.isStream() && stream.isIndirect() && pdf->anyWarnings();
  }

  Drawing drawing(const Object& contents, const Object& resources, int depth) {
    Drawing found;
    std::set<std::string> names;
    for (Object part : items(contents)) {
      const auto content = part.isStream() ? whole_content(part) : "";
      found.lost = found.lost || !content || is_gone(part);
      if (content) add_drawn_names(*content, names);
    }
    for (const std::string& name : names) {
      Object drawn = entry(entry(resources, "/XObject"), name);
      found.lost = found.lost || is_gone(drawn);
      if (!drawn.isStream()) continue;
      if (has_name(drawn, "/Subtype", "/Image")) found.pictures.emplace(drawn.getObjGen(), drawn);
      if (!has_name(drawn, "/Subtype", "/Form") || depth == kMaxDepth) continue;
      // Entered before it is read, in case it draws itself.
      const auto [form, is_new] = forms.try_emplace(drawn.getObjGen());
      if (is_new) {
        Object own = entry(drawn, "/Resources");
        form->second = drawing(drawn, own.isDictionary() ? own : resources, depth + 1);
      }
      found.lost = found.lost || form->second.lost;
      found.pictures.insert(form->second.pictures.begin(), form->second.pictures.end());
    }
    return found;
  }

  bool is_whole(Object picture) {
    if (!picture.isStream()) return true;
    const auto [known, is_new] = whole_pictures.try_emplace(picture.getObjGen(), true);
    if (is_new) known->second = is_whole_picture(picture);
    return known->second;
  }
};

Inspector::Inspector(Source& source, std::string password)
    : source_(source), password_(std::move(password)) {}

Inspector::~Inspector() = default;

void Inspector::turn_to(int page, int pages) try {
  if (!state_ ||
      (state_->pdf && ++state_->pages_seen > std::max(kPagesPerParse, pages / kMostParses))) {
    state_ = std::make_unique<State>();
    state_->pdf = unlocked(password_, [&](QPDF& pdf, const char* spelling) {
      pdf.processInputSource(std::make_shared<Input>(source_), spelling);
    });
  }
  state_->user_unit = 1;
  state_->page = {};
  if (!state_->pdf) return;
  const Object found = find_page(*state_->pdf, page);
  if (double unit = 0; entry(found, "/UserUnit").getValueAsNumber(unit) && unit > 0) {
    state_->user_unit = unit;
  }
  const Object resources = QPDFPageObjectHelper(found).getAttribute("/Resources", false);
  state_->page = state_->drawing(entry(found, "/Contents"), resources, 0);
} catch (const std::bad_alloc&) {
  throw;
} catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
  // PDFium found the page and qpdf does not, so nothing is known.
}

double Inspector::user_unit() const { return state_->user_unit; }

bool Inspector::has_lost_content() const { return state_->page.lost; }

bool Inspector::has_damaged_picture(Size size, std::size_t length) try {
  // Where /Length is wrong, the two libraries may differ by the line end before "endstream".
  constexpr std::size_t kLineEnd = 2;
  return std::ranges::any_of(state_->page.pictures, [&](const auto& drawn) {
    const Object& picture = drawn.second;
    if (Size{integer(picture, "/Width"), integer(picture, "/Height")} != size) return false;
    if (state_->is_whole(picture) && state_->is_whole(entry(picture, "/SMask")) &&
        state_->is_whole(entry(picture, "/Mask"))) {
      return false;
    }
    const std::size_t own = raw_data(picture).size();
    return std::max(own, length) - std::min(own, length) <= kLineEnd;
  });
} catch (const std::runtime_error&) {
  return false;
}

}  // namespace octavo::pdf
