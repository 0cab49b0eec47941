#include <fmt/format.h>

#include "cerca/store.h"
#include "cli/command.h"
#include "cli/output.h"

namespace cerca::cli {
namespace {

int back_up(const Arguments& arguments) {
  arguments.open({.migrate = false}).backup(arguments.text("FILE"));
  const std::string name = without_passwords(arguments.text("FILE"));
  if (arguments.wants_json()) print_json_field("file", name);
  notice(fmt::format("Copied the store to {}. It opens as a --db.", name));
  return 0;
}

}  // namespace

Command backup_command() {
  return {
      "backup",
      "Copy the whole store, even a live one, to one file or to PostgreSQL",
      "cerca backup monday.db",
      {{"FILE", "FILE", "A file that does not exist yet, or the postgres:// URL of a database with no store",
        Option::Count::required}},
      back_up};
}

}  // namespace cerca::cli
