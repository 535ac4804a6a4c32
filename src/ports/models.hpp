/// The model store. A `model` is a Hugging Face repository, a folder, or a single file, by its
/// path or its http(s) URL. See docs/models.md.
#pragma once

#include <optional>
#include <string>

#include "octavo/bytes.hpp"

namespace octavo {

/// A model's file, downloaded first if need be. If `model` is itself a file, that is returned.
/// Throws Error, naming the folder in which the user can put the file, if it cannot be had.
Bytes model_file(const std::string& model, const std::string& file);

/// As `model_file`, but nothing if the model is known to have no such file. A model that is a
/// single file stands only for a `file` with the same extension.
std::optional<Bytes> optional_model_file(const std::string& model, const std::string& file);

}  // namespace octavo
