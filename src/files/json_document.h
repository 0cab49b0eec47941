#pragma once

#include "json/value.h"

namespace cerca::files {

// Value::parse_json for a whole file: an error says on which line the JSON breaks.
json::Value parse_document(std::string_view text);

}  // namespace cerca::files
