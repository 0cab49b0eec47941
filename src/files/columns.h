#pragma once

#include <array>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <vector>

#include "cerca/files.h"
#include "schema/fields.h"
#include "schema/headers.h"

namespace cerca::files {

using schema::Field;

// The fields that a column can be.
inline auto column_fields() {
  return schema::kFields |
         std::views::filter([](const Field& field) { return field.comes_from(schema::kFile); });
}

// By its name or one of its aliases. Null if the header is none of these.
const Field* field_for_header(std::string_view header);

using schema::header_key;

// Which column holds each field: as chosen, or else by the usual English and Spanish headers.
class Columns {
 public:
  struct Source {
    std::optional<std::size_t> column;
    std::optional<std::string> constant;
    bool was_chosen = false;

    explicit operator bool() const { return column || constant; }
  };

  // `declared` must outlive it.
  Columns(std::span<const std::string> header, const Choices& choices, std::span<const Field> declared);

  // Those that a column can be, the declared ones too.
  std::span<const Field* const> fields() const { return fields_; }
  // By its name in an error. Null if there is none.
  const Field* find(std::string_view name) const;

  Source& operator[](const Field& field) { return sources_[index_of(field)]; }
  const Source& operator[](const Field& field) const { return sources_[index_of(field)]; }
  // The keys that were chosen, and are not declared.
  const std::vector<std::pair<std::string, Source>>& attributes() const { return attributes_; }
  bool uses(std::size_t column) const;

 private:
  Source& source_of(const std::string& field);
  void recognise(std::span<const std::string> header);

  std::span<const Field> declared_;
  std::vector<const Field*> fields_;
  std::vector<Source> sources_;  // By `index_of` their field.
  std::vector<std::pair<std::string, Source>> attributes_;
};

// How many of the cells are headers that cerca knows or was told of.
std::size_t count_known_headers(std::span<const std::string> cells, const Choices& choices,
                                std::span<const Field> declared = {});

}  // namespace cerca::files
