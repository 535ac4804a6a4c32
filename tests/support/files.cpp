#include "support/files.hpp"

#include <cstdlib>
#include <fstream>
#include <stdexcept>

#include "octavo/json.hpp"

namespace octavo::test {

std::string source_path(std::string_view relative) {
  return std::filesystem::path(OCTAVO_SOURCE_DIR) / relative;
}

Value read_json(std::string_view relative) {
  const Bytes text = Bytes::from_file(source_path(relative)).load();
  return parse_json(text.view());
}

TempFolder::TempFolder() {
  std::string name = std::filesystem::temp_directory_path() / "octavo-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("Cannot make " + name);
  path_ = name;
}

TempFolder::~TempFolder() { std::filesystem::remove_all(path_); }

std::string TempFolder::write(std::string_view name, std::string_view content) const {
  const std::filesystem::path file = path_ / name;
  std::filesystem::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << content;
  return file;
}

}  // namespace octavo::test
