#include "native/pdf_worker/protocol.hpp"

#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "base/fail.hpp"

namespace octavo::pdf {
namespace {

constexpr std::uint64_t kMaxMessageBytes = 1 << 30;

/// Repeats `step(done)`, which moves some bytes, until all have moved. False at an error or the
/// end.
bool transfer(std::size_t size, auto&& step) {
  for (std::size_t done = 0; done < size;) {
    const ssize_t count = step(done);
    if (count == 0 || (count < 0 && errno != EINTR)) return false;
    if (count > 0) done += count;
  }
  return true;
}

/// Some bytes, and room for one descriptor.
struct Envelope : msghdr {
  iovec bytes;
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};

  Envelope(void* data, std::size_t size) : msghdr{}, bytes{data, size} {
    msg_iov = &bytes;
    msg_iovlen = 1;
    msg_control = control.data();
    msg_controllen = control.size();
  }
};

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

bool Message::send(int socket, int descriptor) const {
  std::string packet = Message(std::uint64_t{bytes_.size()}).bytes_ + bytes_;
  return transfer(packet.size(), [&](std::size_t done) {
    Envelope envelope(&packet[done], packet.size() - done);
    if (descriptor >= 0 && done == 0) {
      cmsghdr* rights = CMSG_FIRSTHDR(&envelope);
      rights->cmsg_level = SOL_SOCKET;
      rights->cmsg_type = SCM_RIGHTS;
      rights->cmsg_len = CMSG_LEN(sizeof descriptor);
      std::memcpy(CMSG_DATA(rights), &descriptor, sizeof descriptor);
    } else {
      envelope.msg_controllen = 0;
    }
    return sendmsg(socket, &envelope, MSG_NOSIGNAL);
  });
}

std::optional<Message> Message::receive(int socket, const std::function<void()>& wait) {
  Message message;
  const auto fill = [&](void* data, std::size_t size) {
    return transfer(size, [&](std::size_t done) {
      wait();
      Envelope envelope(static_cast<char*>(data) + done, size - done);
      const ssize_t count = recvmsg(socket, &envelope, MSG_CMSG_CLOEXEC);
      if (const cmsghdr* rights = count > 0 ? CMSG_FIRSTHDR(&envelope) : nullptr) {
        int descriptor = -1;
        std::memcpy(&descriptor, CMSG_DATA(rights), sizeof descriptor);
        message.descriptor_ = Descriptor(descriptor);
      }
      return count;
    });
  };
  std::uint64_t size = 0;
  if (!fill(&size, sizeof size)) return std::nullopt;
  if (size > kMaxMessageBytes) fail("The page's text is past the limit of 1 GB.");
  message.bytes_.resize(size);
  if (!fill(message.bytes_.data(), size)) return std::nullopt;
  return message;
}

bool read_at(int descriptor, void* data, std::size_t size, std::uint64_t offset) {
  return transfer(size, [&](std::size_t done) {
    return pread(descriptor, static_cast<char*>(data) + done, size - done,
                 static_cast<off_t>(offset + done));
  });
}

bool write_at(int descriptor, const void* data, std::size_t size, std::uint64_t offset) {
  return transfer(size, [&](std::size_t done) {
    return pwrite(descriptor, static_cast<const char*>(data) + done, size - done,
                  static_cast<off_t>(offset + done));
  });
}

Descriptor shared_memory() {
  Descriptor memory(memfd_create("octavo", MFD_CLOEXEC));
  if (memory.get() < 0) system_failed("Cannot share memory with the PDF worker");
  return memory;
}

void system_failed(const char* what) {
  fail("{}: {}.", what, std::generic_category().message(errno));
}

}  // namespace octavo::pdf
