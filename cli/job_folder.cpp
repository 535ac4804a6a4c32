#include "job_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "base/fail.hpp"
#include "native/digest.hpp"
#include "octavo/json.hpp"

namespace octavo::cli {
namespace {

namespace fs = std::filesystem;

constexpr int kRecordFormat = 1;

std::string checksum(std::string_view text) {
  return Digest(Digest::Algorithm::sha256).add(text).hex();
}

/// Changes whenever the file does. The status time catches a copy that kept the modification time.
std::string version_of(const std::string& path) {
  struct stat status{};
  if (path == "-" || stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return "";
  return fmt::format("{} {}.{:09} {}.{:09}", status.st_size, status.st_mtim.tv_sec,
                     status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

/// Null if there is none, or it is damaged: the input is then read again.
Value read_record(const fs::path& file) {
  try {
    if (!fs::exists(file)) return {};
    const Bytes text = Bytes::from_file(file).load();
    const Value record = parse_json(text.view());
    return record["files"].kind() == Kind::record ? record : Value();
  } catch (const Error&) {
    return {};
  }
}

bool same(const Value& a, const Value& b) { return to_json(a) == to_json(b); }

/// "a.pdf" and "a" are one name, since both would be written as "a.pdf".
fs::path without_pdf(const fs::path& name) {
  return name.extension() == ".pdf" ? name.parent_path() / name.stem() : name;
}

/// Cut, between letters, so that with its endings it stays within a file system's 255 bytes.
fs::path shortened(fs::path name) {
  constexpr std::size_t kMaxBytes = 200;
  const std::string whole = name.filename();
  if (whole.size() <= kMaxBytes) return name;
  std::size_t end = kMaxBytes;
  while (end > 1 && (whole[end] & 0xC0) == 0x80) --end;
  return name.replace_filename(whole.substr(0, end));
}

fs::path numbered(fs::path name, int repeat) {
  if (repeat == 1) return name;
  return name.replace_filename(
      fmt::format("{}-{}{}", name.stem().string(), repeat, name.extension().string()));
}

}  // namespace

JobFolder::JobFolder(fs::path folder, bool jsonl, const std::string& recipe,
                     const ProtectedFiles& inputs)
    : folder_(std::move(folder)),
      workspace_(folder_ / ".octavo" / ".partial"),
      jsonl_(jsonl),
      recipe_(checksum(recipe)),
      inputs_(inputs) {
  std::error_code error;
  fs::create_directories(workspace_, error);
  if (error) fail("Cannot write to {}: {}.", folder_.string(), error.message());
  lock_ = ::open(workspace_.c_str(), O_RDONLY | O_CLOEXEC);
  if (flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    close(lock_);
    fail("Another run is writing to {}.", folder_.string());
  }
  for (const fs::directory_entry& leftover : fs::directory_iterator(workspace_))
    fs::remove(leftover);
}

JobFolder::~JobFolder() { close(lock_); }

fs::path JobFolder::record_path(const fs::path& name) const {
  return folder_ / ".octavo" / (without_pdf(name) += ".json");
}

fs::path JobFolder::file_path(const Entry& entry, const std::string& ending) const {
  return folder_ / ((ending == ".pdf" ? without_pdf(entry.name) : fs::path(entry.name)) += ending);
}

/// Takes the first of "a.png", "a-2.png"... that no other source has.
JobFolder::Entry JobFolder::claim(const std::string& path, const fs::path& name) {
  std::error_code ignored;
  Entry entry{.source = fs::absolute(path, ignored).lexically_normal(),
              .version = version_of(path)};
  const fs::path plain =
      name.has_filename() && name != "." && name != ".." ? shortened(name) : "input";
  const std::string source = to_json(entry.source);
  Namesakes& namesakes = namesakes_[plain];
  for (;;) {
    if (const auto own = namesakes.recorded.lower_bound(source);
        own != namesakes.recorded.end() && own->first == source) {
      entry.name = namesakes.recorded.extract(own).mapped();
    } else {
      entry.name = numbered(plain, ++namesakes.tried);
    }
    if (taken_.contains(without_pdf(entry.name))) continue;
    entry.record = read_record(record_path(entry.name));
    if (entry.record.is_null() || same(entry.record["source"], entry.source)) break;
    namesakes.recorded.emplace(to_json(entry.record["source"]), entry.name);
  }
  taken_.insert(without_pdf(entry.name));
  return entry;
}

bool JobFolder::is_done(const Entry& entry) const {
  const Value& record = entry.record;
  if (entry.version.empty() || !same(record["format"], kRecordFormat) ||
      !same(record["version"], entry.version) || !same(record["recipe"], recipe_) ||
      !same(record["failed"], false)) {
    return false;
  }
  return std::ranges::all_of(record["files"].get<Row>(), [&](const Row::Entry& file) {
    std::error_code missing;
    return same(file.second, fs::file_size(file_path(entry, file.first), missing));
  });
}

std::vector<InputFile> JobFolder::unfinished(const std::vector<InputFile>& inputs) {
  std::vector<InputFile> left;
  std::set<std::string> seen;
  for (const InputFile& input : inputs) {
    if (!seen.insert(input.path).second) continue;
    Entry entry = claim(input.path, input.name);
    if (is_done(entry)) continue;
    claimed_.emplace(input.path, std::move(entry));
    left.push_back(input);
  }
  return left;
}

std::unique_ptr<OutputFile> JobFolder::create(const fs::path& file) const {
  if (inputs_.contains(file)) fail("{} is an input. Write to another folder.", file.string());
  fs::create_directories(file.parent_path());
  return std::make_unique<OutputFile>(file, workspace_);
}

void JobFolder::write(const Result& result) {
  if (gone_ == result.path) return;
  if (!open_ || open_->path != result.path) {
    finish();
    auto claimed = claimed_.extract(result.path);
    Entry entry = claimed ? std::move(claimed.mapped())
                          : claim(result.path, fs::path(result.path).filename());
    // What was made of a file that can no longer be found may be all that is left of it.
    const bool had_version = !entry.record.is_null() && !same(entry.record["version"], "");
    if (!result.failure.empty() && entry.version.empty() && had_version) {
      gone_ = result.path;
      return;
    }
    // The old files are about to be mixed with new ones, which no record may vouch for.
    fs::remove(record_path(entry.name));
    std::unique_ptr<OutputFile> text = create(file_path(entry, jsonl_ ? ".jsonl" : ".txt"));
    open_.emplace(result.path, std::move(entry), Separator(jsonl_, false), std::move(text));
  }
  const std::string text = open_->separator.before(result) + result.text;
  open_->text->write(text);
  open_->text_size += text.size();
  open_->failed |= !result.failure.empty();
  for (const Artefact& artefact : result.artefacts) write_artefact(*open_, artefact, result.page);
}

void JobFolder::write_artefact(Open& open, const Artefact& artefact,
                               std::optional<int> page) const {
  std::string column = artefact.column;
  std::ranges::replace(column, '/', '_');
  const std::string stem =
      artefact.whole_file ? "" : fmt::format(".p{:04}.{}", page.value_or(0) + 1, column);
  const int repeat = ++open.repeats[stem];
  const std::string ending =
      stem + (repeat > 1 ? fmt::format("-{}", repeat) : "") + artefact.extension;
  const std::unique_ptr<OutputFile> file = create(file_path(open.entry, ending));
  file->write(artefact.content.view());
  file->commit();
  open.sizes.emplace(ending, artefact.content.size());
}

void JobFolder::finish() {
  if (!open_) return;
  Open done = std::move(*open_);
  open_.reset();
  done.text->commit();
  done.sizes.emplace(jsonl_ ? ".jsonl" : ".txt", done.text_size);

  // What an earlier run made of this input and this one did not, such as a page that is gone.
  if (const Value earlier = done.entry.record["files"]; !earlier.is_null()) {
    for (const auto& [ending, size] : earlier.get<Row>()) {
      const fs::path file = file_path(done.entry, ending);
      const bool ours = ending.find('/') == std::string::npos && !inputs_.contains(file);
      if (ours && !done.sizes.contains(ending)) fs::remove(file);
    }
  }
  const Row record{{"format", kRecordFormat},
                   {"source", done.entry.source},
                   {"version", done.entry.version},
                   {"recipe", recipe_},
                   {"failed", done.failed},
                   {"files", Row(std::vector<Row::Entry>(done.sizes.begin(), done.sizes.end()))}};
  const std::unique_ptr<OutputFile> file = create(record_path(done.entry.name));
  file->write(to_json(record) + "\n");
  file->commit();
}

}  // namespace octavo::cli
