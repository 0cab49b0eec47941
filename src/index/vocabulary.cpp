#include "index/vocabulary.h"

namespace cerca::index {
namespace {

std::string joined(const Listing& listing) {
  return std::string(listing.category)
      .append(1, '\0')
      .append(listing.subcategory)
      .append(1, '\0')
      .append(listing.unit);
}

}  // namespace

Vocabulary::Vocabulary(std::vector<config::DeclaredField> declared)
    : fields(std::make_shared<FieldTable>(std::move(declared))), keywords(fields->stored().names) {}

const Names& Vocabulary::names(NameSlot slot) const {
  switch (slot) {
    case NameSlot::category: return trades->categories();
    case NameSlot::subcategory: return trades->subcategories();
    case NameSlot::unit: return trades->units();
    case NameSlot::neighborhood: return *neighborhoods;
    default: return *keywords.at(stored_position(slot));
  }
}

Id Trades::find_spelling(const Listing& listing) const {
  const auto found = spelling_ids_.find(joined(listing));
  return found == spelling_ids_.end() ? kNoId : found->second;
}

Id Trades::add_spelling(const Listing& listing) {
  const std::string& category = listing.category;
  const std::string& subcategory = listing.subcategory;
  const Id category_id = categories_.add(category);
  const Id subcategory_id = subcategories_.add(subcategory);
  trades_in_category_.resize(categories_.size());
  trades_by_subcategory_.resize(subcategories_.size());
  Id trade = find(category_id, subcategory);
  if (trade == kNoId) {
    trade = static_cast<Id>(trades_.size());
    trades_.push_back(
        {category_id, subcategory_id,
         first_key(category_id) + static_cast<std::uint16_t>(trades_in_category_[category_id]++)});
    trades_by_subcategory_[subcategory_id].push_back(trade);
  }
  const auto id = static_cast<Id>(spellings_.size());
  spellings_.push_back({category, subcategory, listing.unit, category_id,
                        subcategory.empty() ? kNoId : subcategory_id,
                        listing.unit.empty() ? kNoId : units_.add(listing.unit), trade, trades_[trade].key});
  spelling_ids_.emplace(joined(listing), id);
  return id;
}

std::span<const Id> Trades::with_subcategory(std::string_view subcategory) const {
  const Id id = subcategories_.find(subcategory);
  return id == kNoId ? std::span<const Id>() : trades_by_subcategory_[id];
}

Id Trades::find(Id category, std::string_view subcategory) const {
  for (const Id trade : with_subcategory(subcategory)) {
    if (trades_[trade].category == category) return trade;
  }
  return kNoId;
}

}  // namespace cerca::index
