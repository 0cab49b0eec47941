#include "index/writer.h"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <future>
#include <utility>

#include "index/tree_editor.h"

namespace cerca::index {
namespace {

// Unique across indexes, so that a price worked out on one is never taken for another's.
std::uint64_t next_stamp() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

Id intern(CopyOnWrite<Names>& names, std::string_view name) {
  const Id id = names->find_spelling(name);
  return id != kNoId ? id : names.edit().add(name);
}

float or_nan(std::optional<double> value) { return static_cast<float>(value.value_or(NAN)); }

bool same_prices(const Card& a, const Card& b) {
  return a.standing->history.count == b.standing->history.count &&
         std::ranges::equal(a.entries(), b.entries(), [](const Entry& x, const Entry& y) {
           return x.spelling == y.spelling && x.price == y.price;
         });
}

}  // namespace

// A Beta quantile takes microseconds, and most providers share their history with many others.
class Writer::Standings {
 public:
  Ref<const Standing> of(const Stars& stars, const Settings& settings) {
    const stats::History history = stats::summarize(stars, settings.reputation);
    if (known_.size() > sweep_at_) {
      erase_if(known_, [](const auto& entry) { return !entry.second->is_shared(); });
      sweep_at_ += known_.size();
    }
    Ref<const Standing>& standing = known_[{history.count, history.mean, history.successes}];
    if (!standing)
      standing = new Standing(history, stats::reputation(history, settings.priors, settings.reputation));
    return standing;
  }

