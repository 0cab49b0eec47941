#pragma once

#include <algorithm>

#include "schema/fields.h"

// Where the index keeps the schema's filterable fields. Those that ranking itself reads have members of their
// own. Every other has a numbered slot, among the numbers or among the keywords, and needs no code here.
namespace cerca::index {

enum class Storage : std::uint8_t { none, own_member, number, keyword };

consteval Storage choose_storage(const schema::Field& field) {
  constexpr std::string_view kWithOwnMember[] = {"id",    "neighborhood", "category",     "subcategory",
                                                 "price", "rating",       "rating_count", "availability"};
  if (std::ranges::contains(kWithOwnMember, field.name)) return Storage::own_member;
  if (!field.is_filterable) return Storage::none;
  const bool is_keyword = field.type == schema::Type::keyword || field.type == schema::Type::keywords;
  return is_keyword ? Storage::keyword : Storage::number;
}

struct Placement {
  Storage storage;
  std::uint8_t slot;  // How many fields before this one are stored as it is.
};

inline constexpr auto kPlacements = [] consteval {
  std::array<Placement, schema::kFieldCount> placements{};
  std::array<std::uint8_t, 4> taken{};
  for (const schema::Field& field : schema::kFields) {
    const Storage storage = choose_storage(field);
    placements[index_of(field)] = {storage, taken[std::to_underlying(storage)]++};
  }
  return placements;
}();

constexpr Storage storage_of(const schema::Field& field) { return kPlacements[index_of(field)].storage; }
constexpr std::uint8_t slot_of(const schema::Field& field) { return kPlacements[index_of(field)].slot; }

constexpr std::size_t slot_count(Storage storage) {
  return static_cast<std::size_t>(std::ranges::count(schema::kFields, storage, storage_of));
}

static_assert(std::ranges::none_of(schema::kFields,
                                   [](const schema::Field& field) {
                                     return field.scope == schema::Scope::listing &&
                                            storage_of(field) >= Storage::number;
                                   }),
              "slots are the provider's, so a listing's filterable field needs a member of IndexedListing");

// One value of one keyword field. Sorting these groups them by field.
enum class Keyword : std::uint32_t {};
inline constexpr int kKeywordValueBits = 25;

constexpr Keyword keyword_of(std::size_t slot, std::uint32_t value) {
  return static_cast<Keyword>(slot << kKeywordValueBits | value);
}
constexpr std::size_t slot_of(Keyword keyword) { return std::to_underlying(keyword) >> kKeywordValueBits; }
// Its id among the names of its field.
constexpr std::uint32_t value_of(Keyword keyword) {
  return std::to_underlying(keyword) & ((1U << kKeywordValueBits) - 1);
}

}  // namespace cerca::index
