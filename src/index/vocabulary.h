#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hours/schedule.h"
#include "index/counted.h"
#include "index/slots.h"
#include "text/name_table.h"

// Names as small numbers. Tables only grow, so a name may outlive its last listing until the next rebuild.
namespace cerca::index {

using Id = text::NameId;
inline constexpr Id kNoId = text::kNoName;
using Names = text::NameTable;

// A category with one of its subcategories, or with none.
struct Trade {
  Id category;
  Id subcategory;
  std::int32_t key;  // Trades of a category have neighbouring keys. Only for pruning: keys can collide.
};

// A trade and a unit, as one listing writes them.
struct Spelling {
  std::string category;
  std::string subcategory;
  std::string unit;
  Id category_id;
  Id subcategory_id;  // These two are kNoId if it has none.
  Id unit_id;
  Id trade;
  std::int32_t key;
};

class Trades {
 public:
  static constexpr int kSubcategoryBits = 16;
  static std::int32_t first_key(Id category) {
    return static_cast<std::int32_t>((category & 0x7fff) << kSubcategoryBits);
  }
  static std::int32_t last_key(Id category) { return first_key(category) + (1 << kSubcategoryBits) - 1; }

  Id find_spelling(const Listing& listing) const;
  Id add_spelling(const Listing& listing);

  // The trades with this subcategory, in any category.
  std::span<const Id> with_subcategory(std::string_view subcategory) const;
  std::span<const Id> with_subcategory(Id subcategory) const { return trades_by_subcategory_[subcategory]; }
  Id find(Id category, std::string_view subcategory) const;
  // Of all categories, if it is kNoId.
  std::size_t count_in(Id category) const {
    return category == kNoId ? trades_.size() : trades_in_category_[category];
  }

  const Names& categories() const { return categories_; }
  const Names& subcategories() const { return subcategories_; }
  const Names& units() const { return units_; }
  const std::vector<Trade>& all() const { return trades_; }
  const Spelling& spelling(Id id) const { return spellings_[id]; }

 private:
  Names categories_;
  Names subcategories_;
  Names units_;
  std::vector<Trade> trades_;
  std::vector<std::vector<Id>> trades_by_subcategory_;
  std::vector<std::uint32_t> trades_in_category_;
  std::vector<Spelling> spellings_;
  text::Map<Id> spelling_ids_;
};

struct Timetable {
  hours::Schedule schedule;
  hours::WeekMask possible_hours;
};

struct Timetables {
  text::Map<Id> ids;
  std::vector<Timetable> all;
};

// What the ids in a provider stand for.
struct Vocabulary {
  explicit Vocabulary(std::vector<config::DeclaredField> declared = {});

  // Of any slot from `category` on.
  const Names& names(NameSlot slot) const;

  std::shared_ptr<const FieldTable> fields;
  CopyOnWrite<Trades> trades;
  std::vector<CopyOnWrite<Names>> keywords;  // By stored slot.
  CopyOnWrite<Names> neighborhoods;
  CopyOnWrite<Timetables> timetables;
};

}  // namespace cerca::index
