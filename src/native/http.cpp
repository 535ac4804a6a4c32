#include "ports/http.hpp"

#include <curl/curl.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <chrono>
#include <exception>
#include <memory>
#include <thread>
#include <utility>

#include "base/fail.hpp"
#include "base/stopwatch.hpp"
#include "native/environment.hpp"
#include "native/libraries.hpp"
#include "octavo/call.hpp"

namespace octavo {
namespace {

/// The most that is kept of a body in memory. Anything larger belongs in `on_body`.
constexpr std::size_t kMaxBodyBytes = std::size_t{256} << 20;

/// How soon a wait notices that its run was cancelled.
constexpr std::chrono::milliseconds kGlance{50};

/// libcurl is opened on first use: linking it would add some 30 libraries to every start-up.
struct Curl {
  decltype(&curl_easy_init) init;
  decltype(&curl_easy_cleanup) cleanup;
  decltype(&curl_easy_setopt) set;
  decltype(&curl_easy_getinfo) get;
  decltype(&curl_multi_init) init_multi;
  decltype(&curl_multi_cleanup) cleanup_multi;
  decltype(&curl_multi_add_handle) add;
  decltype(&curl_multi_remove_handle) remove;
  decltype(&curl_multi_perform) perform;
  decltype(&curl_multi_poll) poll;
  decltype(&curl_multi_info_read) outcome;
  decltype(&curl_easy_strerror) describe;
  decltype(&curl_slist_append) append;
  decltype(&curl_slist_free_all) free_list;

