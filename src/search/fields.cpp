#include "search/fields.h"

#include "search/visibility.h"
#include "text/similar.h"

namespace cerca::search {

using index::IndexedField;

bool Fields::may_see(const IndexedField& field) const {
  if (!public_only) return true;
  return field.built_in != nullptr ? field.built_in->visibility != schema::Visibility::never
                                   : is_public(schema::field_named("attributes"), field.name, config.privacy);
}

bool Fields::has_hidden_values(const IndexedField& field) const {
  return public_only && field.built_in != nullptr &&
         field.built_in->visibility == schema::Visibility::where_listed;
}

bool Fields::may_see(const IndexedField& field, std::string_view value) const {
  return !has_hidden_values(field) || is_public(*field.built_in, value, config.privacy);
}

const IndexedField& Fields::find(std::string_view name, std::string_view part) const {
  const std::span<const IndexedField> all = index.vocabulary.fields->all();
  if (const auto field = std::ranges::find(all, name, &IndexedField::name);
      field != all.end() && may_see(*field)) {
    if (field->type == schema::Type::text) throw Error("field_is_text", {{"field", part}, {"name", name}});
    return *field;
  }
  if (may_see({name}) && std::ranges::contains(config.fields, name, &config::DeclaredField::name))
    throw Error("field_not_indexed_yet", {{"field", part}, {"name", name}});
  std::vector<std::string_view> known;
  for (const IndexedField& field : all) {
    if (may_see(field) && field.type != schema::Type::text) known.push_back(field.name);
  }
  const Message remedy(public_only ? "public_fields_are" : "declared_fields_are",
                       {{"fields", text::joined(known)}});
  throw Error("unknown_search_field",
              {{"field", part}, {"name", name}, {"hint", text::did_you_mean(name, known).value_or(remedy)}});
}

}  // namespace cerca::search
