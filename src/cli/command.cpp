#include "cli/command.h"

#include <algorithm>
#include <filesystem>

#include "cerca/learning.h"
#include "cerca/store.h"
#include "cli/migration_text.h"
#include "cli/output.h"
#include "text/check.h"
#include "text/fold.h"

namespace cerca::cli {

double Arguments::number(const std::string& name, double otherwise, double least, double most) const {
  if (!has(name)) return otherwise;
  return as_usage([&] {
    const double value = json::Value::untyped(name, text(name)).number();
    text::check_range(name, value, least, most);
    return value;
  });
}

int Arguments::integer(const std::string& name, int otherwise, int least, int most) const {
  const double value = number(name, otherwise, least, most);
  if (value != static_cast<int>(value)) throw UsageError("not_whole", {{"field", name}});
  return static_cast<int>(value);
}

std::string Arguments::output_path() const {
  for (const char* suffix : {"", "-wal", "-shm", "-log", "-log-wal", "-log-shm"}) {
    if (std::error_code absent; std::filesystem::equivalent(text("FILE"), db() + suffix, absent))
      throw UsageError("output_is_store");
  }
  return text("FILE");
}

std::string Arguments::output_format(const std::string& otherwise) const {
  const std::string extension = std::filesystem::path(text("FILE")).extension();
  return text("--format", extension.empty() ? otherwise : extension.substr(1));
}

std::string environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

Engine Arguments::open(OpenOptions options) const {
  options.load_index = false;
  options.on_migration = migration_reporter(db(), notice);
  options.exits_after_closing = true;
  return Engine::open(db(), std::move(options));
}

Engine Arguments::open_to_write() const {
  Engine engine = open({.create = true});
  if (engine.is_new()) notice("Made a new store, " + without_passwords(db()) + ".");
  return engine;
}

Engine Arguments::open_to_search() const { return open({.onnx_runtime = onnx_runtime()}); }

json::Value::Pairs Arguments::fields(const std::vector<Option>& options) const {
  json::Value::Pairs pairs;
  for (const Option& option : options) {
    for (const std::string& value : all(option.name)) {
      if (option.name == "--near") {
        const auto parts = text::split(value, ",");
        if (parts.size() != 2) throw UsageError("bad_near");
        pairs.emplace_back("lat", parts[0]);
        pairs.emplace_back("lon", parts[1]);
      } else {
        std::string name = option.name.substr(2);
        std::ranges::replace(name, '-', '_');
        pairs.emplace_back(name, value);
      }
    }
  }
  return pairs;
}

}  // namespace cerca::cli
