#include "pdf/write/bare_page.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

#include "base/fail.hpp"
#include "pdf/write/content.hpp"

// After objects.hpp, which configures it.
#include <qpdf/QPDFAnnotationObjectHelper.hh>

namespace octavo::pdf {
namespace {

constexpr int kMaxDepth = 64;
constexpr double kOpenMargin = 1e5;
constexpr int kMostPictures = 1 << 24;

/// The operators that draw, or that change how things are drawn. Marked content is not among them.
constexpr std::string_view kOperators =
    " w J j M d ri i gs q Q cm m l c v y h re S s f F f* B B* b b* n W W* BT ET Tc Tw Tz TL Tf Tr"
    " Ts Td TD Tm T* Tj TJ ' \" d0 d1 CS cs SC SCN sc scn G g RG rg K k sh BI ID EI Do ";

/// The keys that bear on drawing.
constexpr std::string_view kKeys =
    // Streams and their filters
    " Type Subtype Filter DecodeParms Predictor Colors Columns EarlyChange K EndOfLine Rows"
    " EncodedByteAlign EndOfBlock BlackIs1 DamagedRowsBeforeError JBIG2Globals ColorTransform"
    // Pictures and forms
    " Width Height BitsPerComponent ColorSpace Intent ImageMask Mask Decode Interpolate SMask"
    " SMaskInData Matte FormType BBox Matrix Group S CS I G BC"
    // Colours, functions, patterns and shadings
    " N Alternate Range WhitePoint BlackPoint Gamma FunctionType Domain Size BitsPerSample Order"
    " Encode C0 C1 Functions Bounds PatternType PaintType TilingType XStep YStep Shading ExtGState"
    " ShadingType Background AntiAlias Coords Function Extend BitsPerCoordinate BitsPerFlag"
    " VerticesPerRow"
    // Graphics states
    " LW LC LJ ML D RI OP op OPM Font BG BG2 UCR UCR2 TR TR2 FL SM SA BM CA ca AIS TK"
    // Fonts
    " BaseFont FirstChar LastChar Widths FontDescriptor Encoding BaseEncoding Differences ToUnicode"
    " DescendantFonts CIDSystemInfo Registry Ordering Supplement DW W DW2 W2 CIDToGIDMap CMapName"
    " WMode UseCMap FontName FontWeight Flags FontBBox FontMatrix ItalicAngle Ascent Descent "
    "Leading"
    " CapHeight XHeight StemV StemH AvgWidth MaxWidth MissingWidth FontFile FontFile2 FontFile3"
    " Length1 Length2 Length3 ";

bool is_listed(std::string_view list, std::string_view word) {
  return list.find(" " + std::string(word) + " ") != std::string_view::npos;
}

/// The kind of resource that an operation's names may refer to.
const char* resource_kind(std::string_view name) {
  if (name == "Tf") return "/Font";
  if (name == "Do") return "/XObject";
  if (name == "gs") return "/ExtGState";
  if (name == "sh") return "/Shading";
  if (name == "scn" || name == "SCN") return "/Pattern";
  return name == "cs" || name == "CS" || name == "ID" ? "/ColorSpace" : nullptr;
}

/// A picture's stream without the metadata that its own format allows.
std::string picture_data(const Object& stream) {
  const std::vector<Object> filters = items(entry(stream, "/Filter"));
  const auto is = [&](const char* name) {
    return std::ranges::any_of(filters, [&](Object f) { return f.isNameAndEquals(name); });
  };
  std::string data = raw_data(stream);
  if (is("/DCTDecode")) return jpeg_without_metadata(data);
  if (is("/JPXDecode")) {
    const std::string_view boxes = std::string_view(data).substr(0, data.find("jp2c"));
    if (filters.size() > 1 || boxes.find("xml ") != std::string::npos ||
        boxes.find("uuid") != std::string::npos || data.find("<?xpacket") != std::string::npos) {
      fail("A JPEG 2000 picture holds metadata.");
    }
  }
  return data;
}

}  // namespace

class BareCopier::Copying {
 public:
  Copying(QPDF& target, std::map<QPDFObjGen, Copy>& copies, Exposure exposure)
      : target_(target), copies_(copies), open_(exposure == Exposure::laid_open) {}

  BarePage page(const Object& source) {
    QPDFPageObjectHelper helper(source);
    Canvas canvas{helper.getAttribute("/Resources", false)};
    std::string content = "q\n" + drawing(source, canvas) + "Q\n";
    for (QPDFAnnotationObjectHelper& annotation : helper.getAnnotations()) {
      content += appearance(annotation, canvas);
    }
    const Bounds area = shown_area(helper).padded(open_ ? kOpenMargin : 0);
    Object page = Object::newDictionary({
        {"/Type", Object::newName("/Page")},
        {"/MediaBox", Object::newFromRectangle({area.left, area.top, area.right, area.bottom})},
        {"/Resources", canvas.used},
        {"/Contents", target_.newStream(content)},
    });
    for (const char* key : {"/Rotate", "/UserUnit", "/Group"}) {
      page.replaceKey(key, copy(helper.getAttribute(key, false), canvas.offered).object);
    }
    return {page, canvas.pictures};
  }

 private:
  /// What content may draw with, and what it has.
  struct Canvas {
    Object offered;
    Object used = Object::newDictionary();
    int pictures = 0;
  };

