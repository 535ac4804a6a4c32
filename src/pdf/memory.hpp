/// Owners of what the adapter lends to PDFium, and of what PDFium gives back.
#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <new>
#include <string>
#include <utility>

#include "geometry/point.hpp"
#include "pdf/pdfium.hpp"

namespace octavo::pdf {

inline void copy_from(const Pdfium& api, void* to, Address from, std::size_t size) {
  if (api.heap != nullptr) return api.heap->read(to, from, size);
  std::memcpy(to, reinterpret_cast<const void*>(from), size);  // NOLINT(performance-no-int-to-ptr)
}

/// Our memory as PDFium sees it: the memory itself, or room of the same size in PDFium's heap.
class Mirror {
 public:
  Mirror(const Pdfium& api, void* ours, std::size_t size)
      : heap_(api.heap),
        ours_(ours),
        size_(size),
        address_(heap_ != nullptr ? heap_->allocate(size) : reinterpret_cast<Address>(ours)) {
    if (address_ == 0) throw std::bad_alloc();
  }
  Mirror(const Mirror&) = delete;
  Mirror& operator=(const Mirror&) = delete;
  ~Mirror() {
    if (heap_ != nullptr) heap_->release(address_);
  }

  Address address() const { return address_; }
  void push() const {
    if (heap_ != nullptr) heap_->write(address_, ours_, size_);
  }
  void pull() const {
    if (heap_ != nullptr) heap_->read(ours_, address_, size_);
  }

 private:
  const Heap* heap_;
  void* ours_;
  std::size_t size_;
  Address address_;
};

/// Numbers that PDFium reads or writes, such as the six floats of a matrix.
template <class T, std::size_t kCount = 1>
class Numbers {
 public:
  explicit Numbers(const Pdfium& api, const std::array<T, kCount>& values = {})
      : values_(values), mirror_(api, values_.data(), sizeof values_) {
    mirror_.push();
  }

  Address at(std::size_t index = 0) const { return mirror_.address() + index * sizeof(T); }
  /// Their values now.
  const std::array<T, kCount>& get() {
    mirror_.pull();
    return values_;
  }

 private:
  std::array<T, kCount> values_;
  Mirror mirror_;
};

class Matrix : public Numbers<float, 6> {
 public:
  explicit Matrix(const Pdfium& api, const Affine& m = {})
      : Numbers(api, {static_cast<float>(m.a), static_cast<float>(m.b), static_cast<float>(m.c),
                      static_cast<float>(m.d), static_cast<float>(m.e), static_cast<float>(m.f)}) {}

  Affine affine() {
    const auto [a, b, c, d, e, f] = get();
    return {a, b, c, d, e, f};
  }
};

/// Two opposite corners: x, y, x, y.
class Corners : public Numbers<float, 4> {
 public:
  using Numbers::Numbers;

  Bounds bounds() {
    const auto [x0, y0, x1, y1] = get();
    return {std::min(x0, x1), std::min(y0, y1), std::max(x0, x1), std::max(y0, y1)};
  }
};

class CString {
 public:
  CString(const Pdfium& api, std::string text)
      : text_(std::move(text)), mirror_(api, text_.data(), text_.size() + 1) {
    mirror_.push();
  }

  Address at() const { return mirror_.address(); }

 private:
  std::string text_;
  Mirror mirror_;
};

/// A handle, and the function that closes it.
class Handle {
 public:
  Handle() = default;
  Handle(Address handle, void (*close)(Address)) : handle_(handle), close_(close) {}
  Handle(Handle&& other) noexcept
      : handle_(std::exchange(other.handle_, 0)), close_(other.close_) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(handle_, other.handle_);
    std::swap(close_, other.close_);
    return *this;
  }
  ~Handle() {
    if (handle_ != 0) close_(handle_);
  }

  operator Address() const { return handle_; }  // NOLINT(google-explicit-constructor)

 private:
  Address handle_ = 0;
  void (*close_)(Address) = nullptr;
};

}  // namespace octavo::pdf
