#pragma once

#include <exception>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "octavo/pipeline.hpp"

namespace octavo {

/// What the stages of one run share.
class RunState {
 public:
  explicit RunState(RunOptions options) : options_(std::move(options)) {}

  const RunOptions& options() const { return options_; }
  /// See Call::model.
  std::shared_ptr<const void> model(const std::string& key,
                                    const std::function<std::shared_ptr<const void>()>& load);
  /// See Call::run_state.
  void* state(const Step& step, const std::function<std::shared_ptr<void>()>& make);
  /// What `open` gives, unless it was for this same file that `step` last asked. Rows that each
  /// name one page come in runs, and opening their file for each would take quadratic time.
  Pages shared_pages(const Step& step, const Bytes& file, const std::function<Pages()>& open);

 private:
  RunOptions options_;
  std::mutex mutex_;
  std::map<std::string, std::string> load_failures_;
  std::map<const Step*, std::shared_ptr<void>> states_;
  std::map<const Step*, std::pair<Bytes, Pages>> last_opened_;
};

}  // namespace octavo
