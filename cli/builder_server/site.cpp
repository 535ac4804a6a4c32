#include "site.hpp"

#include <httplib.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <string>
#include <string_view>

#include "../terminal.hpp"
#include "native/model_store.hpp"
#include "octavo/bytes.hpp"
#include "octavo/error.hpp"

namespace octavo::cli {
namespace {

namespace fs = std::filesystem;
using httplib::Request;
using httplib::Response;

constexpr std::string_view kModels = "/models/";

void refuse(Response& response, int status, const std::string& reason) {
  response.status = status;
  response.set_content(reason + "\n", "text/plain; charset=utf-8");
}

/// Another name that resolves to this machine would give that name's site the run of the server.
bool names_loopback(const Request& request) {
  const std::string host = request.get_header_value("Host");
  const std::string name = host.substr(0, host.find(':'));
  return name == "127.0.0.1" || name == "localhost";
}

/// Names between single slashes, none of which starts with a dot: it cannot leave a folder.
bool is_plain(std::string_view path) {
  const auto allowed = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '-' || c == '_' || c == '.' || c == '/';
  };
  return path.starts_with('/') && std::ranges::all_of(path, allowed) &&
         path.find("/.") == std::string_view::npos && path.find("//") == std::string_view::npos;
}

std::string media_type(const fs::path& file) {
  static const std::map<std::string, std::string> types{
      {".css", "text/css"},       {".html", "text/html; charset=utf-8"},
      {".js", "text/javascript"}, {".pdf", "application/pdf"},
      {".svg", "image/svg+xml"},  {".wasm", "application/wasm"},
      {".woff2", "font/woff2"}};
  const auto type = types.find(file.extension());
  return type == types.end() ? "application/octet-stream" : type->second;
}

void send(Response& response, const fs::path& file, const std::string& type) {
  static constexpr std::size_t kChunk = 1 << 20;
  const Bytes bytes = Bytes::from_file(file);
  if (bytes.size() == 0) return;
  response.set_content_provider(
      bytes.size(), type, [bytes](std::size_t offset, std::size_t length, httplib::DataSink& sink) {
        try {
          const std::string part = bytes.part(offset, std::min(length, kChunk));
          return !part.empty() && sink.write(part.data(), part.size());
        } catch (const Error&) {
          return false;  // The file went away: the client sees the transfer break off.
        }
      });
}

/// The path is /models/OWNER/NAME/FILE, or /models/NAME/FILE.
void send_model(const Request& request, Response& response) {
  // Any site can point an image at this address, and so could start downloads without end.
  if (request.get_header_value("Sec-Fetch-Site") != "same-origin") {
    return refuse(response, 403, "Only the builder's own page may ask for models.");
  }
  const std::string path = request.path.substr(kModels.size());
  const std::size_t first = path.find('/');
  if (first == std::string::npos) return refuse(response, 404, "That is no model's file.");
  const std::size_t second = path.find('/', first + 1);
  const std::size_t end = second == std::string::npos ? first : second;
  const auto file = repository_model_file(path.substr(0, end), path.substr(end + 1));
  if (!file) return refuse(response, 404, "The model has no such file.");
  // A model's author chooses its files, so none is ever served as a page or a script.
  send(response, *file, "application/octet-stream");
}

void route(const fs::path& folder, const Request& request, Response& response) {
  if (!names_loopback(request)) return refuse(response, 403, "Use the address 127.0.0.1.");
  if (request.method != "GET" && request.method != "HEAD") {
    response.set_header("Allow", "GET, HEAD");
    return refuse(response, 405, "This server takes nothing in.");
  }
  if (!is_plain(request.path)) return refuse(response, 404, "There is no such file.");
  if (request.path.starts_with(kModels)) return send_model(request, response);
  if (request.path == "/site.json") {
    // The page sees no progress while this server downloads a model, so it must wait longer.
    return response.set_content(
        R"({"modelHost": "/models", "cache": "none", "timeLimitMs": 3600000})", "application/json");
  }
  const fs::path file = folder / (request.path == "/" ? "index.html" : request.path.substr(1));
  if (std::error_code missing; !fs::is_regular_file(file, missing)) {
    return refuse(response, 404, "There is no such file.");
  }
  // The names of assets hold a hash of their content.
  if (request.path.starts_with("/assets/")) {
    response.set_header("Cache-Control", "max-age=31536000, immutable");
  }
  send(response, file, media_type(file));
}

}  // namespace

void answer(const fs::path& folder, const Request& request, Response& response) {
  // The page states its own policy. These are the parts that only a header can give: a worker
  // takes its policy from its script's response.
  response.set_header("Content-Security-Policy",
                      "script-src 'self' 'wasm-unsafe-eval'; frame-ancestors 'none'");
  response.set_header("Cross-Origin-Resource-Policy", "same-origin");
  response.set_header("X-Content-Type-Options", "nosniff");
  try {
    route(folder, request, response);
  } catch (const std::exception& error) {
    report(error.what());
    refuse(response, 502, error.what());
  }
}

}  // namespace octavo::cli
