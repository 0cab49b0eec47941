#pragma once

#include <functional>
#include <string>

#include "cerca/error.h"
#include "json/value.h"

namespace cerca::files {

// Finds the Pub/Sub messages in a file: one JSON message after another, or wrapped as a pull, a push or a
// BigQuery table gives them, the last as JSON or CSV. What cannot be unwrapped, and what `visit` throws, goes
// to `on_bad`, with its line in the message.
void for_each_message(std::string bytes, const std::function<void(const json::Value&)>& visit,
                      const std::function<void(const Error&)>& on_bad);

}  // namespace cerca::files
