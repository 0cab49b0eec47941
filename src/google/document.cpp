// Finds a provider's raw values in a document that was designed for something else. The schema reads them.
#include <algorithm>

#include "google/mapping.h"
#include "schema/decoder.h"
#include "text/fold.h"

namespace cerca::google {
namespace {

using json::Value;
using schema::Field;
using schema::field_named;
using schema::ProviderDecoder;
using schema::Scope;
using schema::Type;

constexpr const Field& kListingId = field_named("listing_id");

// A key that has dots of its own is taken whole.
std::optional<Value> at_path(const Value& object, std::string_view path) {
  if (auto whole = object.find(path); whole || !path.contains('.')) return whole;
  const auto parent = object.find(path.substr(0, path.find('.')));
  return parent ? at_path(*parent, path.substr(path.find('.') + 1)) : std::nullopt;
}

// A list's items, or the one value that stands for them.
std::vector<Value> items_of(const std::optional<Value>& value) {
  if (!value) return {};
  if (value->type() != Value::Type::array) return {*value};
  std::vector<Value> items;
  value->for_each_item([&](const Value& item) {
    if (!item.is_null()) items.push_back(item);
  });
  return items;
}

// A bad document's cause is all that its owner sees, so it quotes the value.
void decode(const Field& field, const Value& value, ProviderDecoder& decoder) {
  try {
    decoder.take(field, value);
  } catch (const Error& error) {
    const Error quoted =
        error.within("with_value", {{"value", value.is_text() ? value.text() : value.json()}});
    throw error.code() == "not_yes_or_no" ? quoted.within("or_use_a_test") : quoted;
  }
}

// A document, or one of its listings. Null, blank text and NaN are the same as no field.
class Fields {
 public:
  Fields(const Mapping::Sources& sources, const Value& object) : sources_(sources), object_(object) {}

  std::optional<Value> find(std::string_view name) const {
    const auto source = sources_.find(name);
    if (source == sources_.end()) return std::nullopt;
    const std::optional<Value> value = at_path(object_, source->second.path);
    if (!source->second.folded_values.empty()) return answer_test(source->second, value);
    const bool is_blank =
        value && value->is_text() && (text::trim(value->text()).empty() || value->text() == "NaN");
    return is_blank ? std::nullopt : value;
  }

  void decode_if_present(const Field& field, ProviderDecoder& decoder) const {
    if (const std::optional<Value> value = find(field.name)) decode(field, *value, decoder);
  }

  // All the fields of that scope, but for its place and trades.
  void decode_plain_fields(Scope scope, ProviderDecoder& decoder) const {
    const bool has_stars = find("stars").has_value();
    for (const Field& field : schema::kFields) {
      const bool is_place =
          field.type == Type::place || field.type == Type::latitude || field.type == Type::longitude;
      const bool is_trade = &field == &field_named("category") || &field == &field_named("subcategory");
      const bool is_overruled =
          has_stars && (field.type == Type::mean_rating || field.type == Type::rating_count);
      if (field.scope == scope && !is_place && !is_trade && !is_overruled && &field != &kListingId)
        decode_if_present(field, decoder);
    }
  }

  void decode_place(const Field& place, const Field& lat, const Field& lon, ProviderDecoder& decoder) const {
    const std::optional<Value> location = find(place.name);
    // A field called location is often an address, which coordinates beside it overrule.
    if (location && (location->type() == Value::Type::object || !find(lat.name) || !find(lon.name)))
      return decode(place, *location, decoder);
    decode_if_present(lat, decoder);
    decode_if_present(lon, decoder);
  }

 private:
  // A test is answered even if the field is missing.
  static Value answer_test(const Mapping::Source& source, const std::optional<Value>& value) {
    const auto is_listed = [&](const Value& item) {
      return !item.is_nested() &&
             std::ranges::contains(source.folded_values,
                                   text::fold(item.is_text() ? item.text() : item.json()));
    };
    return Value::untyped(
        "", std::ranges::any_of(items_of(value), is_listed) != source.is_negated ? "yes" : "no");
  }

  const Mapping::Sources& sources_;
  Value object_;
};

struct Trades {
  std::vector<Value> categories;
  std::vector<Value> subcategories;
};

// One listing for each category, or for each subcategory of the one category.
void decode_listings(const Trades& trades, const Fields& fields, bool is_item, ProviderDecoder& decoder) {
  if (trades.categories.empty()) throw Error("required_in_listing", {{"field", "category"}});
  if (trades.categories.size() > 1 && !trades.subcategories.empty())
    throw Error("ambiguous_subcategory", {{"field", "subcategory"}});
  for (const Value& category : trades.categories) {
    for (std::size_t i = 0; i < std::max(1UZ, trades.subcategories.size()); ++i) {
      decode(field_named("category"), category, decoder);
      if (!trades.subcategories.empty()) decode(field_named("subcategory"), trades.subcategories[i], decoder);
      fields.decode_plain_fields(Scope::listing, decoder);
      // A document's own id is the provider's, and an item that stands for several listings names none of
      // them.
      const bool is_one = trades.categories.size() == 1 && trades.subcategories.size() <= 1;
      if (is_item && is_one) fields.decode_if_present(kListingId, decoder);
      if (is_item)
        fields.decode_place(field_named("listing_location"), field_named("listing_lat"),
                            field_named("listing_lon"), decoder);
      decoder.end_listing();
    }
  }
}

void decode_all_listings(const Mapping::Sources& sources, const Fields& document, ProviderDecoder& decoder) {
  const std::vector<Value> shared = items_of(document.find("category"));
  const std::optional<Value> listings = document.find("listings");
  if (!listings && !shared.empty())
    decode_listings({shared, items_of(document.find("subcategory"))}, document, false, decoder);
  for (const Value& item : items_of(listings)) {
    if (item.type() != Value::Type::object) {
      decode_listings(shared.empty() ? Trades{{item}} : Trades{shared, {item}}, document, false, decoder);
      continue;
    }
    const Fields fields(sources, item);
    const std::vector<Value> own = items_of(fields.find("category"));
    decode_listings({own.empty() ? shared : own, items_of(fields.find("subcategory"))}, fields, true,
                    decoder);
  }
}

}  // namespace

ProviderUpdate Mapping::read(std::string_view json, const schema::ValueReader& values) const {
  constexpr std::string_view kAttributePrefix = "attributes.";
  const Fields document(sources_, Value::parse_json(json));
  ProviderDecoder decoder(values);
  document.decode_place(field_named("location"), field_named("lat"), field_named("lon"), decoder);
  document.decode_plain_fields(Scope::provider, decoder);
  decode_all_listings(sources_, document, decoder);
  for (const auto& [name, source] : sources_) {
    const std::optional<Value> value =
        name.starts_with(kAttributePrefix) ? document.find(name) : std::nullopt;
    if (!value) continue;
    const std::string_view key = std::string_view(name).substr(kAttributePrefix.size());
    if (const auto declared = std::ranges::find(declared_, key, &Field::name); declared != declared_.end()) {
      decode(*declared, *value, decoder);
    } else if (source.folded_values.empty()) {
      decoder.take_attribute(key, *value);
    } else {
      throw Error("test_needs_declared_field", {{"field", name}});
    }
  }
  return decoder.finish();
}

bool Mapping::says_inactive(std::string_view json, const schema::ValueReader& values) const {
  try {
    ProviderDecoder decoder(values);
    Fields(sources_, Value::parse_json(json)).decode_if_present(field_named("active"), decoder);
    return decoder.draft().active == false;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace cerca::google