 private:
  boost::unordered_flat_map<std::array<double, 3>, Ref<const Standing>> known_;
  std::size_t sweep_at_ = 4096;
};

Writer::Writer(Settings settings, std::size_t lanes) : standings_(std::make_unique<Standings>()) {
  index_.trees.lanes = lanes;
  index_.settings = std::move(settings);
  index_.lineage = next_stamp();
}

Writer::Writer(Writer&&) noexcept = default;
Writer& Writer::operator=(Writer&&) noexcept = default;
Writer::~Writer() = default;

void Writer::load(const Provider& provider) {
  if (provider.active) loaded_.push_back(make_card(provider));
}

void Writer::finish_loading() {
  standings_ = std::make_unique<Standings>();  // Few of those histories will be met again.
  const auto cards = std::exchange(loaded_, {});
  std::size_t listings = 0;
  for (const auto& card : cards) listings += card->entries().size();
  const auto build = [&](bool mixes_trades) {
    std::vector<Item> items;
    items.reserve(listings);
    for (const auto& card : cards) {
      for (std::size_t entry = 0; entry < card->entries().size(); ++entry)
        items.emplace_back(*card, entry, index_.vocabulary);
    }
    return build_tree(std::move(items), {index_.trees.lanes, index_.trees.lanes, mixes_trades}, {},
                      index_.vocabulary);
  };
  auto mixed = std::async(std::launch::async, build, true);
  for (const auto& card : cards) enlist(*card);
  index_.trees.by_trade = build(false);
  index_.trees.mixed = mixed.get();
}

void Writer::upsert(const Provider& provider) {
  const Ref<const Card> card = provider.active ? make_card(provider) : nullptr;
  replace(index_.find(provider.id), card.get());
}

void Writer::remove(std::string_view id) { replace(index_.find(id), nullptr); }

void Writer::enlist(const Card& card) {
  index_.by_id.insert(id_hash(card.id()), &card);
  if (!card.name().empty()) index_.by_name.insert(name_hash(card.name()), &card);
  ++index_.provider_count;
}

void Writer::replace(const Card* old_card, const Card* new_card) {
  const Ref<const Card> keep_alive = old_card;
  const bool prices_move = old_card == nullptr || new_card == nullptr || !same_prices(*old_card, *new_card);
  const TreeEditor by_trade(index_.trees.lanes, false, index_.vocabulary);
  const TreeEditor mixed(index_.trees.lanes, true, index_.vocabulary);
  const auto edit_trees = [&](const Card& card, auto edit) {
    for (std::uint16_t entry = 0; entry < static_cast<std::uint16_t>(card.entries().size()); ++entry) {
      const Item item(card, entry, index_.vocabulary);
      (by_trade.*edit)(index_.trees.by_trade, item);
      (mixed.*edit)(index_.trees.mixed, item);
    }
  };
  if (old_card != nullptr) {
    edit_trees(*old_card, &TreeEditor::erase);
    index_.by_id.erase(id_hash(old_card->id()), old_card);
    if (!old_card->name().empty()) index_.by_name.erase(name_hash(old_card->name()), old_card);
    --index_.provider_count;
    if (prices_move) stamp_prices(*old_card);
  }
  if (new_card != nullptr) {
    edit_trees(*new_card, &TreeEditor::insert);
    enlist(*new_card);
    if (prices_move) stamp_prices(*new_card);
  }
}

void Writer::stamp_prices(const Card& card) {
  for (const Entry& entry : card.entries())
    index_.price_stamps.edit()[index_.spelling_of(entry).trade] = next_stamp();
}

Ref<const Card> Writer::make_card(const Provider& provider) {
  entries_.clear();
  for (const Listing& listing : provider.listings) entries_.push_back(make_entry(provider, listing));
  std::vector<Id> tags;
  tags.reserve(provider.tags.size());
  for (const std::string& tag : provider.tags) tags.push_back(intern(index_.vocabulary.tags, tag));
  std::ranges::sort(tags);
  tags.erase(std::ranges::unique(tags).begin(), tags.end());
  return Card::make(provider,
                    {.standing = standings_->of(provider.stars, index_.settings),
                     .last_active = provider.last_active.value_or(kNever),
                     .availability = provider.availability,
                     .reach_km = provider.service_radius_km.value_or(kInfinity),
                     .response_minutes = or_nan(provider.response_minutes),
                     .completion_rate = or_nan(provider.completion_rate),
                     .timetable = timetable_id(provider.hours)},
                    entries_, tags);
}

Entry Writer::make_entry(const Provider& provider, const Listing& listing) {
  const Settings& settings = index_.settings;
  Vocabulary& vocabulary = index_.vocabulary;
  Place place = listing.place.value_or(provider.place);
  // First, so that nothing below can depend on where in its cell the listing is.
  if (settings.coarse_resolution && !listing.public_place) {
    place = geo::center_of(geo::cell_at(place, *settings.coarse_resolution));
  }
  std::string_view neighborhood = settings.neighborhoods ? settings.neighborhoods->name_at(place) : "";
  if (neighborhood.empty()) neighborhood = provider.neighborhood;

  Id spelling = vocabulary.trades->find_spelling(listing.category, listing.subcategory);
  if (spelling == kNoId) {
    spelling = vocabulary.trades.edit().add_spelling(listing.category, listing.subcategory);
    index_.price_stamps.edit().resize(vocabulary.trades->all().size(), next_stamp());
  }
  return {.point = geo::to_point(place),
          .price = listing.price.value_or(kInfinity),
          .cell = geo::cell_at(place, settings.cell_resolution),
          .spelling = spelling,
          .neighborhood = neighborhood.empty() ? kNoId : intern(vocabulary.neighborhoods, neighborhood)};
}

Id Writer::timetable_id(const std::string& hours) {
  if (hours.empty()) return kNoId;
  CopyOnWrite<Timetables>& timetables = index_.vocabulary.timetables;
  if (const auto found = timetables->ids.find(hours); found != timetables->ids.end()) return found->second;
  const auto id = static_cast<Id>(timetables->all.size());
  const hours::Schedule schedule = hours::parse_schedule(hours);
  timetables.edit().all.push_back({schedule, hours::possible_hours(schedule)});
  timetables.edit().ids.emplace(hours, id);
  return id;
}

}  // namespace cerca::index
