#include "index/vocabulary.h"

#include "text/fold.h"

namespace cerca::index {
namespace {

Id look_up(const text::Map<Id>& ids, std::string_view name) {
  const auto found = ids.find(name);
  return found == ids.end() ? kNoId : found->second;
}

std::string joined(std::string_view category, std::string_view subcategory) {
  return std::string(category).append(1, '\0').append(subcategory);
}

}  // namespace

Id Names::find_spelling(std::string_view name) const { return look_up(ids_, name); }

Id Names::find(std::string_view name) const {
  const Id id = find_spelling(name);
  return id != kNoId ? id : find_spelling(text::fold(name));
}

Id Names::add(std::string_view name) {
  const auto [entry, is_new] = ids_.emplace(text::fold(name), static_cast<Id>(names_.size()));
  const Id id = entry->second;
  if (is_new) {
    names_.emplace_back(name);
    folded_.push_back(entry->first);
  }
  if (name > names_[id]) names_[id] = name;
  ids_.emplace(name, id);
  return id;
}

Id Trades::find_spelling(std::string_view category, std::string_view subcategory) const {
  return look_up(spelling_ids_, joined(category, subcategory));
}

Id Trades::add_spelling(std::string_view category, std::string_view subcategory) {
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
  spellings_.push_back(
      {std::string(category), std::string(subcategory), category_id, trade, trades_[trade].key});
  spelling_ids_.emplace(joined(category, subcategory), id);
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
