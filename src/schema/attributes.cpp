#include "schema/attributes.h"

#include <algorithm>

#include "json/writer.h"
#include "schema/fields.h"

namespace cerca::schema {

using json::Value;

std::optional<Value> parse_attributes(std::string_view attributes) {
  try {
    return attributes.empty() ? std::nullopt : std::optional(Value::parse_json(attributes));
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::vector<Attribute> attributes_in(std::string_view attributes) {
  std::vector<Attribute> all;
  if (const std::optional<Value> object = parse_attributes(attributes))
    object->for_each_field(
        [&](const Value& value) { all.emplace_back(std::string(value.name()), value.json()); });
  return all;
}

void change_attributes(std::span<const Attribute> changes, std::string& attributes) {
  if (changes.empty()) return;
  const std::vector<Attribute> before = attributes_in(attributes);
  if (before.empty() && !attributes.empty() && !parse_attributes(attributes))
    throw Error("unreadable_attributes", {{"field", "attributes"}});
  std::vector<Attribute> after = before;
  for (const Attribute& change : changes) {
    const auto held = std::ranges::find(after, change.key, &Attribute::key);
    if (change.json.empty()) {
      std::erase_if(after, [&](const Attribute& each) { return each.key == change.key; });
    } else {
      (held != after.end() ? *held : after.emplace_back()) = change;
    }
  }
  if (after == before) return;
  std::string changed = json::to_json([&](json::Writer& out) {
    for (const Attribute& each : after) out.escaped_key(each.key).value(json::Raw{each.json});
  });
  text::check_text("attributes", changed, field_named("attributes").most_bytes);
  attributes = after.empty() ? "" : std::move(changed);
}

}  // namespace cerca::schema
