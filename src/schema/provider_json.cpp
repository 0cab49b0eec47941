#include "schema/provider_json.h"

#include "schema/value_of.h"

namespace cerca::json {
namespace {

using schema::Scope;
using schema::Type;

void write_value(Writer& out, const schema::Field& /*field*/, const auto& value) { out.value(value); }

void write_value(Writer& out, const schema::Field& /*field*/, std::monostate) { out.value(Raw{"null"}); }

void write_value(Writer& out, const schema::Field& field, std::string_view text) {
  if (field.type == Type::json_object) return out.value(Raw{text.empty() ? "{}" : text});
  text.empty() && field.type != Type::text ? out.value(Raw{"null"}) : out.value(text);
}

// Most listings have no place of their own, are no shop, and have no id, title or unit.
bool is_left_out_of_listing(const schema::Field& field, const schema::FieldValue& value) {
  if (&field >= &schema::field_named("listing_id")) return std::get<std::string_view>(value).empty();
  if (field.type == Type::boolean) return !std::get<bool>(value);
  return (field.type == Type::latitude || field.type == Type::longitude) &&
         std::holds_alternative<std::monostate>(value);
}

void write_fields(Writer& out, Scope scope, const Provider& provider, const Listing& listing) {
  for (const schema::Field& field : schema::kFields) {
    if (field.scope != scope || !field.comes_from(schema::kApi)) continue;
    if (field.type == Type::listings) {
      out.objects(field.name, provider.listings,
                  [&](const Listing& each) { write_fields(out, Scope::listing, provider, each); });
      continue;
    }
    const schema::FieldValue value = value_of(field, provider, listing);
    if (scope == Scope::listing && is_left_out_of_listing(field, value)) continue;
    std::visit([&](const auto& held) { write_value(out.key(field.key()), field, held); }, value);
  }
}

}  // namespace

void write(Writer& out, const Provider& provider) {
  out.object([&] { write_fields(out, Scope::provider, provider, {}); });
}

}  // namespace cerca::json
