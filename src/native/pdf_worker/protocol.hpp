/// What passes between Octavo and its PDF workers. Both come from one build, so plain structs
/// travel as they are.
#pragma once

#include <cstdint>
#include <cstring>
#include <functional>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "octavo/error.hpp"
#include "ports/pdf.hpp"

namespace octavo::pdf {

/// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int get() const { return number_; }

 private:
  int number_;
};

/// Every request but `close` is answered with an error, or with "" and a result.
struct Request {
  enum class Verb : std::uint8_t {
    open,  ///< With the file's descriptor, and followed by the password. Gives the page count.
    close,
    page,     ///< Gives a PdfPage.
    content,  ///< Gives a PdfContent.
    render,   ///< Gives Pixels.
    picture,  ///< Gives Pixels.
  };

  Verb verb = Verb::open;
  std::uint64_t document = 0;
  int page = -1;
  int picture = 0;
  PdfView view;
};

/// The rows lie in the shared memory whose descriptor comes with this, until the next request.
struct Pixels {
  Size size;
  int channels = 0;
};

/// Values in order, and perhaps a descriptor.
class Message {
 public:
  template <class... T>
  explicit Message(const T&... values) {
    (put(values), ...);
  }

  template <class T>
  T take() {
    T value{};
    get(value);
    return value;
  }
  int descriptor() const { return descriptor_.get(); }
  Descriptor take_descriptor() { return std::move(descriptor_); }

  /// False if the other end has gone.
  bool send(int socket, int descriptor = -1) const;
  /// Nothing if the other end has gone. `wait` is called before each read, and may throw.
  static std::optional<Message> receive(int socket, const std::function<void()>& wait);

 private:
  template <class T>
  static void fields(T& value, auto&& visit) {
    if constexpr (std::is_same_v<std::remove_const_t<T>, PdfWord>) {
      auto& [text, quad, glyphs, unmapped, source, invisible, starts_run] = value;
      visit(text, quad, glyphs, unmapped, source, invisible, starts_run);
    } else {
      auto& [page, words, pictures, drawings] = value;
      visit(page, words, pictures, drawings);
    }
  }

  template <class T>
  void put(const T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (requires { value.size(); }) {
      put(value.size());
      for (const auto& item : value) put(item);
    } else {
      fields(value, [this](const auto&... field) { (this->put(field), ...); });
    }
  }

  template <class T>
  void get(T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      std::memcpy(&value, &bytes_[at_], checked(sizeof value));
      at_ += sizeof value;
    } else if constexpr (requires { value.size(); }) {
      value.resize(checked(take<std::size_t>()));
      for (auto& item : value) get(item);
    } else {
      fields(value, [this](auto&... field) { (this->get(field), ...); });
    }
  }

  std::size_t checked(std::size_t count) const {
    if (count > bytes_.size() - at_) throw Error("The PDF worker's answer is garbled.");
    return count;
  }

  std::string bytes_;
  std::size_t at_ = 0;
  Descriptor descriptor_;
};

/// Reads or writes all of `size` bytes at `offset`, or returns false.
bool read_at(int descriptor, void* data, std::size_t size, std::uint64_t offset);
bool write_at(int descriptor, const void* data, std::size_t size, std::uint64_t offset);

/// An empty file in memory. Throws Error.
Descriptor shared_memory();

/// Throws Error with `what` and the cause in errno.
[[noreturn]] void system_failed(const char* what);

}  // namespace octavo::pdf
