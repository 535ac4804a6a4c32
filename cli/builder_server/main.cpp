/// `octavo-builder PORT open|no-open`: the program that `octavo builder` turns into.
#include <fmt/core.h>
#include <httplib.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <string>
#include <thread>

#include "../run.hpp"
#include "../terminal.hpp"
#include "base/fail.hpp"
#include "native/libraries.hpp"
#include "site.hpp"

namespace octavo::cli {
namespace {

constexpr const char* kLoopback = "127.0.0.1";
/// A browser keeps saved pipelines by port, so it is best that the port stays the same.
constexpr int kUsualPort = 8808;

int bind_port(httplib::Server& server, int wanted) {
  // The library's default, SO_REUSEPORT, would share the port with a server that is running.
  server.set_socket_options([](int socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  const int first = wanted < 0 ? kUsualPort : wanted;
  if (first > 0 && server.bind_to_port(kLoopback, first)) return first;
  const int any = wanted > 0 ? -1 : server.bind_to_any_port(kLoopback);
  if (any < 0) fail<ConfigError>("Cannot listen on port {}. Choose another with --port.", first);
  return any;
}

/// Some openers last as long as the browser does, so this wants a thread of its own.
void open_in_browser(std::string address) {
  std::string opener = "xdg-open";
  const std::array<char*, 3> arguments{opener.data(), address.data(), nullptr};
  pid_t child = 0;
  int status = 0;
  if (posix_spawnp(&child, opener.c_str(), nullptr, nullptr, arguments.data(), environ) != 0 ||
      waitpid(child, &status, 0) < 0 || status != 0) {
    report("Could not start a browser. Open that address in one.");
  }
}

void serve(int port, bool open) {
  const auto folder = library_folder().parent_path() / "share" / "octavo" / "builder";
  if (!std::filesystem::exists(folder / "index.html")) {
    fail<ConfigError>(
        "The builder's site is not built: {} has no index.html. In a checkout, `./dev run builder` "
        "builds it.",
        folder.string());
  }
  httplib::Server server;
  server.set_pre_routing_handler([&](const httplib::Request& request, httplib::Response& response) {
    answer(folder, request, response);
    return httplib::Server::HandlerResponse::Handled;
  });
  // A refused request's body stays unread, and must not be taken for the next request.
  server.set_keep_alive_max_count(1);

  const std::string address = fmt::format("http://{}:{}/", kLoopback, bind_port(server, port));
  print(fmt::format("The builder is at {} until you press Ctrl-C.\n", address));
  if (open) std::thread(open_in_browser, address).detach();
  const ProgressBar downloads(0);
  if (!server.listen_after_bind()) fail("The server at {} broke off.", address);
}

}  // namespace
}  // namespace octavo::cli

int main(int argc, char** argv) {
  using namespace octavo::cli;
  try {
    if (argc != 3) throw octavo::ConfigError("Start the builder with `octavo builder`.");
    serve(std::stoi(argv[1]), std::string(argv[2]) == "open");
    return kAllRead;
  } catch (const std::exception& error) {
    report(error.what());
    return kNothingRan;
  }
}
