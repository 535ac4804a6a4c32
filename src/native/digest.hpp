#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace octavo {

/// A running checksum, by OpenSSL, which is opened on first use.
class Digest {
 public:
  enum class Algorithm : std::uint8_t { sha1, sha256 };

  explicit Digest(Algorithm algorithm);

  Digest& add(std::string_view data);
  /// Ends the sum, and gives it in lower-case hexadecimal.
  std::string hex();

 private:
  std::shared_ptr<void> context_;
};

}  // namespace octavo
