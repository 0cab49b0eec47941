#include "schema/declared.h"

#include <algorithm>

#include "json/writer.h"
#include "schema/attributes.h"
#include "schema/check.h"
#include "schema/headers.h"

namespace cerca::schema {
namespace {

using config::DeclaredField;
using json::Value;

constexpr std::size_t kMaxTextBytes = 4096;
constexpr std::size_t kMaxKeywords = 100;

Field field_of(const DeclaredField& declared, std::size_t position) {
  constexpr Type kTypes[] = {Type::boolean, Type::number, Type::time, Type::keywords, Type::text};
  const Type type = kTypes[std::to_underlying(declared.type)];
  return {.name = declared.name,
          .type = type,
          .most_bytes = type == Type::text ? kMaxTextBytes : text::kMaxNameBytes,
          .most_items = kMaxKeywords,
          .notation = type == Type::number ? Notation::money : Notation::measure,
          .is_filterable = type != Type::text,
          .visibility = Visibility::where_listed,
          .declared_number = static_cast<std::uint8_t>(position + 1)};
}

// Whether a file's cell with this text could be a list.
bool could_be_split(std::string_view text) { return text.find_first_of(",;|[{") != std::string_view::npos; }

DeclaredValue read_keywords(const ValueReader& reader, const Field& field, const Value& value) {
  std::vector<std::string> keywords;
  reader.read(field, value, keywords);
  check_count(field, keywords.size());
  for (const std::string& keyword : keywords) text::check_text(field.name, keyword, field.most_bytes);
  if (keywords.size() == 1 && !value.is_nested()) return std::move(keywords[0]);
  return keywords;
}

bool has_own_type(const Field& field, const Value& value) {
  const Value::Type type = value.type();
  bool are_texts = type == Value::Type::array && field.type == Type::keywords;
  if (are_texts) value.for_each_item([&](const Value& item) { are_texts = are_texts && item.is_text(); });
  switch (field.type) {
    case Type::boolean: return type == Value::Type::boolean;
    case Type::number: return type == Value::Type::number;
    case Type::time: return value.is_text() && text::parse_iso_time(value.text());
    default: return value.is_text() || are_texts;
  }
}

// The same for values that differ only as they do after a trip through JavaScript: 2.0 and 2, or keys' order.
std::string canonical_json(const Value& value) {
  if (value.type() == Value::Type::number) return json::to_json(value.number());
  if (!value.is_nested()) return value.json();
  std::vector<std::string> parts;
  if (value.type() == Value::Type::array) {
    value.for_each_item([&](const Value& item) { parts.push_back(canonical_json(item)); });
    return "[" + text::joined(parts) + "]";
  }
  value.for_each_field(
      [&](const Value& each) { parts.push_back(json::to_json(each.name()) + canonical_json(each)); });
  std::ranges::sort(parts);
  return "{" + text::joined(parts) + "}";
}

void check_size(const Field& field, const Value& value) {
  const std::vector<std::string> texts =
      value.is_text() ? std::vector{std::string(value.text())} : value.texts();
  check_count(field, texts.size());
  for (const std::string& each : texts) text::check_text(field.name, each, field.most_bytes);
}

}  // namespace

std::vector<Field> fields_of(std::span<const DeclaredField> declared) {
  std::vector<Field> fields;
  for (const DeclaredField& each : declared) fields.push_back(field_of(each, fields.size()));
  return fields;
}

void check_declared_names(std::span<const DeclaredField> declared) {
  text::Map<std::string_view> taken{{header_key(kHiredBefore), kHiredBefore}};
  for (const Field& field : kFields) taken.emplace(header_key(field.name), field.name);
  for (const DeclaredField& field : declared) {
    if (const auto [other, is_new] = taken.emplace(header_key(field.name), field.name); !is_new)
      throw Error("field_name_taken", {{"field", "fields." + field.name}, {"other", other->second}});
  }
}

DeclaredValue read_declared(const ValueReader& reader, const Field& field, const Value& value) {
  const auto read_as = [&](auto typed) -> DeclaredValue {
    reader.read(field, value, typed);
    return typed;
  };
  switch (field.type) {
    case Type::boolean: return read_as(false);
    case Type::number: return read_as(0.0);
    case Type::time: return read_as(Time());
    case Type::keywords: return read_keywords(reader, field, value);
    default: return read_as(std::string());
  }
}

std::string to_json(const DeclaredValue& value) {
  return std::visit([](const auto& held) { return json::to_json(held); }, value);
}

DeclaredReader::DeclaredReader(std::vector<DeclaredField> declared, const config::Market& market)
    : declared_(std::move(declared)), fields_(fields_of(declared_)), reader_(market) {}

void DeclaredReader::for_each_value(const Provider& provider, const Visitor& visit) const {
  const std::optional<Value> attributes = parse_attributes(provider.attributes);
  if (!attributes) return;
  for (const Field& field : fields_) {
    const std::optional<Value> value = attributes->find(field.name);
    if (!value || reader_.is_blank(field, *value)) continue;
    std::optional<DeclaredValue> read;
    try {
      read = field.type == Type::keywords && value->is_text() &&
                     std::ranges::contains(provider.unsplit_attributes, field.name)
                 ? std::string(text::trim(value->text()))
                 : read_declared(reader_, field, *value);
    } catch (const Error&) {
      read.reset();
    }
    visit(field, read);
  }
}

std::vector<Attribute> DeclaredReader::lists_in_text(const Provider& provider) const {
  std::vector<Attribute> lists;
  if (!std::ranges::contains(fields_, Type::keywords, &Field::type)) return lists;
  for (const Attribute& attribute : attributes_in(provider.attributes)) {
    const auto field = std::ranges::find(fields_, attribute.key, &Field::name);
    if (field == fields_.end() || field->type != Type::keywords || !attribute.json.starts_with('"') ||
        !could_be_split(attribute.json) || std::ranges::contains(provider.unsplit_attributes, attribute.key))
      continue;
    for_each_value(provider, [&](const Field& each, const std::optional<DeclaredValue>& value) {
      if (&each == &*field && value) lists.emplace_back(attribute.key, to_json(*value));
    });
  }
  return lists;
}

void DeclaredChecker::check_value(const Field& field, const Value& value) {
  if (has_own_type(field, value)) {
    if (takes_any_text(field.type)) check_size(field, value);
  } else if (writers_ == Writers::programs) {
    const DeclaredField::Type type = config_.fields[field.declared_number - 1].type;
    constexpr text::Names<DeclaredField::Type, 5> kExamples{"example_of_boolean", "example_of_number",
                                                            "example_of_time", "example_of_keyword",
                                                            "example_of_text"};
    throw Error("wrong_declared_type",
                {{"type", Message(kExamples[type])}, {"value", text::excerpt(value.json(), 40)}});
  } else {
    if (!reader_) reader_.emplace(config_.market);
    if (!reader_->is_blank(field, value)) read_declared(*reader_, field, value);
  }
}

void DeclaredChecker::check(const ProviderUpdate& update, const Provider& before, Provider& changed) {
  if (!has_work(update, changed)) return;
  std::vector<Attribute> old;
  if (const std::optional<Value> stored = parse_attributes(before.attributes))
    stored->for_each_field(
        [&](const Value& value) { old.emplace_back(std::string(value.name()), canonical_json(value)); });
  const std::optional<Value> attributes = parse_attributes(changed.attributes);
  const auto is_given = [&](std::string_view key) {
    return update.attributes || std::ranges::contains(update.attribute_changes, key, &Attribute::key);
  };
  std::vector<std::string> unsplit = before.unsplit_attributes;
  std::erase_if(unsplit, is_given);
  for (const Field& field : fields_of(config_.fields)) {
    const std::optional<Value> value =
        attributes && is_given(field.name) ? attributes->find(field.name) : std::nullopt;
    if (!value) continue;
    const auto held = std::ranges::find(old, field.name, &Attribute::key);
    const bool is_new = held == old.end() || held->json != canonical_json(*value);
    try {
      if (is_new) check_value(field, *value);
    } catch (const Error& error) {
      throw error.about(field.path());
    }
    // A write that only repeats the text does not change how it is read.
    if (field.type == Type::keywords && value->is_text() && could_be_split(value->text()) &&
        (is_new || std::ranges::contains(before.unsplit_attributes, field.name)))
      unsplit.emplace_back(field.name);
  }
  std::ranges::sort(unsplit);
  changed.unsplit_attributes = std::move(unsplit);
}

}  // namespace cerca::schema