  void use(Canvas& canvas, const char* kind, const std::string& name, const Object& resource) {
    if (Object(resource).isNull()) return;
    if (!canvas.used.hasKey(kind)) canvas.used.replaceKey(kind, Object::newDictionary());
    const Copy copied = copy(resource, canvas.offered);
    canvas.used.getKey(kind).replaceKey(name, copied.object);
    canvas.pictures = std::min(kMostPictures, canvas.pictures + copied.pictures);
  }

  std::string drawing(const Object& holder, Canvas& canvas) {
    std::vector<std::pair<const char*, std::string>> wanted{{"/ColorSpace", "/DefaultGray"},
                                                            {"/ColorSpace", "/DefaultRGB"},
                                                            {"/ColorSpace", "/DefaultCMYK"}};
    std::string content;
    int depth = 0;
    for_each_visible_operation(holder, [&](const Operation& operation) {
      const std::string& name = operation.name;
      if (!is_listed(kOperators, name) || (name == "Q" && depth == 0)) return;
      depth += static_cast<int>(name == "q") - static_cast<int>(name == "Q");
      canvas.pictures += static_cast<int>(name == "BI");
      operation.append_to(content);
      if (const char* kind = resource_kind(name)) {
        for (const std::string& resource : operation.names) wanted.emplace_back(kind, resource);
      }
    });
    // Only now: qpdf would turn a failure inside its callback into a warning.
    for (const auto& [kind, name] : wanted) {
      use(canvas, kind, name, entry(entry(canvas.offered, kind), name));
    }
    for (; depth > 0; --depth) content += "Q\n";
    return content;
  }

  /// The operations that draw the annotation as a viewer does.
  std::string appearance(QPDFAnnotationObjectHelper& annotation, Canvas& canvas) {
    const std::string name = fmt::format("/OctavoAnnotation{}", ++annotations_);
    std::string content =
        annotation.getPageContentForAppearance(name, 0, 0, an_invisible | an_hidden | an_no_view);
    if (content.empty() || annotation.getSubtype() == "/Popup") return "";
    use(canvas, "/XObject", name, annotation.getAppearanceStream("/N"));
    return content;
  }

  /// `inherited` are the resources of a form or font that names none.
  Copy copy(const Object& source, const Object& inherited) {
    if (!source.isIndirect()) return copy_anew(source, inherited);
    const QPDFObjGen id = source.getObjGen();
    if (const auto known = copies_.find(id); known != copies_.end()) return known->second;
    Copy made = copy_anew(source, inherited);
    if (!made.object.isIndirect() && !made.object.isScalar()) {
      made.object = target_.makeIndirectObject(made.object);
    }
    return copies_[id] = made;
  }

  Copy copy_anew(Object source, const Object& inherited) {
    if (++depth_ > kMaxDepth) fail("The page's resources nest too deeply.");
    Copy made;
    if (source.isArray()) {
      made.object = Object::newArray();
      for (const Object& item : source.aitems())
        made.object.appendItem(copy(item, inherited).object);
    } else if (source.isStream()) {
      made = stream(source, inherited);
    } else if (source.isDictionary()) {
      made.object = dictionary(source, inherited);
      if (has_name(source, "/Subtype", "/Type3")) add_glyphs(source, inherited, made.object);
    } else {
      made.object = Object::parse(source.unparseResolved());
    }
    --depth_;
    return made;
  }

  Object dictionary(Object source, const Object& inherited) {
    Object made = Object::newDictionary();
    for (const auto& [key, value] : source.ditems()) {
      if (!is_listed(kKeys, key.substr(1)) || (open_ && (key == "/Mask" || key == "/SMask")))
        continue;
      made.replaceKey(key, copy(value, inherited).object);
    }
    return made;
  }

  static Canvas canvas_of(const Object& holder, const Object& inherited) {
    Object own = entry(holder, "/Resources");
    return {own.isDictionary() ? own : inherited};
  }

  Copy stream(Object source, const Object& inherited) {
    Object keys = dictionary(source.getDict(), inherited);
    Object made = target_.newStream();
    made.replaceDict(keys);
    if (!has_name(source, "/Subtype", "/Form") && entry(source, "/PatternType").isNull()) {
      const bool picture = has_name(source, "/Subtype", "/Image");
      made.replaceStreamData(picture ? picture_data(source) : raw_data(source),
                             keys.getKey("/Filter"), keys.getKey("/DecodeParms"));
      return {made, picture ? 1 : 0};
    }
    Canvas canvas = canvas_of(source, inherited);
    made.replaceStreamData(drawing(source, canvas), Object::newNull(), Object::newNull());
    made.getDict().replaceKey("/Resources", canvas.used);
    // A pattern's pictures count too, so that they are missed among the page's own.
    return {made, canvas.pictures};
  }

  void add_glyphs(const Object& font, const Object& inherited, Object made) {
    Canvas canvas = canvas_of(font, inherited);
    Object glyphs = Object::newDictionary();
    for (const auto& [name, glyph] : entry(font, "/CharProcs").ditems()) {
      if (Object(glyph).isStream())
        glyphs.replaceKey(name, target_.newStream(drawing(glyph, canvas)));
    }
    made.replaceKey("/CharProcs", glyphs);
    made.replaceKey("/Resources", canvas.used);
  }

  QPDF& target_;
  std::map<QPDFObjGen, Copy>& copies_;
  bool open_;
  int depth_ = 0;
  int annotations_ = 0;
};

BarePage BareCopier::copy(QPDF& target, const Object& page, Exposure exposure) {
  return Copying(target, copies_, exposure).page(page);
}

}  // namespace octavo::pdf
