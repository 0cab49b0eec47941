#pragma once

#include <span>

#include "json/value.h"

// A provider's `attributes`, which is kept as the text of a JSON object.
namespace cerca::schema {

// Nothing if it is empty, or is JSON that format 1 took and this parser does not, such as a number of 30
// digits. Valid as Value::parse_json's result is.
std::optional<json::Value> parse_attributes(std::string_view attributes);

std::vector<Attribute> attributes_in(std::string_view attributes);

// The text stays as it is if they change nothing.
void change_attributes(std::span<const Attribute> changes, std::string& attributes);

}  // namespace cerca::schema
