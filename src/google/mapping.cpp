// A mapping's rules. Reading a document by them is in document.cpp.
#include "google/mapping.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include <ranges>

#include "text/fold.h"
#include "text/similar.h"

namespace cerca::google {
namespace {

bool is_mappable(const schema::Field& field) { return field.comes_from(schema::kFirestore); }

// A test gives yes or no.
bool takes_test(const schema::Field& field) {
  return field.type == schema::Type::boolean || field.notation == schema::Notation::share;
}

std::vector<std::string_view> names_of_fields(bool (*is_wanted)(const schema::Field&)) {
  return {std::from_range,
          schema::kFields | std::views::filter(is_wanted) | std::views::transform(&schema::Field::name)};
}

std::pair<std::string, Mapping::Source> parse_rule(std::string_view rule) {
  const std::size_t equals = rule.find('=');
  if (equals == std::string_view::npos) throw Error("bad_rule", {{"rule", rule}});
  const std::string field(text::trim(rule.substr(0, equals)));
  const std::vector<std::string_view> known = names_of_fields(is_mappable);
  const bool is_attribute = field.starts_with("attributes.") && !field.ends_with('.');
  if (!is_attribute && !std::ranges::contains(known, field)) {
    const std::optional<Message> hint = text::did_you_mean(field, known);
    throw Error("rule_unknown_field",
                {{"rule", rule},
                 {"hint", hint.value_or(Message("mappable_fields", {{"fields", text::joined(known)}}))}});
  }
  const std::string_view rest = rule.substr(equals + 1);
  const std::size_t test = std::min(rest.find("=="), rest.find("!="));
  Mapping::Source source{std::string(text::trim(rest.substr(0, test)))};
  if (source.path.contains('=')) throw Error("rule_bad_test", {{"rule", rule}});
  if (test == std::string_view::npos) return {field, source};
  if (const auto tested = names_of_fields(takes_test); !is_attribute && !std::ranges::contains(tested, field))
    throw Error("rule_takes_no_test", {{"rule", rule}, {"fields", text::joined(tested)}});
  source.is_negated = rest[test] == '!';
  for (const std::string_view value : text::split(rest.substr(test + 2), "|\"'"))
    source.folded_values.push_back(text::fold(value));
  if (source.path.empty() || source.folded_values.empty())
    throw Error("rule_incomplete_test", {{"rule", rule}});
  return {field, source};
}

}  // namespace

Mapping::Mapping(std::span<const std::string> rules) {
  Sources given;
  for (const std::string& rule : rules) {
    if (!given.insert(parse_rule(rule)).second) throw Error("rule_repeated", {{"rule", rule}});
  }
  const auto is_given = [&](const char* field) {
    return given.contains(field) && !given.at(field).path.empty();
  };
  for (const schema::Field& field : schema::kFields | std::views::filter(is_mappable))
    sources_[std::string(field.name)] = {std::string(field.key())};
  // A field that would win over one that was asked for is not read.
  if (is_given("lat") || is_given("lon")) sources_.erase("location");
  if (is_given("rating")) sources_.erase("stars");
  if (std::ranges::any_of(given, [](const auto& rule) {
        return rule.first.starts_with("attributes.") && !rule.second.path.empty();
      }))
    sources_.erase("attributes");
  for (const auto& [field, source] : given) {
    sources_[field] = source;
    if (source.path.empty()) left_out_.push_back(field);
  }
  std::erase_if(sources_, [](const auto& entry) { return entry.second.path.empty(); });
}

Mapping Mapping::with(std::span<const schema::Field> declared) const {
  Mapping extended = *this;
  extended.declared_ = declared;
  for (const schema::Field& field : declared) {
    if (!std::ranges::contains(left_out_, field.path()))
      extended.sources_.try_emplace(field.path(), std::string(field.name));
  }
  return extended;
}

std::string Mapping::text() const {
  std::string text;
  for (const auto& [field, source] : sources_)
    text += fmt::format("{}={} {} {}\n", field, source.path, source.is_negated, source.folded_values);
  for (const std::string& field : left_out_) text += field + "=\n";
  return text;
}

bool Mapping::reads(std::string_view name) const {
  return std::ranges::any_of(sources_, [&](const auto& entry) {
    const std::string_view path = entry.second.path;
    return path == name || path.substr(0, path.find('.')) == name;
  });
}

Error Mapping::with_path(const Error& error) const {
  const auto source = sources_.find(error.field());
  if (source == sources_.end() || source->second.path == error.field()) return error;
  return error.within("in_document_path", {{"path", source->second.path}});
}

}  // namespace cerca::google
