// A mapping's rules. Reading a document by them is in document.cpp.
#include "google/mapping.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "text/fold.h"
#include "text/similar.h"

namespace cerca::google {
namespace {

constexpr std::string_view kFields[] = {"name",
                                        "location",
                                        "lat",
                                        "lon",
                                        "neighborhood",
                                        "stars",
                                        "rating",
                                        "rating_count",
                                        "last_active",
                                        "availability",
                                        "hours",
                                        "service_radius_km",
                                        "active",
                                        "response_minutes",
                                        "completion_rate",
                                        "tags",
                                        "attributes",
                                        "listings",
                                        "category",
                                        "subcategory",
                                        "price",
                                        "public_place"};
// These have the provider's names, inside each item of `listings`.
constexpr std::string_view kListingFields[] = {"listing_location", "listing_lat", "listing_lon"};
constexpr std::string_view kTestedFields[] = {"active", "availability", "public_place"};

[[noreturn]] void refuse(std::string_view rule, const std::string& problem) {
  throw Error(Error::Kind::invalid, fmt::format("the rule {} {}", text::quote(rule), problem));
}

std::pair<std::string, Mapping::Source> parse_rule(std::string_view rule) {
  const std::size_t equals = rule.find('=');
  if (equals == std::string_view::npos)
    refuse(rule, "must be FIELD=PATH, like name=perfil.nombre or active=estado==activo");
  const std::string field(text::trim(rule.substr(0, equals)));
  std::vector<std::string_view> known(std::from_range, kFields);
  known.append_range(kListingFields);
  const bool is_attribute = field.starts_with("attributes.") && !field.ends_with('.');
  if (!is_attribute && !std::ranges::contains(known, field)) {
    const std::string hint = text::did_you_mean(field, known);
    refuse(rule, "must start with a field of cerca's" +
                     (hint.empty() ? fmt::format(": {} or attributes.NAME", fmt::join(known, ", ")) : hint));
  }
  const std::string_view rest = rule.substr(equals + 1);
  const std::size_t test = std::min(rest.find("=="), rest.find("!="));
  Mapping::Source source{std::string(text::trim(rest.substr(0, test)))};
  if (source.path.contains('=')) refuse(rule, "must test with == or !=, like active=estado==activo");
  if (test == std::string_view::npos) return {field, source};
  if (!std::ranges::contains(kTestedFields, field))
    refuse(rule, fmt::format("has a test, which only these take: {}", fmt::join(kTestedFields, ", ")));
  source.is_negated = rest[test] == '!';
  for (const std::string_view value : text::split(rest.substr(test + 2), "|\"'"))
    source.folded_values.push_back(text::fold(value));
  if (source.path.empty() || source.folded_values.empty())
    refuse(rule, "needs a path and a value, like active=estado==activo");
  return {field, source};
}

}  // namespace

Mapping::Mapping(std::span<const std::string> rules) {
  Sources given;
  for (const std::string& rule : rules) {
    if (!given.insert(parse_rule(rule)).second) refuse(rule, "is the second for its field");
  }
  const auto is_given = [&](const char* field) {
    return given.contains(field) && !given.at(field).path.empty();
  };
  for (const std::string_view field : kFields) sources_[std::string(field)] = {std::string(field)};
  for (const std::string_view field : kListingFields)
    sources_[std::string(field)] = {std::string(field.substr(field.find('_') + 1))};
  // A field that would win over one that was asked for is not read.
  if (is_given("lat") || is_given("lon")) sources_.erase("location");
  if (is_given("rating")) sources_.erase("stars");
  if (std::ranges::any_of(given, [](const auto& rule) { return rule.first.starts_with("attributes."); }))
    sources_.erase("attributes");
  for (const auto& [field, source] : given) sources_[field] = source;
  std::erase_if(sources_, [](const auto& entry) { return entry.second.path.empty(); });
}

std::string Mapping::text() const {
  std::string text;
  for (const auto& [field, source] : sources_)
    text += fmt::format("{}={} {} {}\n", field, source.path, source.is_negated, source.folded_values);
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
  return {error.kind(), fmt::format("{} (the document's {})", error.what(), source->second.path),
          error.field()};
}

}  // namespace cerca::google
