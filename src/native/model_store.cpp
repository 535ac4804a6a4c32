#include "native/model_store.hpp"

#include <algorithm>
#include <cctype>

#include "base/fail.hpp"
#include "native/digest.hpp"
#include "native/environment.hpp"
#include "native/hub.hpp"
#include "ports/models.hpp"

namespace octavo {
namespace {

namespace fs = std::filesystem;

/// Where files from URLs are kept, in the user's folder. No owner's name starts with a dot.
constexpr std::string_view kUrlFolder = ".urls";

bool is_url(std::string_view model) {
  return model.starts_with("https://") || model.starts_with("http://");
}

/// NAME or OWNER/NAME. What looks like a mistyped path is not sent to the hub.
bool is_repository(std::string_view model) {
  const auto allowed = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '-' || c == '_' || c == '.' || c == '/';
  };
  return !model.empty() && std::ranges::all_of(model, allowed) &&
         std::ranges::count(model, '/') <= 1 && !model.starts_with('.') &&
         !model.starts_with('/') && !model.ends_with('/') && !model.ends_with(".onnx") &&
         model.find("/.") == std::string_view::npos;
}

/// The file's name in a path or URL, without the query, which may hold a secret.
fs::path last_part(const std::string& model) {
  return fs::path(is_url(model) ? model.substr(0, model.find_first_of("?#")) : model).filename();
}

bool is_file(const fs::path& path) {
  std::error_code unreachable;
  return fs::is_regular_file(path, unreachable);
}

bool has_entries(const fs::path& folder) {
  std::error_code missing;
  return fs::directory_iterator(folder, missing) != fs::directory_iterator();
}

/// Calls `attempt`, and adds to its failure what was wanted and what the user can do.
auto explained(const std::string& wanted, const std::string& remedy, auto&& attempt) {
  try {
    return attempt();
  } catch (const Error& error) {
    fail("Cannot get {}. {} {}", wanted, error.what(), remedy);
  } catch (const fs::filesystem_error& error) {
    fail("Cannot get {}. Cannot use {}: {}. {}", wanted, error.path1().string(),
         error.code().message(), remedy);
  }
}

fs::path url_file(const std::string& url) {
  const std::string name = last_part(url);
  const std::string key = Digest(Digest::Algorithm::sha256).add(url).hex().substr(0, 16);
  const fs::path urls = model_folders().own / kUrlFolder;
  fs::path target = urls / key / name;
  if (is_file(target)) return target;
  if (name.empty() || name.starts_with('.')) fail("A model's URL must end in the name of a file.");
  explained(name, "You can download it yourself, and give its path as the model.", [&] {
    Download job = plan_download(url);
    job.name = name;
    job.target = target;
    job.lock = urls / (key + ".lock");
    download(std::move(job));
  });
  return target;
}

std::optional<fs::path> folder_file(const fs::path& folder, const std::string& file,
                                    bool required) {
  if (is_file(folder / file)) return folder / file;
  if (required) fail("The model folder {} has no {}. Put it there.", folder.string(), file);
  return std::nullopt;
}

std::optional<fs::path> repository_file(const std::string& model, const std::string& file,
                                        bool required) {
  // The user's folder is the whole model: its files are never mixed with the hub's.
  const fs::path own = model_folders().own / model;
  if (has_entries(own)) return folder_file(own, file, required);

  const std::string remedy =
      fmt::format("To do without the hub, put the model's files in {}/.", own.string());
  return explained(fmt::format("{} of the model {}", file, model), remedy, [&] {
    auto path = hub_file(model, file);
    if (!path && required) fail("The hub, or offline its cache, has no such file.");
    return path;
  });
}

std::optional<fs::path> locate(const std::string& model, const std::string& file, bool required) {
  // A model's own settings name some of its files.
  if (file.starts_with('/') || ('/' + file + '/').find("/../") != std::string::npos) {
    fail("The model {} names a file outside its folder: {}.", last_part(model).string(), file);
  }
  if (is_url(model) || is_file(model)) {
    if (!required && last_part(model).extension() != fs::path(file).extension()) return {};
    return is_url(model) ? url_file(model) : fs::path(model);
  }
  if (std::error_code missing; fs::is_directory(model, missing)) {
    return folder_file(model, file, required);
  }
  if (is_repository(model)) return repository_file(model, file, required);
  fail("The model \"{}\" is not a file, a folder, a URL or a hub repository (OWNER/NAME).", model);
}

std::uintmax_t size_of(const fs::path& folder) {
  std::uintmax_t bytes = 0;
  std::error_code unreadable;
  for (const auto& entry : fs::recursive_directory_iterator(
           folder, fs::directory_options::skip_permission_denied, unreadable)) {
    if (entry.path().extension() == ".incomplete") continue;
    if (entry.is_regular_file(unreadable)) bytes += entry.file_size(unreadable);
  }
  return bytes;
}

std::vector<fs::path> entries(const fs::path& folder) {
  std::error_code missing;
  return {fs::directory_iterator(folder, missing), fs::directory_iterator()};
}

}  // namespace

Bytes model_file(const std::string& model, const std::string& file) {
  return Bytes::from_file(locate(model, file, /*required=*/true).value_or(""));
}

std::optional<Bytes> optional_model_file(const std::string& model, const std::string& file) {
  const auto path = locate(model, file, /*required=*/false);
  return path ? std::optional(Bytes::from_file(*path)) : std::nullopt;
}

std::optional<fs::path> repository_model_file(const std::string& repository,
                                              const std::string& file) {
  if (!is_repository(repository)) return std::nullopt;
  return repository_file(repository, file, /*required=*/false);
}

ModelFolders model_folders() {
  const fs::path usual = user_cache_folder() / "octavo" / "models";
  return {.own = environment_path({"OCTAVO_MODELS"}).value_or(usual), .hub = hub_cache_folder()};
}

std::vector<StoredModel> stored_models() {
  std::vector<StoredModel> models = cached_hub_models();
  const fs::path own = model_folders().own;
  for (const fs::path& owner : entries(own)) {
    for (const fs::path& folder : entries(owner)) {
      if (!has_entries(folder)) continue;
      const fs::path name = owner.filename() == kUrlFolder ? entries(folder).front().filename()
                                                           : folder.lexically_relative(own);
      models.push_back({.name = name, .folder = folder});
    }
  }
  for (StoredModel& model : models) model.bytes = size_of(model.folder);
  std::erase_if(models, [](const StoredModel& model) { return model.bytes == 0; });
  std::ranges::sort(models, {}, &StoredModel::name);
  return models;
}

}  // namespace octavo