  Curl() {
    const SharedLibrary library("libcurl.so.4", "Install libcurl (on Debian, libcurl4).");
    decltype(&curl_global_init) global_init = nullptr;
    library.bind(global_init, "curl_global_init");
    library.bind(init, "curl_easy_init");
    library.bind(cleanup, "curl_easy_cleanup");
    library.bind(set, "curl_easy_setopt");
    library.bind(get, "curl_easy_getinfo");
    library.bind(init_multi, "curl_multi_init");
    library.bind(cleanup_multi, "curl_multi_cleanup");
    library.bind(add, "curl_multi_add_handle");
    library.bind(remove, "curl_multi_remove_handle");
    library.bind(perform, "curl_multi_perform");
    library.bind(poll, "curl_multi_poll");
    library.bind(outcome, "curl_multi_info_read");
    library.bind(describe, "curl_easy_strerror");
    library.bind(append, "curl_slist_append");
    library.bind(free_list, "curl_slist_free_all");
    global_init(CURL_GLOBAL_DEFAULT);
  }
};

const Curl& curl() {
  static const Curl functions;
  return functions;
}

class Transfer {
 public:
  explicit Transfer(const HttpRequest& request) : request_(request) {
    if (!handle_ || !multi_) fail("libcurl could not start a request.");
    set(CURLOPT_URL, request.url.c_str());
    set(CURLOPT_PROTOCOLS_STR, "http,https");
    set(CURLOPT_REDIR_PROTOCOLS_STR, request.url.starts_with("https:") ? "https" : "http,https");
    set(CURLOPT_FOLLOWLOCATION, static_cast<long>(request.follow_redirects));
    set(CURLOPT_MAXREDIRS, 10L);
    set(CURLOPT_USERAGENT, "octavo");
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_CONNECTTIMEOUT, std::min(20L, static_cast<long>(request.timeout_seconds)));
    set(CURLOPT_LOW_SPEED_LIMIT, 1L);
    set(CURLOPT_LOW_SPEED_TIME, static_cast<long>(request.timeout_seconds));
    if (request.timeout_is_total) set(CURLOPT_TIMEOUT, static_cast<long>(request.timeout_seconds));
    set(CURLOPT_ERRORBUFFER, message_.data());
    if (request.method == HttpRequest::Method::head) set(CURLOPT_NOBODY, 1L);
    if (request.method == HttpRequest::Method::post) {
      set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body.size()));
      set(CURLOPT_POSTFIELDS, request.body.data());
    }
    set_headers();
    set_certificates();
    set_callbacks();
  }

  HttpResponse run() {
    const CURLcode outcome = perform();
    if (thrown_) std::rethrow_exception(thrown_);
    if (outcome != CURLE_OK) {
      const std::string failure =
          fmt::format("The request failed: {}.",
                      message_[0] != '\0' ? message_.data() : curl().describe(outcome));
      long sent = 0;
      curl().get(handle_.get(), CURLINFO_REQUEST_SIZE, &sent);
      if (outcome == CURLE_OPERATION_TIMEDOUT && sent > 0) throw HttpTimeout(failure);
      throw Error(failure);
    }
    response_.status = status();
    return std::move(response_);
  }

 private:
  void set(CURLoption option, auto value) { curl().set(handle_.get(), option, value); }

  /// As curl_easy_perform, which would notice a cancelled run only once a second.
  CURLcode perform() {
    curl().add(multi_.get(), handle_.get());
    int running = 0;
    while (curl().perform(multi_.get(), &running) == CURLM_OK && running > 0 &&
           guarded(check_cancelled)) {
      curl().poll(multi_.get(), nullptr, 0, kGlance.count(), nullptr);
    }
    const CURLMsg* done = curl().outcome(multi_.get(), &running);
    const CURLcode outcome = done != nullptr ? done->data.result : CURLE_FAILED_INIT;
    curl().remove(multi_.get(), handle_.get());
    return outcome;
  }

  int status() const {
    long code = 0;
    curl().get(handle_.get(), CURLINFO_RESPONSE_CODE, &code);
    return static_cast<int>(code);
  }

  void set_headers() {
    for (const auto& [name, value] : request_.headers) {
      const std::string line = fmt::format("{}: {}", name, value);
      if (line.find_first_of(std::string_view("\r\n\0", 3)) != std::string::npos) {
        fail("The value for the HTTP header \"{}\" holds a line break or a null.", name);
      }
      headers_.reset(curl().append(headers_.release(), line.c_str()));
    }
    // Otherwise a large body waits a second for a "100 Continue" that few servers send.
    headers_.reset(curl().append(headers_.release(), "Expect:"));
    set(CURLOPT_HTTPHEADER, headers_.get());
  }

  /// libcurl reads the proxy variables itself, but not these.
  void set_certificates() {
    if (const auto file = environment({"REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE"})) {
      set(CURLOPT_CAINFO, file->c_str());
    }
    if (const auto folder = environment({"SSL_CERT_DIR"})) set(CURLOPT_CAPATH, folder->c_str());
  }

  void set_callbacks() {
    set(CURLOPT_HEADERFUNCTION, &receive<&Transfer::take_header>);
    set(CURLOPT_HEADERDATA, this);
    set(CURLOPT_WRITEFUNCTION, &receive<&Transfer::take_body>);
    set(CURLOPT_WRITEDATA, this);
  }

  /// Keeps an exception from crossing libcurl's frames. `run` throws it again.
  bool guarded(auto&& body) noexcept {
    try {
      body();
    } catch (...) {
      thrown_ = std::current_exception();
    }
    return !thrown_;
  }

  template <void (Transfer::*take)(std::string_view)>
  static std::size_t receive(char* data, std::size_t /*one*/, std::size_t size, void* self) {
    auto* transfer = static_cast<Transfer*>(self);
    return transfer->guarded([&] { (transfer->*take)({data, size}); }) ? size : 0;
  }

  void take_header(std::string_view line) {
    if (line.starts_with("HTTP/")) return response_.headers.clear();  // The next hop's.
    const std::size_t colon = line.find(':');
    if (colon == std::string_view::npos) return;
    const std::size_t first = line.find_first_not_of(" \t\r\n", colon + 1);
    if (first == std::string_view::npos) return;
    std::string name(line.substr(0, colon));
    for (char& c : name) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    response_.headers[name] = line.substr(first, line.find_last_not_of(" \t\r\n") + 1 - first);
  }

  void take_body(std::string_view piece) {
    if (request_.on_body && status() / 100 == 2) {
      curl_off_t total = 0;
      curl().get(handle_.get(), CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &total);
      return request_.on_body(piece, std::max<curl_off_t>(total, 0));
    }
    if (response_.body.size() + piece.size() > kMaxBodyBytes) {
      fail("The server's answer is over the limit of {} MiB.", kMaxBodyBytes >> 20);
    }
    response_.body += piece;
  }

  const HttpRequest& request_;
  HttpResponse response_;
  std::exception_ptr thrown_;
  std::array<char, CURL_ERROR_SIZE> message_{};
  std::unique_ptr<curl_slist, decltype(Curl::free_list)> headers_{nullptr, curl().free_list};
  std::unique_ptr<CURL, decltype(Curl::cleanup)> handle_{curl().init(), curl().cleanup};
  std::unique_ptr<CURLM, decltype(Curl::cleanup_multi)> multi_{curl().init_multi(),
                                                               curl().cleanup_multi};
};

}  // namespace

HttpResponse send_http(const HttpRequest& request) { return Transfer(request).run(); }

void pause_for(double seconds) {
  using Seconds = std::chrono::duration<double>;
  for (const Stopwatch watch; watch.seconds() < seconds; check_cancelled()) {
    std::this_thread::sleep_for(std::min<Seconds>(kGlance, Seconds(seconds - watch.seconds())));
  }
}

}  // namespace octavo
