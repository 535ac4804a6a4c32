#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "destination.hpp"
#include "inputs.hpp"

namespace octavo::cli {

/// `-o DIR`: a set of files for each input, and a record that lets a second run skip it.
///
/// An input's record, `.octavo/NAME.json`, is written after its files. It names the source, which
/// keeps NAME from any other input, now or later. docs/shell.md gives the format.
class JobFolder : public Destination {
 public:
  /// `recipe` is whatever besides the input decides the output. Only its checksum is stored.
  JobFolder(std::filesystem::path folder, bool jsonl, const std::string& recipe,
            const ProtectedFiles& inputs);
  JobFolder(const JobFolder&) = delete;
  JobFolder& operator=(const JobFolder&) = delete;
  ~JobFolder() override;

  /// Gives each input its name, and returns those that are not already done.
  std::vector<InputFile> unfinished(const std::vector<InputFile>& inputs);

  void write(const Result& result) override;
  void finish() override;

 private:
  /// One input's share of the folder.
  struct Entry {
    std::filesystem::path name;
    std::string source;
    std::string version;  ///< Of the source when the run began; "" if it is no file.
    Value record;         ///< From an earlier run.
  };
  /// What is known of the numbered forms of one name, so that each is looked at once.
  struct Namesakes {
    int tried = 0;
    std::multimap<std::string, std::filesystem::path> recorded;  ///< By their sources, as JSON.
  };
  /// The input whose results are arriving.
  struct Open {
    std::string path;
    Entry entry;
    Separator separator;
    std::unique_ptr<OutputFile> text;
    std::size_t text_size = 0;
    std::map<std::string, std::size_t> sizes;  ///< Of the files written, by their endings.
    std::map<std::string, int> repeats;        ///< Of each page and column, as crops have.
    bool failed = false;
  };

  Entry claim(const std::string& path, const std::filesystem::path& name);
  bool is_done(const Entry& entry) const;
  std::filesystem::path record_path(const std::filesystem::path& name) const;
  std::filesystem::path file_path(const Entry& entry, const std::string& ending) const;
  std::unique_ptr<OutputFile> create(const std::filesystem::path& file) const;
  void write_artefact(Open& open, const Artefact& artefact, std::optional<int> page) const;

  std::filesystem::path folder_;
  std::filesystem::path workspace_;
  bool jsonl_;
  std::string recipe_;
  const ProtectedFiles& inputs_;
  int lock_ = -1;
  std::map<std::string, Entry> claimed_;  ///< By path, until their results begin.
  std::set<std::filesystem::path> taken_;
  std::map<std::filesystem::path, Namesakes> namesakes_;
  std::optional<Open> open_;
  std::optional<std::string> gone_;  ///< The last input whose earlier files were left in place.
};

}  // namespace octavo::cli
