#include "native/libraries.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <mutex>
#include <utility>
#include <vector>

#include "base/fail.hpp"

namespace octavo {
namespace {

namespace fs = std::filesystem;

std::mutex added_mutex;
std::vector<fs::path> added_folders;

std::vector<fs::path> package_folders() {
  const std::scoped_lock lock(added_mutex);
  std::vector<fs::path> folders = added_folders;
  if (const char* chosen = std::getenv("OCTAVO_PACKAGES")) folders.emplace_back(chosen);
  folders.push_back(library_folder().parent_path().parent_path());
  folders.push_back(library_folder());
  folders.emplace_back(OCTAVO_BUILD_PACKAGES);
  return folders;
}

}  // namespace

const fs::path& library_folder() {
  static const fs::path folder = [] {
    Dl_info info{};
    dladdr(&added_folders, &info);
    return fs::canonical(info.dli_fname).parent_path();
  }();
  return folder;
}

void add_package_folder(fs::path folder) {
  const std::scoped_lock lock(added_mutex);
  added_folders.push_back(std::move(folder));
}

fs::path find_packaged_library(std::string_view package, std::string_view folder,
                               std::string_view prefix) {
  for (const fs::path& packages : package_folders()) {
    std::error_code missing;
    for (const auto& entry : fs::directory_iterator(packages / folder, missing)) {
      if (entry.path().filename().string().starts_with(prefix)) return entry.path();
    }
  }
  fail(
      "Cannot find {0}/{1}. Run `pip install {2}`, or set OCTAVO_PACKAGES to the site-packages "
      "folder that has {2}.",
      folder, prefix, package);
}

SharedLibrary::SharedLibrary(const std::string& name, std::string_view remedy)
    : handle_(dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL)) {
  if (handle_ == nullptr) fail("{}. {}", dlerror(), remedy);
}

void* SharedLibrary::address(const char* symbol) const {
  void* found = dlsym(handle_, symbol);
  if (found == nullptr) fail("{}. The library is too old.", dlerror());
  return found;
}

}  // namespace octavo
