#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "output_file.hpp"
#include "result.hpp"

namespace octavo::cli {

/// Where results go, in order. Both functions throw Error if they cannot be written.
class Destination {
 public:
  virtual ~Destination() = default;

  virtual void write(const Result& result) = 0;
  virtual void finish() = 0;
};

/// What sets pages and files apart in running text.
class Separator {
 public:
  /// `jsonl` needs nothing. Text has a form feed between pages and, if `name_files`, a heading.
  Separator(bool jsonl, bool name_files) : jsonl_(jsonl), name_files_(name_files) {}

  std::string before(const Result& result);

 private:
  bool jsonl_;
  bool name_files_;
  std::optional<std::string> path_;
  std::optional<int> page_;
};

/// The name's extension, without its dot, in lower case and with "jpeg" as "jpg".
std::string named_format(const std::filesystem::path& file);

/// Every result's text, in `file`, or if that is empty on stdout.
std::unique_ptr<Destination> text_destination(const std::filesystem::path& file,
                                              Separator separator);

/// The run's one image or PDF, in `file`. The text goes to `also`, unless that is null.
std::unique_ptr<Destination> artefact_destination(const std::filesystem::path& file,
                                                  std::unique_ptr<Destination> also);

}  // namespace octavo::cli
