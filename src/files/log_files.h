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

}  // namespace cerca::files
