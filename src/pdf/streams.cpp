#include "pdf/streams.hpp"

#include <utility>
#include <vector>

#include "imaging/integrity.hpp"

// After objects.hpp, which configures it.
#include <qpdf/Pl_String.hh>

namespace octavo::pdf {
namespace {

struct Filter {
  Object name;
  Object parameters;

  bool is(const char* full, const char* brief = "") const {
    return Object(name).isNameAndEquals(full) || Object(name).isNameAndEquals(brief);
  }
};

std::vector<Filter> filters_of(const Object& stream) {
  std::vector<Filter> filters;
  std::vector<Object> parameters = items(entry(stream, "/DecodeParms"));
  for (const Object& name : items(entry(stream, "/Filter"))) {
    parameters.push_back(Object::newNull());
    filters.push_back({name, parameters[filters.size()]});
  }
  return filters;
}

/// Undoes a filter that is not peculiar to pictures. False if `data` is damaged.
bool undo(const Filter& filter, std::string& data) {
  std::string plain;
  const auto keep = [&](std::string_view piece) { plain += piece; };
  if (filter.is("/FlateDecode", "/Fl")) {
    // qpdf would pass a stream that breaks off, or whose checksum is wrong.
    if (!inflates_whole(data, keep)) return false;
    if (integer(filter.parameters, "/Predictor", 1) == 1) {
      data = std::move(plain);
      return true;
    }
    plain.clear();
  }
  const std::shared_ptr<QPDF> scratch = quiet_document();
  scratch->emptyPDF();
  Object stream = scratch->newStream();
  stream.replaceStreamData(data, filter.name, filter.parameters);
  Pl_String sink("", nullptr, plain);
  try {
    if (!stream.pipeStreamData(&sink, nullptr, 0, qpdf_dl_specialized, true)) return false;
  } catch (const std::runtime_error&) {
    return false;
  }
  data = std::move(plain);
  return true;
}

/// The fewest bytes that the picture's samples can take.
double least_length(const Object& picture) {
  Object space = entry(picture, "/ColorSpace");
  int samples = space.isNameAndEquals("/DeviceRGB") ? 3 : 1;
  if (space.isNameAndEquals("/DeviceCMYK")) samples = 4;
  if (std::vector<Object> parts = items(space);
      parts.size() == 2 && parts[0].isNameAndEquals("/ICCBased")) {
    samples = integer(parts[1], "/N", 1);
  }
  const bool stencil = entry(picture, "/ImageMask").unparseResolved() == "true";
  const double bits = stencil ? 1 : 1.0 * samples * integer(picture, "/BitsPerComponent", 1);
  // Some writers lose the last row.
  return bits / 8 * integer(picture, "/Width") * (integer(picture, "/Height") - 1.0);
}

bool is_whole_fax(const Object& picture, const Object& parameters, std::string_view data) {
  const bool plain_group4 = integer(parameters, "/K") < 0 &&
                            entry(parameters, "/EncodedByteAlign").unparseResolved() != "true";
  constexpr int kUsualColumns = 1728;
  return !plain_group4 || is_whole_group4(data, {integer(parameters, "/Columns", kUsualColumns),
                                                 integer(picture, "/Height")});
}

}  // namespace

std::optional<std::string> whole_content(const Object& stream) {
  std::string data = raw_data(stream);
  for (const Filter& filter : filters_of(stream)) {
    if (!undo(filter, data)) return std::nullopt;
  }
  return data;
}

bool is_whole_picture(const Object& picture) {
  std::string data = raw_data(picture);
  const std::vector<Filter> filters = filters_of(picture);
  for (const Filter& filter : filters) {
    if (filter.is("/DCTDecode", "/DCT")) return is_whole_jpeg(data);
    if (filter.is("/CCITTFaxDecode", "/CCF")) return is_whole_fax(picture, filter.parameters, data);
    if (filter.is("/JPXDecode")) return is_whole_jpeg_2000(data);
    if (filter.is("/JBIG2Decode")) return true;
    if (filter.is("/FlateDecode", "/Fl") && &filter == &filters.back()) {
      double length = 0;  // The samples may be too many to keep.
      const auto count = [&](std::string_view piece) {
        length += static_cast<double>(piece.size());
      };
      return inflates_whole(data, count) && length >= least_length(picture);
    }
    if (!undo(filter, data)) return false;
  }
  return static_cast<double>(data.size()) >= least_length(picture);
}

}  // namespace octavo::pdf
