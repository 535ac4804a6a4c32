/// Finds and opens the engines that are loaded at run time.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace octavo {

/// The folder that holds Octavo's own library, and its helper programs.
const std::filesystem::path& library_folder();

/// Adds a folder of Python packages to those that `find_packaged_library` searches first.
void add_package_folder(std::filesystem::path folder);

/// The file whose name starts with `prefix` in the `folder` of an installed wheel, found without
/// running Python. It looks in the added folders, in OCTAVO_PACKAGES, beside and inside Octavo's
/// own wheel, and in the environment that Octavo was built with. Throws Error, saying to install
/// `package`.
std::filesystem::path find_packaged_library(std::string_view package, std::string_view folder,
                                            std::string_view prefix);

/// A shared library. It is never closed, since engines leave threads and destructors behind.
class SharedLibrary {
 public:
  /// Throws Error, ending with `remedy`.
  explicit SharedLibrary(const std::string& name, std::string_view remedy = "");

  /// Points `function` at a symbol, or throws Error.
  template <class F>
  void bind(F*& function, const char* symbol) const {
    function = reinterpret_cast<F*>(address(symbol));
  }

 private:
  void* address(const char* symbol) const;

  void* handle_;
};

}  // namespace octavo
