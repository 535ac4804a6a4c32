#include "native/digest.hpp"

#include <openssl/evp.h>

#include <array>

#include "base/fail.hpp"
#include "native/libraries.hpp"

namespace octavo {
namespace {

struct OpenSsl {
  decltype(&EVP_MD_CTX_new) create;
  decltype(&EVP_MD_CTX_free) destroy;
  decltype(&EVP_sha1) sha1;
  decltype(&EVP_sha256) sha256;
  decltype(&EVP_DigestInit) start;
  decltype(&EVP_DigestUpdate) update;
  decltype(&EVP_DigestFinal) finish;

  OpenSsl() {
    const SharedLibrary library("libcrypto.so.3", "Install OpenSSL 3 (on Debian, libssl3).");
    library.bind(create, "EVP_MD_CTX_new");
    library.bind(destroy, "EVP_MD_CTX_free");
    library.bind(sha1, "EVP_sha1");
    library.bind(sha256, "EVP_sha256");
    library.bind(start, "EVP_DigestInit");
    library.bind(update, "EVP_DigestUpdate");
    library.bind(finish, "EVP_DigestFinal");
  }
};

const OpenSsl& openssl() {
  static const OpenSsl functions;
  return functions;
}

}  // namespace

Digest::Digest(Algorithm algorithm) : context_(openssl().create(), openssl().destroy) {
  const EVP_MD* kind = algorithm == Algorithm::sha1 ? openssl().sha1() : openssl().sha256();
  if (!context_ || openssl().start(static_cast<EVP_MD_CTX*>(context_.get()), kind) != 1) {
    fail("OpenSSL could not start a checksum.");
  }
}

Digest& Digest::add(std::string_view data) {
  openssl().update(static_cast<EVP_MD_CTX*>(context_.get()), data.data(), data.size());
  return *this;
}

std::string Digest::hex() {
  std::array<unsigned char, EVP_MAX_MD_SIZE> sum{};
  unsigned size = 0;
  openssl().finish(static_cast<EVP_MD_CTX*>(context_.get()), sum.data(), &size);
  std::string text;
  for (unsigned i = 0; i < size; ++i) text += fmt::format("{:02x}", sum[i]);
  return text;
}

}  // namespace octavo
