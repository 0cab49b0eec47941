#include "files/columns.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cerca/error.h"
#include "text/fold.h"
#include "text/hash.h"
#include "text/similar.h"

namespace cerca::files {
namespace {

constexpr std::string_view kAttributePrefix = "attributes.";

struct Alias {
  const Field* field;
  std::size_t rank;  // Lower is surer.
};

// "Precio (COP)" is the price, but "Precio (miles)" is not.
bool changes_unit(const Field& field, std::string_view brackets) {
  if (!field.units.empty()) return !brackets.contains(field.units.substr(0, field.units.find(' ')));
  if (field.type == schema::Type::mean_rating) return brackets.contains("10");
  return brackets.contains("mil") || brackets.contains("thousand") || brackets == "(k)";
}

std::optional<Alias> alias_of(std::string_view header) {
  static const text::Map<Alias> aliases = [] {
    text::Map<Alias> all;
    for (const Field& field : column_fields()) {
      all.emplace(header_key(field.name), Alias{&field, 0});
      for (std::size_t rank = 1; const auto alias : text::split(field.aliases, " "))
        all.emplace(header_key(alias), Alias{&field, rank++});
    }
    return all;
  }();
  if (const auto found = aliases.find(header_key(header)); found != aliases.end()) return found->second;
  const std::size_t bracket = std::min(header.find_first_of("(["), header.size());
  const auto found = aliases.find(header_key(header.substr(0, bracket)));
  if (found == aliases.end() || changes_unit(*found->second.field, text::fold(header.substr(bracket))))
    return std::nullopt;
  return Alias{found->second.field, found->second.rank + 100};
}

// Null if there is none.
const Field* declared_for(std::string_view header, std::span<const Field> declared) {
  if (declared.empty()) return nullptr;
  if (header.starts_with(kAttributePrefix)) header.remove_prefix(kAttributePrefix.size());
  const auto field = std::ranges::find(declared, header_key(header),
                                       [](const Field& each) { return header_key(each.name); });
  return field == declared.end() ? nullptr : &*field;
}

std::size_t find_column(std::span<const std::string> header, const std::string& name) {
  auto found = std::ranges::find(header, name);
  if (found == header.end()) found = std::ranges::find(header, header_key(name), header_key);
  if (found != header.end()) return static_cast<std::size_t>(found - header.begin());
  throw Error("unknown_column", {{"column", name}, {"columns", text::joined(header)}});
}

}  // namespace

Assignment parse_assignment(std::string_view given, const std::string& option) {
  const std::size_t equals = given.find('=');
  if (equals == std::string_view::npos) throw Error("bad_assignment", {{"field", option}, {"value", given}});
  return {std::string(given.substr(0, equals)), std::string(given.substr(equals + 1))};
}

const Field* field_for_header(std::string_view header) {
  const std::optional<Alias> alias = alias_of(header);
  return alias ? alias->field : nullptr;
}

void check_choices(const Choices& choices, std::span<const std::string> declared_fields) {
  for (const auto* assignments : {&choices.columns, &choices.constants}) {
    for (const auto& [field, text] : *assignments) {
      if (field.starts_with(kAttributePrefix) || field_for_header(field) != nullptr ||
          std::ranges::contains(declared_fields, header_key(field), header_key))
        continue;
      std::vector<std::string_view> names(std::from_range, declared_fields);
      for (const Field& known : column_fields()) names.push_back(known.name);
      throw Error(
          "unknown_import_field",
          {{"name", field}, {"fields", text::joined(names)}, {"hint", text::did_you_mean(field, names)}});
    }
  }
}

Columns::Columns(std::span<const std::string> header, const Choices& choices, std::span<const Field> declared)
    : declared_(declared), sources_(schema::kFieldCount + declared.size()) {
  std::vector<std::string> names;
  for (const Field& field : column_fields()) fields_.push_back(&field);
  for (const Field& field : declared) names.emplace_back(fields_.emplace_back(&field)->name);
  check_choices(choices, names);
  for (const auto& [field, column] : choices.columns) {
    source_of(field) = {.column = column.empty() ? std::nullopt : std::optional(find_column(header, column)),
                        .was_chosen = true};
  }
  for (const auto& [field, value] : choices.constants)
    source_of(field) = {.constant = value, .was_chosen = true};
  recognise(header);
}

const Field* Columns::find(std::string_view name) const {
  return name.starts_with(kAttributePrefix) ? declared_for(name, declared_) : schema::find_field(name);
}

Columns::Source& Columns::source_of(const std::string& field) {
  if (const Field* declared = declared_for(field, declared_)) return (*this)[*declared];
  if (!field.starts_with(kAttributePrefix)) return (*this)[*field_for_header(field)];
  return attributes_.emplace_back(field.substr(kAttributePrefix.size()), Source()).second;
}

void Columns::recognise(std::span<const std::string> header) {
  std::vector<std::pair<Alias, std::size_t>> found;
  for (std::size_t column = 0; column < header.size(); ++column) {
    // A column such as "Estado" may be both, so declaring a field never changes what else a file says.
    if (const Field* declared = declared_for(header[column], declared_);
        declared != nullptr && !(*this)[*declared].was_chosen)
      found.emplace_back(Alias{declared, 0}, column);
    const auto alias = alias_of(header[column]);
    if (!alias || (*this)[*alias->field].was_chosen) continue;
    // A column chosen for one field is not guessed to be another, unless it is plainly a name or a place too.
    constexpr std::string_view kMayShare[] = {"id", "name", "lat", "lon", "location", "neighborhood"};
    if (!uses(column) || std::ranges::contains(kMayShare, alias->field->name))
      found.emplace_back(*alias, column);
  }
  std::ranges::stable_sort(found, {},
                           [](const auto& match) { return std::pair(match.first.field, match.first.rank); });
  for (std::size_t i = 0; i < found.size(); ++i) {
    const auto [alias, column] = found[i];
    Source& source = (*this)[*alias.field];
    if (!source) {
      source.column = column;
    } else if (found[i - 1].second == source.column && found[i - 1].first.rank == alias.rank) {
      throw Error("ambiguous_columns",
                  {{"first", *source.column + 1}, {"second", column + 1}, {"name", alias.field->name}});
    }
  }
}

bool Columns::uses(std::size_t column) const {
  return std::ranges::contains(sources_, column, &Source::column) ||
         std::ranges::any_of(attributes_,
                             [&](const auto& attribute) { return attribute.second.column == column; });
}

std::size_t count_known_headers(std::span<const std::string> cells, const Choices& choices,
                                std::span<const Field> declared) {
  return static_cast<std::size_t>(std::ranges::count_if(cells, [&](const std::string& cell) {
    if (cell.size() > 200 || text::trim(cell).empty()) return false;
    return alias_of(cell) || declared_for(cell, declared) != nullptr ||
           std::ranges::contains(choices.columns, header_key(cell),
                                 [](const Assignment& a) { return header_key(a.text); });
  }));
}

}  // namespace cerca::files
