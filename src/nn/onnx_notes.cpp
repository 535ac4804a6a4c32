#include "nn/onnx_notes.hpp"

#include <protozero/pbf_reader.hpp>

#include "base/fail.hpp"

namespace octavo {
namespace {

using protozero::pbf_reader;
using protozero::pbf_wire_type;

// Field numbers in onnx.proto.
constexpr unsigned kModelGraph = 7;
constexpr unsigned kModelMetadata = 14;
constexpr unsigned kGraphInput = 11;
constexpr unsigned kValueType = 2;
constexpr unsigned kTypeTensor = 1;
constexpr unsigned kTensorElement = 1;
constexpr unsigned kEntryKey = 1;
constexpr unsigned kEntryValue = 2;

/// The first such field; empty if there is none.
protozero::data_view field(protozero::data_view encoded, unsigned tag) {
  pbf_reader message(encoded);
  return message.next(tag, pbf_wire_type::length_delimited) ? message.get_view()
                                                            : protozero::data_view();
}

}  // namespace

OnnxNotes read_onnx_notes(std::string_view file) try {
  const protozero::data_view encoded(file.data(), file.size());
  OnnxNotes notes;
  for (pbf_reader model(encoded); model.next(kModelMetadata, pbf_wire_type::length_delimited);) {
    const protozero::data_view entry = model.get_view();
    notes.metadata[field(entry, kEntryKey).to_string()] = field(entry, kEntryValue).to_string();
  }
  const protozero::data_view input = field(field(encoded, kModelGraph), kGraphInput);
  pbf_reader tensor(field(field(input, kValueType), kTypeTensor));
  if (!tensor.next(kTensorElement, pbf_wire_type::varint)) throw protozero::exception();
  notes.input = static_cast<Element>(tensor.get_enum());
  return notes;
} catch (const protozero::exception&) {
  fail("The model is not an ONNX file, or is cut short.");
}

}  // namespace octavo
