#include "native/hub.hpp"

#include <algorithm>
#include <cctype>
#include <fstream>
#include <map>
#include <mutex>
#include <set>
#include <utility>

#include "base/fail.hpp"
#include "native/environment.hpp"

namespace octavo {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kFolderPrefix = "models--";

fs::path hub_home() {
  return environment_path({"HF_HOME"}).value_or(user_cache_folder() / "huggingface");
}

std::string endpoint() {
  std::string url = environment({"HF_ENDPOINT"}).value_or("https://huggingface.co");
  while (url.ends_with('/')) url.pop_back();
  return url;
}

bool is_on(std::initializer_list<const char*> variables) {
  std::string value = environment(variables).value_or("");
  for (char& c : value) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return value == "1" || value == "on" || value == "yes" || value == "true";
}

/// "" if the file is missing.
std::string first_word(const fs::path& file) {
  std::string word;
  std::ifstream(file) >> word;
  return word;
}

std::string token() {
  if (is_on({"HF_HUB_DISABLE_IMPLICIT_TOKEN"})) return "";
  if (auto given = environment({"HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"})) {
    std::erase_if(*given, [](unsigned char c) { return std::isspace(c) != 0; });
    return *given;
  }
  return first_word(environment_path({"HF_TOKEN_PATH"}).value_or(hub_home() / "token"));
}

bool on_hub(const std::string& url) { return url.starts_with(endpoint() + '/'); }

HttpRequest request_for(const std::string& url) {
  if (offline()) fail("It is not cached, and HF_HUB_OFFLINE forbids a download.");
  HttpRequest request{.url = url};
  if (const auto seconds = environment({"HF_HUB_DOWNLOAD_TIMEOUT"})) {
    request.timeout_seconds =
        static_cast<int>(std::clamp(std::strtol(seconds->c_str(), nullptr, 10), 1L, 86'400L));
  }
  if (const std::string secret = on_hub(url) ? token() : ""; !secret.empty()) {
    request.headers["authorization"] = "Bearer " + secret;
  }
  return request;
}

/// What the hub says of one file.
struct Listing {
  bool exists = false;
  std::string commit;  ///< "" if the hub did not say.
  std::string checksum;
};

/// Follows the hub's redirects to itself, but not the one to a file server, whose etag is no sum.
HttpResponse head(const std::string& url) {
  HttpRequest request = request_for(url);
  request.method = HttpRequest::Method::head;
  const std::string origin = url.substr(0, url.find('/', url.find("//") + 2));
  HttpResponse response = send_http(request);
  for (int hop = 0; hop < 5 && response.status / 100 == 3; ++hop) {
    const std::string location = response.header("location");
    request.url = location.starts_with('/') ? origin + location : location;
    if (!request.url.starts_with(origin + '/') || response.headers.contains("x-linked-etag")) break;
    response = send_http(request);
  }
  return response;
}

Listing look_up(const std::string& url) {
  const HttpResponse response = head(url);
  Listing listing{.commit = response.header("x-repo-commit")};
  if (!is_checksum(listing.commit)) listing.commit.clear();
  if (response.status == 404 && response.header("x-error-code") != "RepoNotFound") return listing;
  if (response.status == 401 || response.status == 403 || response.status == 404) {
    fail("{} answered with status {}: the model does not exist there, or needs an HF_TOKEN.",
         endpoint(), response.status);
  }
  if (response.status >= 400) fail("{} answered with status {}.", endpoint(), response.status);

  listing.exists = true;
  listing.checksum =
      response.header(response.headers.contains("x-linked-etag") ? "x-linked-etag" : "etag");
  if (listing.checksum.starts_with("W/")) listing.checksum.erase(0, 2);
  std::erase(listing.checksum, '"');
  if (!is_checksum(listing.checksum) || listing.commit.empty()) {
    fail("{} did not give the file's checksum and commit, as a Hugging Face hub does.", endpoint());
  }
  return listing;
}

/// Mirrors do not say which commit lacks a file. Such files wait here until one is known.
std::mutex absent_mutex;
std::map<fs::path, std::set<std::string>> absent_files;

class Repository {
 public:
  explicit Repository(const std::string& name) : name_(name) {
    std::string folder(kFolderPrefix);
    for (const char c : name) folder += c == '/' ? "--" : std::string(1, c);
    folder_ = hub_cache_folder() / folder;
    commit_ = first_word(folder_ / "refs" / "main");
    if (!is_checksum(commit_)) commit_.clear();
  }

  std::optional<fs::path> find(const std::string& file) {
    if (!commit_.empty()) {
      if (fs::exists(snapshot(file))) return snapshot(file);
      // `hf download` marks no file as absent, so offline the snapshot is taken to be whole.
      if (fs::exists(absence(file)) || offline()) return std::nullopt;
    }
    const Listing listing = choose_commit(file);
    if (listing.exists) {
      fetch(file, listing.checksum);
    } else {
      const std::scoped_lock lock(absent_mutex);
      absent_files[folder_].insert(file);
    }
    remember();
    return listing.exists ? std::optional(snapshot(file)) : std::nullopt;
  }

 private:
  fs::path snapshot(const std::string& file) const {
    return folder_ / "snapshots" / commit_ / file;
  }
  fs::path absence(const std::string& file) const { return folder_ / ".no_exist" / commit_ / file; }
  std::string url(const std::string& revision, const std::string& file) const {
    return fmt::format("{}/{}/resolve/{}/{}", endpoint(), name_, revision, file);
  }

  /// Stays on the cached commit while the hub serves it, so that a model's files match each other.
  Listing choose_commit(const std::string& file) {
    Listing latest = look_up(url("main", file));
    if (latest.commit.empty() || latest.commit == commit_) return latest;
    if (!commit_.empty()) {
      if (Listing kept = look_up(url(commit_, file)); kept.commit == commit_) return kept;
    }
    commit_ = latest.commit;
    return latest;
  }

  void fetch(const std::string& file, const std::string& checksum) const {
    const fs::path blob = folder_ / "blobs" / checksum;
    download({.request = request_for(url(commit_, file)),
              .name = name_ + '/' + file,
              .target = blob,
              .lock = hub_cache_folder() / ".locks" / folder_.filename() / (checksum + ".lock"),
              .checksum = checksum});
    const fs::path link = snapshot(file);
    fs::create_directories(link.parent_path());
    std::error_code cause;
    if (fs::is_symlink(link) && !fs::exists(link)) fs::remove(link, cause);
    fs::create_symlink(blob.lexically_relative(link.parent_path()), link, cause);
    // Some mounts have no links, and there huggingface_hub also moves the file.
    if (cause && !fs::exists(link)) fs::rename(blob, link, cause);
    if (cause && !fs::exists(link)) fail("Cannot write {}: {}.", link.string(), cause.message());
  }

  /// Records the commit and the files that it lacks. A read-only cache just does not learn them.
  void remember() const {
    if (commit_.empty()) return;
    const std::scoped_lock lock(absent_mutex);
    std::error_code ignored;
    for (const std::string& file : std::exchange(absent_files[folder_], {})) {
      fs::create_directories(absence(file).parent_path(), ignored);
      std::ofstream(absence(file)).close();
    }
    const fs::path ref = folder_ / "refs" / "main";
    if (first_word(ref) == commit_) return;
    const fs::path partial = partial_name(folder_ / "main");
    fs::create_directories(ref.parent_path(), ignored);
    if (std::ofstream(partial) << commit_ << std::flush) fs::rename(partial, ref, ignored);
  }

  std::string name_;
  fs::path folder_;
  std::string commit_;  ///< "" until it is known.
};

}  // namespace

bool offline() { return is_on({"HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"}); }

fs::path user_cache_folder() {
  return environment_path({"XDG_CACHE_HOME"}).value_or(home_folder() / ".cache");
}

fs::path hub_cache_folder() {
  return environment_path({"HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"}).value_or(hub_home() / "hub");
}

std::vector<StoredModel> cached_hub_models() {
  std::vector<StoredModel> models;
  std::error_code missing;
  for (const auto& entry : fs::directory_iterator(hub_cache_folder(), missing)) {
    std::string name = entry.path().filename();
    const std::string commit = first_word(entry.path() / "refs" / "main");
    if (!name.starts_with(kFolderPrefix) || commit.empty()) continue;
    name.erase(0, kFolderPrefix.size());
    if (const auto dashes = name.find("--"); dashes != std::string::npos) {
      name = name.substr(0, dashes) + '/' + name.substr(dashes + 2);
    }
    models.push_back({.name = name, .folder = entry.path() / "snapshots" / commit});
  }
  return models;
}

std::optional<fs::path> hub_file(const std::string& repository, const std::string& file) {
  return Repository(repository).find(file);
}

Download plan_download(const std::string& url) {
  Download job{.request = request_for(url)};
  if (on_hub(url)) job.checksum = look_up(url).checksum;
  return job;
}

}  // namespace octavo
