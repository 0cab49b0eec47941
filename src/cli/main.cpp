#include <CLI/CLI.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <csignal>
#include <iostream>

#include "cerca/store.h"
#include "cli/command.h"
#include "cli/output.h"
#include "text/similar.h"

namespace cerca::cli {
namespace {

std::vector<Command> all_commands() {
  return {demo_command(),     import_command(),        export_command(),    search_command(),
          why_command(),      suggest_command(),       price_command(),     config_command(),
          priors_command(),   neighborhoods_command(), serve_command(),     keys_command(),
          backup_command(),   migrate_command(),       train_command(),     model_command(),
          log_command(),      experiment_command(),    calibrate_command(), report_command(),
          simulate_command(), firestore_command()};
}

std::string variable_for(const std::string& flag) {
  std::string name = "CERCA_" + flag.substr(2);
  for (char& c : name) c = c == '-' ? '_' : static_cast<char>(std::toupper(c));
  return name;
}

void add_option(CLI::App& app, const Option& option, bool reads_environment) {
  if (option.value.empty()) {
    app.add_flag(option.name, option.help)->envname(reads_environment ? variable_for(option.name) : "");
    return;
  }
  CLI::Option* added =
      app.add_option(option.name, option.help)->type_name(option.name.starts_with('-') ? option.value : "");
  added->required(option.count == Option::Count::required)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  if (option.count == Option::Count::repeated)
    added->take_all()->allow_extra_args(!option.name.starts_with('-'));
  if (reads_environment && option.name.starts_with('-')) added->envname(variable_for(option.name));
}

void add_command(CLI::App& parent, const Command& command) {
  CLI::App* app = parent.add_subcommand(command.name, command.summary);
  app->footer(command.example.empty() ? "" : "Example: " + command.example);
  for (const Option& option : command.options) add_option(*app, option, command.reads_environment);
  for (const Command& subcommand : command.subcommands) add_command(*app, subcommand);
  if (!command.subcommands.empty()) app->require_subcommand(1);
  add_option(*app, {"--db", "STORE", "A file (cerca.db), or a postgres:// URL"}, true);
  add_option(*app, {"--json", "", "Print JSON"}, false);
}

int run_chosen(const CLI::App& app, const std::vector<Command>& commands,
               std::map<std::string, std::vector<std::string>> given) {
  const CLI::App& chosen = *app.get_subcommands().front();
  for (const CLI::Option* option : chosen.get_options()) {
    if (option->count() > 0 && (option->get_expected_min() > 0 || option->as<bool>()))
      given[option->get_name()] = option->results();
  }
  const Command& command = *std::ranges::find(commands, chosen.get_name(), &Command::name);
  return command.subcommands.empty() ? command.run(Arguments(std::move(given)))
                                     : run_chosen(chosen, command.subcommands, std::move(given));
}

// A message may quote any argument, and a database's URL is easily put in the wrong one.
std::string without_passwords_of(std::string message, std::span<char*> arguments) {
  for (std::string_view argument : arguments) {
    if (argument.starts_with("--") && argument.contains('=')) argument.remove_prefix(argument.find('=') + 1);
    if (argument.contains("://")) boost::replace_all(message, argument, without_passwords(argument));
    if (argument.contains("password=")) boost::replace_all(message, argument, "password=…");
  }
  return message;
}

int run(int argc, char** argv) {
  CLI::App app("cerca finds the best providers near a place, and says what the job should cost.", "cerca");
  app.set_version_flag("--version", "cerca " CERCA_VERSION);
  app.footer("Example: cerca demo");
  app.require_subcommand(1);
  const std::vector<Command> commands = all_commands();
  std::vector<std::string_view> names;
  for (const Command& command : commands) {
    add_command(app, command);
    names.emplace_back(command.name);
  }
  if (argc == 1) {
    std::cerr << app.help();
    return 2;
  }
  if (const std::string_view first = argv[1];
      !first.starts_with('-') && !std::ranges::contains(names, first)) {
    throw UsageError("unknown_command", {{"command", first}, {"hint", text::did_you_mean(first, names)}});
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return app.exit(error);
    throw UsageError("bad_arguments", {{"detail", error.what()}});
  }
  const int status = run_chosen(app, commands, {});
  flush_output();
  return status;
}

}  // namespace
}  // namespace cerca::cli

int main(int argc, char** argv) {
  // A write past a quota must fail like one to a full disk.
  std::ignore = std::signal(SIGXFSZ, SIG_IGN);
  const auto said = [&](const std::exception& error) {
    return "cerca: " + cerca::cli::without_passwords_of(error.what(), {argv, argv + argc});
  };
  try {
    return cerca::cli::run(argc, argv);
  } catch (const cerca::cli::UsageError& error) {
    cerca::cli::notice(said(error) + "\nAdd --help to see how it is used.");
    return 2;
  } catch (const std::exception& error) {
    cerca::cli::notice(said(error));
    return 1;
  }
}
