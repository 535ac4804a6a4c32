#include "builder.hpp"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <string>
#include <system_error>

#include "base/fail.hpp"
#include "native/libraries.hpp"

namespace octavo::cli {

void serve_builder(const BuilderRequest& request) {
  std::string program = library_folder() / "octavo-builder";
  std::string port = std::to_string(request.port);
  std::string browser = request.open ? "open" : "no-open";
  const std::array<char*, 4> arguments{program.data(), port.data(), browser.data(), nullptr};
  execv(program.c_str(), arguments.data());
  fail<ConfigError>("Cannot start {}: {}. In a checkout, run `./dev run builder`.", program,
                    std::generic_category().message(errno));
}

}  // namespace octavo::cli
