#include "native/pdf_pool.hpp"

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <list>
#include <mutex>
#include <system_error>

#include "base/fail.hpp"
#include "native/libraries.hpp"
#include "octavo/call.hpp"

namespace octavo::pdf {
namespace {

constexpr std::size_t kMaxOpenDocuments = 4;

pid_t spawn(std::string program, std::string argument, int socket) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, socket, STDIN_FILENO);
  // It must neither write to the user's output, nor hold that pipe open.
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);

  // In a group of its own, it leaves Ctrl-C to its parent.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);

  pid_t pid = 0;
  const std::array<char*, 3> arguments{program.data(), argument.data(), nullptr};
  const int error =
      posix_spawn(&pid, program.c_str(), &files, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) fail("Cannot start {}: {}.", program, std::generic_category().message(error));
  return pid;
}

}  // namespace

Worker::Worker() {
  const auto library = find_packaged_library("pypdfium2", "pypdfium2_raw", "libpdfium.so");
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    system_failed("Cannot start the PDF worker");
  }
  socket_ = Descriptor(ends[0]);
  const Descriptor theirs(ends[1]);
  pid_ = spawn(library_folder() / "octavo-pdf", library, theirs.get());
}

Message Worker::ask(const Message& request, Seconds allowed, int descriptor) {
  // Time is counted in polls, so that none passes while the job is suspended.
  constexpr std::chrono::milliseconds kPoll{20};
  Seconds waited{};
  const auto wait = [&] {
    pollfd answer{socket_.get(), POLLIN, 0};
    for (int ready = 0; (ready = poll(&answer, 1, kPoll.count())) <= 0;) {
      check_cancelled();
      if (ready == 0) waited += kPoll;
      if (waited >= allowed) {
        fail("PDFium was stopped at the time limit of {} seconds (see docs/limits.md).",
             allowed.count());
      }
    }
  };
  std::optional<Message> reply;
  try {
    if (request.send(socket_.get(), descriptor)) reply = Message::receive(socket_.get(), wait);
  } catch (...) {
    stop();
    throw;
  }
  if (!reply)
    fail<Crash>("PDFium crashed ({}). The PDF is damaged, or needs too much memory.", stop());
  if (const auto error = reply->take<std::string>(); !error.empty()) throw Error(error);
  return *std::move(reply);
}

bool Worker::has(std::uint64_t document) const {
  return std::ranges::find(documents_, document, &Opened::document) != documents_.end();
}

void Worker::add(Opened opened) { documents_.push_back(std::move(opened)); }

void Worker::tidy() {
  const auto close = [&](const Opened& opened) {
    Message(Request{.verb = Request::Verb::close, .document = opened.document}).send(socket_.get());
    return true;
  };
  std::erase_if(documents_, [&](const Opened& o) { return o.user.expired() && close(o); });
  if (documents_.size() > kMaxOpenDocuments) {
    close(documents_.front());
    documents_.erase(documents_.begin());
  }
}

void Worker::disown() {
  pid_ = 0;
  socket_ = Descriptor();
}

std::string Worker::stop() {
  int status = 0;
  // A host that reaps every child has freed the number for some other process.
  if (pid_ != 0 && waitpid(pid_, &status, WNOHANG) == 0) {
    kill(pid_, SIGKILL);
    while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) continue;
  }
  disown();
  return WIFSIGNALED(status) ? fmt::format("signal {}", WTERMSIG(status))
                             : fmt::format("exit status {}", WEXITSTATUS(status));
}

struct Lease::Pool {
  std::mutex mutex;
  std::list<Worker> workers;
};

Lease::Pool& Lease::pool() {
  // Never destroyed, as other threads may still be reading when the process exits.
  // NOLINTNEXTLINE(misc-static-initialization-cycle): the handlers run only later.
  static Pool* const instance = [] {
    pthread_atfork([] { pool().mutex.lock(); }, [] { pool().mutex.unlock(); },
                   [] {
                     for (Worker& worker : pool().workers) worker.disown();
                     pool().workers.clear();
                     pool().mutex.unlock();
                   });
    // Waiting for them makes their time and memory count as this process's.
    (void)std::atexit([] {
      const std::scoped_lock lock(pool().mutex);
      pool().workers.remove_if([](const Worker& worker) { return !worker.busy_; });
    });
    return new Pool;
  }();
  return *instance;
}

Lease::Lease(const Request& request, bool fresh) {
  const auto fitness = [&](const Worker& worker) {
    const Request& last = worker.last_request_;
    return std::array{last.document == request.document && last.page == request.page,
                      worker.last_thread_ == std::this_thread::get_id(),
                      worker.has(request.document)};
  };
  const std::scoped_lock lock(pool().mutex);
  for (Worker& worker : pool().workers) {
    if (!fresh && !worker.busy_ && (worker_ == nullptr || fitness(worker) > fitness(*worker_)))
      worker_ = &worker;
  }
  if (worker_ == nullptr) worker_ = &pool().workers.emplace_back();
  worker_->busy_ = true;
  worker_->last_request_ = request;
  worker_->last_thread_ = std::this_thread::get_id();
}

Lease::~Lease() {
  const std::scoped_lock lock(pool().mutex);
  worker_->busy_ = false;
  if (worker_->alive()) worker_->tidy();
  // One that has hung up is idle but dead. Were it kept, it would spoil a page's second try.
  if (!worker_->alive()) {
    pool().workers.remove_if([](const Worker& worker) {
      pollfd hung_up{worker.busy_ ? -1 : worker.socket_.get(), POLLIN, 0};
      return !worker.busy_ && (!worker.alive() || poll(&hung_up, 1, 0) > 0);
    });
  }
}

void Lease::tidy_all() {
  const std::scoped_lock lock(pool().mutex);
  for (Worker& worker : pool().workers) {
    if (!worker.busy_) worker.tidy();
  }
}

}  // namespace octavo::pdf
