#include <fmt/format.h>

#include "cli/command.h"
#include "cli/migration_text.h"
#include "cli/output.h"

namespace cerca::cli {
namespace {

int run_migrate(const Arguments& arguments) {
  const int format = migrate(arguments.db(), {.even_if_in_use = true,
                                              .keep_copy = !arguments.has("--no-copy"),
                                              .on_progress = migration_reporter(arguments.db(), notice)});
  if (arguments.wants_json()) {
    print_json([&](json::Writer& out) {
      out.field("from", format);
      out.field("to", kStoreFormat);
    });
  }
  notice(format == kStoreFormat
             ? fmt::format("Nothing changed: the store already has format {}.", format)
             : "Restart any server that has it open. An older cerca can no longer write to it.");
  return 0;
}

}  // namespace

Command migrate_command() {
  return {"migrate",
          "Bring a store from an older cerca to this one's format, even if it is in use",
          "cerca migrate",
          {{"--no-copy", "", "Keep no copy of an SQLite store as it was"}},
          run_migrate};
}

}  // namespace cerca::cli
