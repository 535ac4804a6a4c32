#include "support/http_server.hpp"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cctype>
#include <sstream>
#include <stdexcept>
#include <utility>

namespace octavo::test {
namespace {

bool read_more(int connection, std::string& data) {
  std::array<char, 4096> piece{};
  const ssize_t size = read(connection, piece.data(), piece.size());
  if (size > 0) data.append(piece.data(), size);
  return size > 0;
}

HttpServer::Request parse_head(const std::string& head) {
  HttpServer::Request request;
  std::istringstream lines(head);
  std::string name;
  lines >> request.method >> request.path >> name;
  while (std::getline(lines >> std::ws, name, ':')) {
    for (char& c : name) c = static_cast<char>(std::tolower(c));
    std::getline(lines >> std::ws, request.headers[name], '\r');
  }
  return request;
}

}  // namespace

HttpServer::HttpServer(Handler handler)
    : handler_(std::move(handler)), socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof address;
  if (bind(socket_, generic, size) != 0 || listen(socket_, SOMAXCONN) != 0 ||
      getsockname(socket_, generic, &size) != 0) {
    throw std::runtime_error("Cannot listen on loopback.");
  }
  url_ = "http://127.0.0.1:" + std::to_string(ntohs(address.sin_port));
  thread_ = std::thread([this] {
    for (int connection = 0; (connection = accept4(socket_, nullptr, nullptr, SOCK_CLOEXEC)) >= 0;
         close(connection)) {
      answer(connection);
    }
  });
}

HttpServer::~HttpServer() {
  shutdown(socket_, SHUT_RDWR);
  thread_.join();
  close(socket_);
}

std::vector<HttpServer::Request> HttpServer::requests() const {
  const std::scoped_lock lock(mutex_);
  return requests_;
}

void HttpServer::answer(int connection) {
  std::string data;
  while (data.find("\r\n\r\n") == std::string::npos) {
    if (!read_more(connection, data)) return;
  }
  const std::size_t end = data.find("\r\n\r\n");
  Request request = parse_head(data.substr(0, end));
  request.body = data.substr(end + 4);
  const auto length = request.headers.find("content-length");
  while (length != request.headers.end() && request.body.size() < std::stoul(length->second)) {
    if (!read_more(connection, request.body)) return;
  }
  {
    const std::scoped_lock lock(mutex_);
    requests_.push_back(request);
  }

  HttpResponse response = handler_(request);
  response.headers.emplace("content-length", std::to_string(response.body.size()));
  std::string text = "HTTP/1.1 " + std::to_string(response.status) + " -\r\nconnection: close\r\n";
  for (const auto& [name, value] : response.headers)
    text.append(name).append(": ").append(value).append("\r\n");
  text += "\r\n";
  if (request.method != "HEAD") text += response.body;
  send(connection, text.data(), text.size(), MSG_NOSIGNAL);
}

}  // namespace octavo::test
