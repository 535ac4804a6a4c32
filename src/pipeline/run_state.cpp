#include "pipeline/run_state.hpp"

#include "octavo/error.hpp"

namespace octavo {
namespace {

struct SharedModel {
  std::mutex loading;
  std::shared_ptr<const void> model;
};

struct SharedModels {
  std::mutex mutex;
  std::map<std::string, std::shared_ptr<SharedModel>> by_key;
};

SharedModels& shared_models() {
  // Never destroyed: at exit, a model's engine may already be gone.
  static auto& models = *new SharedModels;
  return models;
}

std::shared_ptr<SharedModel> shared_model(const std::string& key) {
  const std::scoped_lock lock(shared_models().mutex);
  auto& entry = shared_models().by_key[key];
  if (!entry) entry = std::make_shared<SharedModel>();
  return entry;
}

bool is_same(const Bytes& a, const Bytes& b) {
  if (!a.file().empty() || !b.file().empty()) return a.file() == b.file();
  return a.size() == b.size() && (a.view().data() == b.view().data() || a.view() == b.view());
}

}  // namespace

std::shared_ptr<const void> RunState::model(
    const std::string& key, const std::function<std::shared_ptr<const void>()>& load) {
  const std::shared_ptr<SharedModel> entry = shared_model(key);
  const std::scoped_lock loading(entry->loading);
  if (entry->model) return entry->model;
  {
    const std::scoped_lock lock(mutex_);
    const auto failure = load_failures_.find(key);
    if (failure != load_failures_.end()) throw Error(failure->second);
  }
  check_cancelled();
  try {
    entry->model = load();
  } catch (const Error& error) {
    const std::scoped_lock lock(mutex_);
    load_failures_.emplace(key, error.what());
    throw;
  }
  return entry->model;
}

void* RunState::state(const Step& step, const std::function<std::shared_ptr<void>()>& make) {
  const std::scoped_lock lock(mutex_);
  std::shared_ptr<void>& state = states_[&step];
  if (!state) state = make();
  return state.get();
}

Pages RunState::shared_pages(const Step& step, const Bytes& file,
                             const std::function<Pages()>& open) {
  {
    const std::scoped_lock lock(mutex_);
    const auto last = last_opened_.find(&step);
    if (last != last_opened_.end() && is_same(last->second.first, file)) return last->second.second;
  }
  Pages pages = open();
  const std::scoped_lock lock(mutex_);
  last_opened_[&step] = {file, pages};
  return pages;
}

void release_models() {
  const std::scoped_lock lock(shared_models().mutex);
  shared_models().by_key.clear();
}

}  // namespace octavo
