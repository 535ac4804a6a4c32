#include "destination.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include "base/fail.hpp"
#include "imaging/pictures.hpp"
#include "terminal.hpp"

namespace octavo::cli {
namespace {

namespace fs = std::filesystem;

class TextDestination : public Destination {
 public:
  TextDestination(const fs::path& file, Separator separator) : separator_(std::move(separator)) {
    if (!file.empty()) file_.emplace(file);
  }

  void write(const Result& result) override {
    const std::string text = separator_.before(result) + result.text;
    file_ ? file_->write(text) : print(text);
  }
  void finish() override {
    if (file_) file_->commit();
  }

 private:
  Separator separator_;
  std::optional<OutputFile> file_;
};

class ArtefactDestination : public Destination {
 public:
  ArtefactDestination(const fs::path& file, std::unique_ptr<Destination> also)
      : path_(file), file_(file), also_(std::move(also)) {}

  void write(const Result& result) override {
    if (also_) also_->write(result);
    if (result.artefacts.empty()) return;
    if (std::exchange(written_, true)) {
      fail("There is more than one result for {}. Give -o a folder.", path_.string());
    }
    const Bytes content = in_named_format(result.artefacts.back());
    file_.write(content.view());
  }
  void finish() override {
    if (also_) also_->finish();
    if (!written_) fail("{} was not written.", path_.string());
    file_.commit();
  }

 private:
  Bytes in_named_format(const Artefact& artefact) const {
    const std::string named = named_format(path_);
    if (artefact.extension == "." + named || artefact.extension == ".pdf") return artefact.content;
    const Image image = image_from_bytes(artefact.content);
    const FileFormat format = format_of(named == "jpg" ? "jpeg" : named);
    return encode(image.pixels(Channels::native), format, image.resolution);
  }

  fs::path path_;
  OutputFile file_;
  std::unique_ptr<Destination> also_;
  bool written_ = false;
};

}  // namespace

std::string Separator::before(const Result& result) {
  if (jsonl_) return "";
  const bool first = !path_;
  const bool new_file = std::exchange(path_, result.path) != result.path;
  const bool new_page = std::exchange(page_, result.page) != result.page;
  if (!new_file || !name_files_) return !first && (new_file || new_page) ? "\f" : "";
  return fmt::format("{}==> {} <==\n", first ? "" : "\f\n", printable(result.path));
}

std::string named_format(const fs::path& file) {
  std::string name = file.extension().string().erase(0, 1);
  std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
  return name == "jpeg" ? "jpg" : name;
}

std::unique_ptr<Destination> text_destination(const fs::path& file, Separator separator) {
  return std::make_unique<TextDestination>(file, std::move(separator));
}

std::unique_ptr<Destination> artefact_destination(const fs::path& file,
                                                  std::unique_ptr<Destination> also) {
  return std::make_unique<ArtefactDestination>(file, std::move(also));
}

}  // namespace octavo::cli
