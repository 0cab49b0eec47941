#include "cli/migration_text.h"

#include <fmt/format.h>

#include <chrono>
#include <optional>

namespace cerca::cli {

std::function<void(const MigrationProgress&)> migration_reporter(const std::string& db,
                                                                 std::function<void(std::string_view)> say) {
  using Clock = std::chrono::steady_clock;
  using Step = MigrationProgress::Step;
  return [name = without_passwords(db), say = std::move(say),
          said_at = std::optional<Clock::time_point>()](const MigrationProgress& progress) mutable {
    if (!said_at) {
      say(fmt::format("Migrating {} from format {} to format {}. It is safe to interrupt.", name,
                      progress.from_format, kStoreFormat));
      said_at = Clock::now();
    }
    if (progress.step == Step::done) {
      say(progress.copy.empty() ? "Migrated."
                                : fmt::format("Migrated. The store as it was is in {0}, with any log in "
                                              "{0}-log. Delete both when you no longer need them.",
                                              progress.copy));
    } else if (Clock::now() > *said_at + std::chrono::seconds(1)) {
      say(fmt::format("{}: {:.0f}%", progress.step == Step::copying ? "Copying" : "Converting",
                      100 * progress.share_done));
      said_at = Clock::now();
    }
  };
}

}  // namespace cerca::cli
