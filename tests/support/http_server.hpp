#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "ports/http.hpp"

namespace octavo::test {

/// An HTTP server on loopback, which answers one request at a time until it is destroyed.
class HttpServer {
 public:
  struct Request {
    std::string method;
    std::string path;
    HttpHeaders headers;
    std::string body;
  };
  /// To cut a body short, give it a `content-length` that is too large.
  using Handler = std::function<HttpResponse(const Request&)>;

  explicit HttpServer(Handler handler);
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;
  ~HttpServer();

  /// "http://127.0.0.1:PORT"
  const std::string& url() const { return url_; }
  /// Every request so far.
  std::vector<Request> requests() const;

 private:
  void answer(int connection);

  Handler handler_;
  int socket_;
  std::string url_;
  mutable std::mutex mutex_;
  std::vector<Request> requests_;
  std::thread thread_;
};

}  // namespace octavo::test
