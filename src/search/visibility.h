#pragma once

#include <algorithm>

#include "config/config.h"
#include "schema/fields.h"
#include "text/fold.h"

namespace cerca::search {

// Whether a caller who is not trusted may see a field's tag or key, or learn of it by a filter or a count.
inline bool is_public(const schema::Field& field, std::string_view name, const config::Privacy& privacy) {
  if (field.visibility != schema::Visibility::where_listed)
    return field.visibility == schema::Visibility::always;
  return field.type == schema::Type::keywords
             ? std::ranges::binary_search(privacy.sorted_folded_public_tags, text::fold(name))
             : std::ranges::contains(privacy.public_attributes, name);
}

}  // namespace cerca::search
