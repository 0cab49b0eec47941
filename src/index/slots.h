#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include "config/config.h"
#include "schema/fields.h"

// Where the index keeps what filters, sorts and counts read. Each number or name of a listing has a slot.
// Those that ranking itself reads are members of their own. The others, from the schema's table and then from
// the configuration, are stored in lists, and need no code here.
namespace cerca::index {

// A time is in milliseconds, and a boolean is 0 or 1.
enum class NumberSlot : std::uint8_t { price, availability, rating, rating_count, first_stored };
// Each holds any number of ids. But for the first two, those are of names in the index's vocabulary.
enum class NameSlot : std::uint8_t {
  trade,
  timetable,
  category,
  subcategory,
  unit,
  neighborhood,
  first_stored
};

template <class Slot>
constexpr Slot stored_slot(std::size_t position) {
  return static_cast<Slot>(std::to_underlying(Slot::first_stored) + position);
}
template <class Slot>
constexpr std::size_t stored_position(Slot slot) {
  return std::to_underlying(slot) - std::to_underlying(Slot::first_stored);
}

// A field as filters, sorts and counts know it. A boolean has both slots, and the names "true" and "false".
struct IndexedField {
  std::string_view name;
  schema::Type type{};  // One of id, boolean, number, time, keyword and text.
  std::optional<NumberSlot> number;
  std::optional<NameSlot> names;
  const schema::Field* built_in = nullptr;
};

// Gives each field in turn the next free slots.
struct SlotCounts {
  std::size_t numbers = 0;
  std::size_t names = 0;

  constexpr IndexedField place(std::string_view name, schema::Type type) {
    using enum schema::Type;
    IndexedField field{name, type == keywords ? keyword : type};
    if (type == boolean || type == number || type == time) field.number = stored_slot<NumberSlot>(numbers++);
    if (type == boolean || field.type == keyword) field.names = stored_slot<NameSlot>(names++);
    return field;
  }
};

struct BuiltInFields {
  std::array<IndexedField, std::ranges::count(schema::kFields, true, &schema::Field::is_filterable)> all;
  SlotCounts stored;
};

inline constexpr BuiltInFields kBuiltInFields = [] {
  using enum schema::Type;
  constexpr IndexedField kWithOwnMember[] = {{"id", id},
                                             {"price", number, NumberSlot::price},
                                             {"rating", number, NumberSlot::rating},
                                             {"rating_count", number, NumberSlot::rating_count},
                                             {"category", keyword, {}, NameSlot::category},
                                             {"subcategory", keyword, {}, NameSlot::subcategory},
                                             {"unit", keyword, {}, NameSlot::unit},
                                             {"neighborhood", keyword, {}, NameSlot::neighborhood}};
  BuiltInFields fields;
  for (std::size_t count = 0; const schema::Field& field : schema::kFields) {
    if (!field.is_filterable) continue;
    const auto* own = std::ranges::find(kWithOwnMember, field.name, &IndexedField::name);
    const bool is_stored = own == std::end(kWithOwnMember);
    // Stored lists are the provider's, so a listing's filterable field needs a member of its own.
    if (is_stored && field.scope == schema::Scope::listing) std::unreachable();
    fields.all[count] = is_stored ? fields.stored.place(field.name, field.type) : *own;
    fields.all[count++].built_in = &field;
  }
  return fields;
}();

// For code that means one field. A wrong name does not compile.
consteval IndexedField built_in_field(std::string_view name) {
  return kBuiltInFields.all.at(static_cast<std::size_t>(
      std::ranges::find(kBuiltInFields.all, name, &IndexedField::name) - kBuiltInFields.all.begin()));
}

// All the fields of one index.
class FieldTable {
 public:
  explicit FieldTable(std::vector<config::DeclaredField> declared = {});
  FieldTable(const FieldTable&) = delete;

  std::span<const IndexedField> all() const { return all_; }
  // In the configuration's order.
  std::span<const IndexedField> declared() const { return all().subspan(kBuiltInFields.all.size()); }
  const SlotCounts& stored() const { return stored_; }

 private:
  const std::vector<config::DeclaredField> declared_;
  std::vector<IndexedField> all_;
  SlotCounts stored_ = kBuiltInFields.stored;
};

// One value of one stored name slot. Sorting these groups them by slot.
enum class Keyword : std::uint32_t {};
inline constexpr int kKeywordValueBits = 25;

constexpr Keyword keyword_of(NameSlot slot, std::uint32_t value) {
  return static_cast<Keyword>(stored_position(slot) << kKeywordValueBits | value);
}
constexpr NameSlot slot_of(Keyword keyword) {
  return stored_slot<NameSlot>(std::to_underlying(keyword) >> kKeywordValueBits);
}
// Its id among the names of its slot.
constexpr std::uint32_t value_of(Keyword keyword) {
  return std::to_underlying(keyword) & ((1U << kKeywordValueBits) - 1);
}

}  // namespace cerca::index
