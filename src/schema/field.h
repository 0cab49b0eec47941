#pragma once

#include <cstdint>
#include <string_view>
#include <variant>

#include "cerca/provider.h"
#include "cerca/search.h"
#include "text/check.h"

// What the schema can say of a field. The fields themselves are in fields.h.
namespace cerca::schema {

enum class Type : std::uint8_t {
  text,
  keyword,   // A name that matches whatever its case and accents.
  keywords,  // A list of those.
  boolean,
  number,
  time,
  hours,  // OpenStreetMap's opening_hours.
  json_object,
  place,
  stars,
  listings,

  // These two say which write is meant, rather than what it changes.
  id,
  version,

  // These are other ways to write a place, the stars or a price, and are not stored themselves.
  latitude,
  longitude,
  star_count,
  mean_rating,
  rating_count,
  currency,
};

// Any text is a value of these, even "NA".
constexpr bool takes_any_text(Type type) {
  return type == Type::text || type == Type::keyword || type == Type::keywords || type == Type::id;
}

// A blank returns a field of these types to its default. Of the others, it says nothing or is an error.
constexpr bool can_be_cleared(Type type) {
  using enum Type;
  return type == text || type == keyword || type == keywords || type == boolean || type == number ||
         type == time || type == hours || type == json_object;
}

// How a number is read when it comes as text.
enum class Notation : std::uint8_t {
  measure,  // A point or a comma is the decimal mark, and "96%" is 0.96.
  share,    // The same, or yes and no for 1 and 0.
  amount,   // "45.000" may be forty-five thousand.
  count,    // An amount that is usually whole.
  money,    // An amount that may name the market's currency.
};

enum class Scope : std::uint8_t { provider, listing };

// The ways in that know a field by its name. They combine as bits.
enum Source : std::uint8_t { kApi = 1, kFile = 2, kFirestore = 4 };

// Whether a search key may see a field, or learn of it by a filter or a count.
enum class Visibility : std::uint8_t { never, always, where_listed };

// Where a field's value is in a Provider or a Listing, and where an update has its change.
template <class Record, class Value, class Update, class Changed = Value>
struct Member {
  Value Record::* value;
  Change<Changed> Update::* change;
};

template <class... Values>
using MemberOfType =
    std::variant<std::monostate,
                 Member<Provider, std::vector<Listing>, ProviderUpdate, std::vector<ListingUpdate>>,
                 Member<Provider, Values, ProviderUpdate>..., Member<Listing, Values, ListingUpdate>...>;

using AnyMember = MemberOfType<std::string, std::vector<std::string>, bool, double, std::optional<double>,
                               std::optional<Time>, Place, std::optional<Place>, Stars>;

struct Field {
  std::string_view name;
  Type type;
  Scope scope = Scope::provider;
  AnyMember member;
  // Its number in a stored record, from 1 to 63 within its scope; 0 if it is not stored itself. A tag that
  // has been released is never changed or used again.
  std::uint8_t tag = 0;

  double least = 0;
  double most = 0;
  std::size_t most_bytes = text::kMaxNameBytes;
  std::size_t most_items = 0;
  bool is_required = false;
  bool zero_is_none = false;
  std::string_view zero_error;  // The code of the error that 0 gets, if it is refused.

  Notation notation = Notation::measure;
  std::string_view units;           // What may follow the number in a cell, with spaces between.
  std::uint8_t stars = 0;           // Of a star_count: how many stars its ratings have.
  bool blank_says_nothing = false;  // Otherwise a blank cell clears it.

  bool is_filterable = false;
  Visibility visibility = Visibility::never;
  std::uint8_t sources = kApi | kFile | kFirestore;
  std::string_view aliases;  // Other headers for it in a file, the surest first, with spaces between.

  // For a field that the configuration declares, and so is in no row of the table: its place there, from 1.
  std::uint8_t declared_number = 0;

  constexpr bool is_declared() const { return declared_number != 0; }
  // As errors name it.
  std::string path() const { return std::string(is_declared() ? "attributes." : "").append(name); }
  constexpr bool comes_from(Source source) const { return (sources & source) != 0; }
  // Inside a listing's own JSON object, listing_lat is lat.
  constexpr std::string_view key() const { return name.starts_with("listing_") ? name.substr(8) : name; }
};

}  // namespace cerca::schema
