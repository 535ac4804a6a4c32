#include "pdf/write/draft.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/fail.hpp"
#include "pdf/write/bare_page.hpp"
#include "pdf/write/content.hpp"
#include "pdf/write/text_layer.hpp"

// After objects.hpp, which configures them.
#include <qpdf/QPDFAcroFormDocumentHelper.hh>
#include <qpdf/QPDFPageDocumentHelper.hh>
#include <qpdf/QPDFWriter.hh>

namespace octavo::pdf {
namespace {

/// Viewers refuse a longer side. Larger pages count in larger units.
constexpr double kLongestSide = 14400;

/// qpdf's own messages may quote the file.
template <class Work>
auto guarded(const Work& work) {
  try {
    return work();
  } catch (const QPDFExc&) {
    fail("The PDF is too damaged to be written again. Print it to a new PDF first.");
  }
}

Object picture_object(QPDF& document, const StoredPicture& picture) {
  Object stream = document.newStream();
  stream.replaceDict(
      Object::parse(fmt::format("<< /Type /XObject /Subtype /Image /Width {} /Height {} "
                                "/BitsPerComponent {} /ColorSpace {} >>",
                                picture.size.width, picture.size.height, picture.bits,
                                picture.channels == 1 ? "/DeviceGray" : "/DeviceRGB")));
  Object filter = Object::newNull();
  Object parameters = Object::newNull();
  if (picture.coding == StoredPicture::Coding::jpeg) filter = Object::newName("/DCTDecode");
  if (picture.coding == StoredPicture::Coding::png) {
    filter = Object::newName("/FlateDecode");
    parameters =
        Object::parse(fmt::format("<< /Predictor 15 /Colors {} /BitsPerComponent {} /Columns {} >>",
                                  picture.channels, picture.bits, picture.size.width));
  }
  stream.replaceStreamData(picture.data, filter, parameters);
  return stream;
}

/// From a picture's own unit square to the upright one. Both have y up.
Affine uprighting(Orientation orientation) {
  Affine map = orientation.transpose ? Affine{0, -1, -1, 0, 1, 1} : Affine();
  if (orientation.flip_x) map = map.then({.a = -1, .e = 1});
  return orientation.flip_y ? map.then({.d = -1, .f = 1}) : map;
}

}  // namespace

struct Draft::State {
  Bytes file;
  std::shared_ptr<QPDF> document;
  /// qpdf reads the streams of pages that it copied only as it writes them.
  std::vector<std::pair<Bytes, std::shared_ptr<QPDF>>> sources;
  InvisibleFont font;
  BareCopier copier;

  Object page(int index) const { return document->getAllPages().at(index); }
  void add(const Object& page) const {
    document->addPage(document->makeIndirectObject(page), false);
  }
};

Draft::Draft() : state_(std::make_unique<State>()) {
  state_->document = quiet_document();
  state_->document->emptyPDF();
}

Draft::Draft(const Bytes& file, const std::string& password) : state_(std::make_unique<State>()) {
  state_->file = file.load();
  guarded([&] {
    const std::string_view bytes = state_->file.view();
    state_->document = unlocked(password, [&](QPDF& document, const char* spelling) {
      document.processMemoryFile("PDF", bytes.data(), bytes.size(), spelling);
    });
    state_->document->getAllPages();
  });
}

Draft::Draft(Draft&&) noexcept = default;
Draft& Draft::operator=(Draft&&) noexcept = default;
Draft::~Draft() = default;

int Draft::page_count() const { return static_cast<int>(state_->document->getAllPages().size()); }

bool Draft::is_signed() const {
  return guarded([&] {
    for (auto& field : QPDFAcroFormDocumentHelper(*state_->document).getFormFields()) {
      if (field.getFieldType() == "/Sig" && field.getValue().isDictionary()) return true;
    }
    return false;
  });
}

void Draft::add_picture_page(const StoredPicture& picture, double width, double height) {
  QPDF& document = *state_->document;
  const double unit = std::ceil(std::max(width, height) / kLongestSide);
  const Affine place =
      uprighting(picture.orientation).then(Affine::scaling(width / unit, height / unit));
  Object page = Object::parse(
      fmt::format("<< /Type /Page /MediaBox [0 0 {:.5f} {:.5f}] /Resources << /XObject << >> >> >>",
                  width / unit, height / unit));
  if (unit > 1) page.replaceKey("/UserUnit", Object::newReal(unit));
  entry(entry(page, "/Resources"), "/XObject")
      .replaceKey("/Page", picture_object(document, picture));
  page.replaceKey("/Contents",
                  document.newStream(fmt::format("q {} cm /Page Do Q\n", operands(place))));
  state_->add(page);
}

void Draft::add_pages(const Draft& source) {
  state_->sources.emplace_back(source.state_->file, source.state_->document);
  guarded([&] {
    QPDFPageDocumentHelper pages(*state_->document);
    for (const auto& page : QPDFPageDocumentHelper(*source.state_->document).getAllPages()) {
      pages.addPage(page, false);
    }
  });
}

int Draft::add_bare_page(const Draft& source, int index, Exposure exposure) {
  return guarded([&] {
    const BarePage bare =
        state_->copier.copy(*state_->document, source.state_->page(index), exposure);
    state_->add(bare.page);
    return bare.pictures;
  });
}

void Draft::add_text(int page, const TextLayer& layer) {
  if (layer.words.empty()) return;
  guarded([&] { add_text_layer(state_->page(page), layer, state_->font); });
}

void Draft::remove_invisible_text(int page) {
  guarded([&] { pdf::remove_invisible_text(state_->page(page)); });
}

Bytes Draft::write(const Draft* lock) {
  return guarded([&] {
    state_->font.finish();
    QPDFWriter writer(*state_->document);
    writer.setOutputMemory();
    writer.setDecodeLevel(qpdf_dl_none);
    // A new file has the version of the latest feature that it may have copied.
    if (state_->file.size() == 0) writer.setMinimumPDFVersion("1.7");
    if (lock != nullptr && lock->state_->document->isEncrypted()) {
      writer.copyEncryptionParameters(*lock->state_->document);
    } else if (!state_->document->isEncrypted()) {
      writer.setDeterministicID(true);
    }
    writer.write();
    const std::shared_ptr<Buffer> buffer = writer.getBufferSharedPointer();
    return Bytes({reinterpret_cast<const char*>(buffer->getBuffer()), buffer->getSize()}, buffer);
  });
}

}  // namespace octavo::pdf
