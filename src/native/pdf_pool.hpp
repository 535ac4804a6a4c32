/// The processes in which PDFium runs.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "native/pdf_worker/protocol.hpp"

namespace octavo::pdf {

/// The worker died. The message says how.
class Crash : public Error {
 public:
  using Error::Error;
};

using Seconds = std::chrono::duration<double>;

/// A child process, which one thread uses at a time.
class Worker {
 public:
  /// Starts the process. Throws Error.
  Worker();
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() { stop(); }

  /// The answer, after its empty error. Throws the worker's Error; or else, having stopped the
  /// worker, Crash, Cancelled, or Error when the time is up.
  Message ask(const Message& request, Seconds allowed, int descriptor = -1);

  /// A document that the worker has open.
  struct Opened {
    std::uint64_t document = 0;
    std::weak_ptr<const void> user;  ///< When this expires, the document is closed.
    std::shared_ptr<const Descriptor> file;
  };
  bool has(std::uint64_t document) const;
  void add(Opened opened);
  /// Closes the documents that nobody uses, and the oldest if there are many.
  void tidy();

  bool alive() const { return socket_.get() >= 0; }
  /// In a forked copy of the parent: lets go of the process without harming it.
  void disown();

 private:
  friend class Lease;

  /// Kills the process if need be, and says how it ended.
  std::string stop();

  pid_t pid_ = 0;
  Descriptor socket_;
  std::vector<Opened> documents_;
  bool busy_ = false;
  Request last_request_;
  std::thread::id last_thread_;
};

/// The use of a worker. There are as many as threads have needed at once, and they last as long as
/// this process.
class Lease {
 public:
  /// Prefers the worker that has the request's page loaded, and then this thread's last. A `fresh`
  /// one is newly started, since whatever killed one worker may be killing the idle ones too.
  explicit Lease(const Request& request, bool fresh = false);
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;
  ~Lease();

  Worker* operator->() const { return worker_; }

  /// Calls `tidy` on the idle workers. Busy ones are tidied when their lease ends.
  static void tidy_all();

 private:
  struct Pool;
  static Pool& pool();

  Worker* worker_ = nullptr;
};

}  // namespace octavo::pdf
