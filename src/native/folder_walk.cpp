#include "native/folder_walk.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "base/fail.hpp"
#include "imaging/codecs.hpp"

namespace octavo {
namespace {

namespace fs = std::filesystem;

/// A file with one of these is an input whatever it holds, so that a broken one is reported.
constexpr std::array kExtensions{".pdf",  ".png", ".jpg", ".jpeg", ".tif",  ".tiff",
                                 ".webp", ".bmp", ".gif", ".heic", ".avif", ".jp2"};

bool is_document(const fs::path& file) {
  std::string extension = file.extension();
  std::ranges::transform(extension, extension.begin(),
                         [](unsigned char c) { return std::tolower(c); });
  if (std::ranges::find(kExtensions, extension) != kExtensions.end()) return true;
  try {
    const Bytes bytes = Bytes::from_file(file);
    return fs::is_regular_file(file) && bytes.size() > 0 &&
           file_format(bytes) != FileFormat::unknown;
  } catch (const std::exception&) {
    return true;
  }
}

}  // namespace

void FolderWalk::walk(const fs::path& folder, const fs::path& name) {
  std::error_code error;
  const fs::path real = fs::canonical(folder, error);
  if (std::ranges::find(trail_, real) != trail_.end()) return;  // A link to a folder above.
  std::vector<fs::directory_entry> entries(fs::directory_iterator(folder, error), {});
  if (error) fail<ConfigError>("Cannot list {}: {}.", folder.string(), error.message());
  std::ranges::sort(entries);
  trail_.push_back(real);
  for (const fs::directory_entry& entry : entries) {
    const fs::path leaf = entry.path().filename();
    if (leaf.string().starts_with('.')) continue;
    if (entry.is_directory(error)) {
      if (!fs::equivalent(entry, output_, error)) walk(entry, name / leaf);
    } else if (is_document(entry)) {
      files.push_back({entry.path(), name / leaf});
    } else {
      ++others;
    }
  }
  trail_.pop_back();
}

}  // namespace octavo
