#pragma once

#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "cerca/engine.h"
#include "json/value.h"
#include "json/writer.h"

// Commands describe themselves with these plain types, so that only main.cpp pays for CLI11's header.
namespace cerca::cli {

struct Option {
  enum class Count { optional, required, repeated };

  std::string name;   // "--radius-km", or "FILE" for a positional argument.
  std::string value;  // What it takes, for the help; empty for a switch.
  std::string help;
  Count count = Count::optional;
};

// Exits with 2.
struct UsageError : Error {
  using Error::Error;
  explicit UsageError(const Error& error) : Error(error) {}
};

class Arguments {
 public:
  explicit Arguments(std::map<std::string, std::vector<std::string>> given) : given_(std::move(given)) {}

  bool has(const std::string& name) const { return given_.contains(name); }
  std::vector<std::string> all(const std::string& name) const {
    return has(name) ? given_.at(name) : std::vector<std::string>();
  }
  std::string text(const std::string& name, const std::string& otherwise = "") const {
    return has(name) ? given_.at(name).back() : otherwise;
  }
  double number(const std::string& name, double otherwise, double least, double most) const;
  int integer(const std::string& name, int otherwise, int least, int most) const;

  // The given ones of `options`, as a request's fields: --radius-km is radius_km, and --near is lat and lon.
  json::Value::Pairs fields(const std::vector<Option>& options) const;

  bool wants_json() const { return has("--json"); }
  std::string db() const { return text("--db", "cerca.db"); }
  // FILE, which must not be the store; and --format, or else its extension.
  std::string output_path() const;
  std::string output_format(const std::string& otherwise) const;

  // Each migrates an older store unless told not to, and says so. None builds the index before it is needed.
  Engine open_to_search() const;
  Engine open_to_read() const { return open({}); }
  Engine open_to_write() const;
  Engine open(OpenOptions options) const;

 private:
  std::map<std::string, std::vector<std::string>> given_;
};

// Empty if it is not set.
std::string environment_variable(const char* name);

// Runs `read`, which only looks at arguments: whatever it refuses is wrong usage.
auto as_usage(auto&& read) {
  try {
    return read();
  } catch (const Error& error) {
    throw UsageError(error);
  }
}

struct Command {
  std::string name;
  std::string summary;
  std::string example;
  std::vector<Option> options;
  std::function<int(const Arguments&)> run;
  std::vector<Command> subcommands;
  bool reads_environment = false;  // --some-flag may also be CERCA_SOME_FLAG.
};

Command import_command();
Command export_command();
Command search_command();
Command why_command();
Command suggest_command();
Command price_command();
Command config_command();
Command priors_command();
Command neighborhoods_command();
Command keys_command();
Command backup_command();
Command migrate_command();
Command serve_command();
Command firestore_command();
Command demo_command();
Command train_command();
Command model_command();
Command log_command();
Command simulate_command();
Command experiment_command();
Command calibrate_command();
Command report_command();

}  // namespace cerca::cli
