#include "analysis/synonyms.h"

#include <ranges>
#include <set>

#include "config/patches.h"
#include "text/check.h"
#include "text/fold.h"

namespace cerca::analysis {
namespace {

// Later than this, the user has more likely turned to another need.
constexpr std::chrono::minutes kLongestPause(10);
constexpr std::size_t kFewestUsers = 3;

// Those with the commonest value of `part`, if they are at least two in three.
template <class Item>
std::vector<Item> clear_majority(const std::vector<Item>& items, std::string Item::* part) {
  std::map<std::string, std::vector<Item>> groups;
  for (const Item& item : items) groups[text::fold(item.*part)].push_back(item);
  for (auto& [value, group] : groups) {
    if (3 * group.size() >= 2 * items.size()) return std::move(group);
  }
  return {};
}

}  // namespace

void SynonymFinder::add(const LabeledSearch& served) {
  const Impression& impression = served.impression;
  const std::string& user = served.request.user_id;
  if (user.empty() || !served.is_trusted) return;
  if (impression.notice == Notice::Code::words_not_understood) {
    last_misses_[user] = {text::fold_words(served.request.text), std::string(text::trim(served.request.text)),
                          impression.time};
    return;
  }
  const auto miss = served.best_label() == kShown ? last_misses_.end() : last_misses_.find(user);
  if (miss == last_misses_.end() || impression.time < miss->second.at) return;
  if (const auto trade =
          impression.time - miss->second.at <= kLongestPause ? trade_chosen(served) : std::nullopt)
    by_folded_words_.try_emplace(miss->second.folded_words, miss->second.words)
        .first->second.chosen_by_user[user] = *trade;
  last_misses_.erase(miss);
}

// The one sought, if the provider offers it, and otherwise the provider's first.
std::optional<SynonymFinder::Trade> SynonymFinder::trade_chosen(const LabeledSearch& served) const {
  const Impression& impression = served.impression;
  const auto chosen =
      static_cast<std::size_t>(std::ranges::max_element(served.labels) - served.labels.begin());
  const std::optional<Provider> provider = engine_.provider(impression.shown[chosen].provider_id);
  if (!provider) return std::nullopt;
  const auto likeness = [&](const Listing& listing) {
    return std::pair(text::fold(listing.category) == text::fold(impression.category),
                     text::fold(listing.subcategory) == text::fold(impression.subcategory));
  };
  const Listing& listing = *std::ranges::max_element(provider->listings, {}, likeness);
  return Trade{listing.category, listing.subcategory};
}

std::vector<ProposedSynonym> SynonymFinder::proposals(const config::Config& config) const {
  std::set<std::string> known{""};
  for (const config::CatalogEntry& entry : config.catalog)
    known.insert_range(entry.synonyms | std::views::transform(text::fold_words));
  std::vector<ProposedSynonym> proposed;
  for (const auto& [folded, words] : by_folded_words_) {
    const std::vector<Trade> of_category = clear_majority(
        std::vector(std::from_range, words.chosen_by_user | std::views::values), &Trade::category);
    if (of_category.size() < kFewestUsers || known.contains(folded)) continue;
    const std::vector<Trade> of_subcategory = clear_majority(of_category, &Trade::subcategory);
    const bool is_specific = of_subcategory.size() >= kFewestUsers;
    proposed.push_back({words.as_typed, of_category[0].category,
                        is_specific ? of_subcategory[0].subcategory : "",
                        (is_specific ? of_subcategory : of_category).size()});
  }
  std::ranges::stable_sort(proposed, std::greater(), &ProposedSynonym::users);
  return proposed;
}

}  // namespace cerca::analysis

cerca::ConfigVersion cerca::add_synonym(Engine& engine, const std::string& words, const std::string& category,
                                        const std::string& subcategory) {
  text::check_text("words", words, text::kMaxNameBytes);
  text::check_id("category", category);
  text::check_text("subcategory", subcategory, text::kMaxNameBytes);
  if (text::fold_words(words).empty()) throw Error("must_not_be_empty", {{"field", "words"}});
  const auto notice = engine.search({.category = category, .subcategory = subcategory, .log = false}).notice;
  if (notice &&
      (notice->code == Notice::Code::unknown_category || notice->code == Notice::Code::unknown_subcategory))
    throw Error("synonym_for_unknown_trade", {{"field", "category"}, {"detail", notice->message}});
  const ConfigVersion current = engine.config();
  return engine.configure(
      {config::patch_adding_synonym(current.json, words, category, subcategory), false, current.version});
}
