#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <csignal>
#include <sstream>

#include "base/suggest.hpp"
#include "builder.hpp"
#include "listings.hpp"
#include "octavo/error.hpp"
#include "octavo/json.hpp"
#include "octavo/pipeline.hpp"
#include "run.hpp"
#include "terminal.hpp"

namespace octavo::cli {
namespace {

struct Shortcut {
  const char* name;
  const char* summary;
};

/// The built-in pipelines that are also commands.
constexpr std::array kShortcuts{
    Shortcut{"read", "Read each page by its text layer, and by OCR where it needs that"},
    Shortcut{"ocr", "Read every page by OCR, to text with word boxes"},
    Shortcut{"entities", "Read every page, and find the people, places and organisations"},
    Shortcut{"searchable", "Write a PDF of the same pages, in which scanned text can be found"},
    Shortcut{"redact", "Write a PDF without names, addresses and personal numbers, and check it"},
};

constexpr const char* kFooter = R"(Exit status:
  0  every page was read
  1  the run finished, but some row holds an exception; or it broke off
  2  nothing ran: a mistake in the arguments, parameters or wiring)";

void add_run_options(CLI::App& command, Request& request) {
  command.add_option("INPUT", request.inputs, "PDFs and images, folders of them, or - for stdin");
  command
      .add_option("-o,--output", request.output,
                  "Write to this file; or, if it is a folder or has no extension, write each "
                  "input's results and images there, and skip inputs that are already done")
      ->type_name("PATH");
  command.add_option("--format", request.format, "text, or jsonl for whole rows with their boxes")
      ->check(CLI::IsMember({"text", "jsonl"}));
  command.add_option("--set", request.settings, "Change a parameter; may be repeated")
      ->type_name("STAGE.PARAM=VALUE")
      ->allow_extra_args(false);
  command.add_option("--pages", request.pages, "Read only these pages, such as 1-3,7,10-")
      ->type_name("RANGE");
  command.add_option("--password", request.password, "The password of locked PDFs");
  command.add_option("--rows", request.rows, "Start from the rows of a JSON Lines file, or -")
      ->type_name("FILE");
  command.add_option("--var", request.vars, "Give a value to `var` conditions; may be repeated")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false);
  command.add_option("--threads", request.threads, "Workers; by default, one a core")
      ->type_name("N");
  command.add_flag("--timing", request.timing, "Add each stage's milliseconds, as `row_time`");
  command.footer(kFooter);
}

/// A list from a file, as "$(cat names.txt)", must not pass for one long phrase.
std::vector<std::string> lines_of(const std::vector<std::string>& values) {
  std::vector<std::string> items;
  for (const std::string& value : values) {
    std::istringstream lines(value);
    for (std::string line; std::getline(lines >> std::ws, line);) {
      if (line.ends_with('\r')) line.pop_back();
      items.push_back(line);
    }
  }
  return items;
}

/// Each option stands for a `--set`, and adds to itself when it is repeated.
void add_redact_options(CLI::App& command, Request& request) {
  const auto add = [&](const char* name, const char* help) {
    const auto set = [&request, name](const std::vector<std::string>& values) {
      const bool is_list = std::string_view(name) != "patterns";
      request.settings.push_back(
          fmt::format("PiiNer.{}={}", name, to_json(is_list ? lines_of(values) : values)));
    };
    return command
        .add_option_function<std::vector<std::string>>(fmt::format("--{}", name), set, help)
        ->allow_extra_args(false);
  };
  add("labels", "Remove these kinds in place of the usual ones: see `octavo stages PiiNer`")
      ->delimiter(',')
      ->type_name("A,B");
  add("terms", "Also remove these words or phrases, between commas or on lines of their own")
      ->delimiter(',')
      ->type_name("A,B");
  add("patterns", "Also remove what this regular expression matches")->type_name("REGEX");
}

int dispatch(int argc, char** argv) {
  CLI::App app("Octavo reads documents with a pipeline of stages.", "octavo");
  app.set_version_flag("--version", "octavo " OCTAVO_VERSION);
  app.require_subcommand(0, 1);
  app.footer(kFooter);
  int status = kAllRead;

  Request request;
  CLI::App& run_command = *app.add_subcommand("run", "Run a pipeline");
  run_command.add_option("PIPELINE", request.pipeline, "A JSON file, or a built-in's name")
      ->required();
  add_run_options(run_command, request);
  run_command.callback([&] { status = run(request); });
  for (const Shortcut& shortcut : kShortcuts) {
    CLI::App& command = *app.add_subcommand(shortcut.name, shortcut.summary);
    add_run_options(command, request);
    if (command.get_name() == "redact") add_redact_options(command, request);
    command.callback([&] {
      request.pipeline = shortcut.name;
      status = run(request);
    });
  }

  std::string stage;
  bool json = false;
  CLI::App& stages = *app.add_subcommand("stages", "List the stages, or describe one");
  stages.add_option("NAME", stage, "A stage, or a built-in pipeline");
  stages.add_flag("--json", json, "Print JSON");
  stages.callback([&] { print(describe_stages(stage, json)); });

  app.add_subcommand("models", "List the models on this machine")->callback([] {
    print(list_models());
  });

  BuilderRequest site;
  CLI::App& builder = *app.add_subcommand("builder", "Build and try pipelines in a browser");
  builder.add_option("--port", site.port, "The port on 127.0.0.1; 0 takes any that is free")
      ->check(CLI::Range(0, 65535));
  builder.add_flag("!--no-open", site.open, "Only print the address");
  builder.callback([&] { serve_builder(site); });

  if (argc > 1 && argv[1][0] != '-') {
    std::vector<std::string> names;
    for (const CLI::App* command : app.get_subcommands({})) names.push_back(command->get_name());
    if (std::ranges::find(names, argv[1]) == names.end()) {
      throw ConfigError(
          fmt::format("There is no command \"{}\". {}", argv[1], suggest(argv[1], names)));
    }
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? kAllRead : kNothingRan;
  }
  if (!app.get_subcommands().empty()) return status;
  fmt::print(stderr, "{}", app.help());
  return kNothingRan;
}

}  // namespace
}  // namespace octavo::cli

int main(int argc, char** argv) {
  using namespace octavo::cli;
  // So that a closed pipe or a file past its limit is an error that we can report.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    return dispatch(argc, argv);
  } catch (const octavo::Cancelled&) {
    report("Interrupted.");
    return kInterrupted;
  } catch (const octavo::ConfigError& error) {
    report(error.what());
    return kNothingRan;
  } catch (const std::exception& error) {
    report(error.what());
    return kSomeFailed;
  }
}
