#pragma once

#include <variant>

#include "api/log_messages.h"
#include "json/value.h"

// The messages of log_messages.h, back into what the log and the store hold.
namespace cerca::api {

// A search or an event, as a batch holds it.
struct LogRecord {
  store::LogKind kind;
  Time time;
  std::uint64_t identity;
  std::string bytes;
};

// Equal for copies of one search or event. Steps over that record.
std::uint64_t read_identity(store::LogKind kind, codec::Reader& batch);

// Throws, naming the field. It may parse other JSON, so `message` does not outlast the call.
std::variant<LogRecord, LoggedRating> read_message(const json::Value& message, Time now);

}  // namespace cerca::api
