#include "ports/models.hpp"

#include "host.hpp"

namespace octavo {

using js::val;

Bytes model_file(const std::string& model, const std::string& file) {
  return js::bytes_from(js::call(js::host(), "modelFile", model, file, /*required=*/true));
}

std::optional<Bytes> optional_model_file(const std::string& model, const std::string& file) {
  const val array = js::call(js::host(), "modelFile", model, file, /*required=*/false);
  return array.isNull() ? std::nullopt : std::optional(js::bytes_from(array));
}

}  // namespace octavo
