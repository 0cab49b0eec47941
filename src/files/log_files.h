#pragma once

#include <ostream>

#include "cerca/engine.h"
#include "text/names.h"

namespace cerca::files {

enum class LogFormat { csv, letor, jsonl };
inline constexpr text::Names<LogFormat, 3> kLogFormatNames{"csv", "letor", "jsonl"};

// CSV has a row for each shown result and JSON Lines one for each search, all of them. LETOR has what
// training would use, with a missing feature as nan. Returns how many searches.
std::size_t export_log(const Engine& engine, LogFormat format, std::ostream& out);

// Hires from before cerca, for calibration: a table with user_id, provider_id, at and perhaps stars and
// category. All or nothing. They change no provider's ratings. Returns how many.
std::size_t import_hires(Engine& engine, std::string bytes);

struct LogImport {
  std::size_t searches = 0;
  std::size_t events = 0;
  std::size_t ratings = 0;
  std::size_t duplicates = 0;  // Of others in the files, or of what the store has.
  std::size_t bad = 0;
};

// Messages as --pubsub publishes them, in any order. Ratings only label searches. A bad message is told to
// `on_bad`; without it, nothing is stored.
LogImport import_log(Engine& engine, std::span<const std::string> paths,
                     const std::function<void(const Error&)>& on_bad);

}  // namespace cerca::files
