#include "index/writer.h"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <future>
#include <ranges>
#include <utility>

#include "index/tree_editor.h"
#include "schema/declared.h"
#include "schema/value_of.h"
#include "text/assert.h"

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

// A score can be solved for this time, so where callers are not trusted, it is only good to the quarter hour.
Time last_active_of(const Provider& provider, const Settings& settings) {
  using QuarterHours = std::chrono::duration<std::int64_t, std::ratio<900>>;
  if (!provider.last_active) return kNever;
  return settings.coarse_resolution ? floor<QuarterHours>(*provider.last_active) : *provider.last_active;
}

bool same_prices(const IndexedProvider& a, const IndexedProvider& b) {
  return a.reputation->history.count == b.reputation->history.count &&
         std::ranges::equal(a.listings(), b.listings(), [](const IndexedListing& x, const IndexedListing& y) {
           return x.spelling == y.spelling && x.price == y.price;
         });
}

}  // namespace

// A Beta quantile takes microseconds, and most providers share their history with many others.
class Writer::Reputations {
 public:
  Ref<const Reputation> of(const Stars& stars, const Settings& settings) {
    const stats::History history = stats::summarize(stars, settings.reputation);
    if (known_.size() > sweep_at_) {
      erase_if(known_, [](const auto& entry) { return !entry.second->is_shared(); });
      sweep_at_ += known_.size();
    }
    Ref<const Reputation>& reputation = known_[{history.count, history.mean, history.successes}];
    if (!reputation)
      reputation = new Reputation(history, stats::reputation(history, settings.priors, settings.reputation));
    return reputation;
  }

 private:
  boost::unordered_flat_map<std::array<double, 3>, Ref<const Reputation>> known_;
  std::size_t sweep_at_ = 4096;
};

Writer::Writer(Settings settings, std::shared_ptr<const Phrasebook> phrasebook, std::size_t lanes)
    : reputations_(std::make_unique<Reputations>()) {
  index_.trees.lanes = lanes;
  index_.settings = std::move(settings);
  index_.lineage = next_stamp();
  if (index_.settings.words.config)
    index_.text.phrasebook = phrasebook ? std::move(phrasebook) : TextWriter::phrasebook_for(index_.settings);
  if (index_.settings.fields.empty()) return;
  index_.vocabulary = Vocabulary(index_.settings.fields);
  declared_ = std::make_unique<schema::DeclaredReader>(index_.settings.fields, index_.settings.market);
}

Writer::Writer(Writer&&) noexcept = default;
Writer& Writer::operator=(Writer&&) noexcept = default;
Writer::~Writer() = default;

void Writer::load(const Provider& provider) {
  if (provider.active) loaded_.push_back(make_indexed(provider, text_.take_slot()));
}

void Writer::finish_loading() {
  CERCA_ASSERT(index_.provider_count == 0);
  reputations_ = std::make_unique<Reputations>();  // Few of those histories will be met again.
  const auto providers = std::exchange(loaded_, {});
  std::size_t listings = 0;
  for (const auto& provider : providers) listings += provider->listings().size();
  const auto build = [&](bool mixes_trades) {
    std::vector<Item> items;
    items.reserve(listings);
    for (const auto& provider : providers) {
      for (std::size_t position = 0; position < provider->listings().size(); ++position)
        items.emplace_back(*provider, position, index_.vocabulary);
    }
    return build_tree(std::move(items), {index_.trees.lanes, index_.trees.lanes, mixes_trades}, {},
                      index_.vocabulary);
  };
  auto mixed = std::async(std::launch::async, build, true);
  auto words = std::async(std::launch::async, [&] {
    text_.commit(index_,
                 {std::from_range, providers | std::views::transform(&Ref<const IndexedProvider>::get)});
  });
  for (const auto& provider : providers) add_to_tables(*provider);
  index_.trees.by_trade = build(false);
  index_.trees.mixed = mixed.get();
  words.get();
}

void Writer::upsert(const Provider& provider) {
  const IndexedProvider* before = index_.find(provider.id);
  if (!provider.active) return replace(before, nullptr);
  replace(before, make_indexed(provider, before != nullptr ? before->text_slot() : text_.take_slot()).get());
}

void Writer::remove(std::string_view id) { replace(index_.find(id), nullptr); }

void Writer::add_to_tables(const IndexedProvider& provider) {
  index_.by_id.insert(id_hash(provider.id()), &provider);
  ++index_.provider_count;
}

void Writer::replace(const IndexedProvider* before, const IndexedProvider* after) {
  const Ref<const IndexedProvider> keep_alive = before;
  const bool prices_move = before == nullptr || after == nullptr || !same_prices(*before, *after);
  const TreeEditor by_trade(index_.trees.lanes, false, index_.vocabulary);
  const TreeEditor mixed(index_.trees.lanes, true, index_.vocabulary);
  const auto edit_trees = [&](const IndexedProvider& provider, auto edit) {
    for (std::size_t position = 0; position < provider.listings().size(); ++position) {
      const Item item(provider, static_cast<std::uint16_t>(position), index_.vocabulary);
      (by_trade.*edit)(index_.trees.by_trade, item);
      (mixed.*edit)(index_.trees.mixed, item);
    }
  };
  text_.replace(before, after, index_);
  if (before != nullptr) {
    edit_trees(*before, &TreeEditor::erase);
    index_.by_id.erase(id_hash(before->id()), before);
    --index_.provider_count;
    if (prices_move) stamp_prices(*before);
  }
  if (after != nullptr) {
    edit_trees(*after, &TreeEditor::insert);
    add_to_tables(*after);
    if (prices_move) stamp_prices(*after);
  }
}

void Writer::stamp_prices(const IndexedProvider& provider) {
  for (const IndexedListing& listing : provider.listings())
    index_.price_stamps.edit()[index_.spelling_of(listing).trade] = next_stamp();
}

Ref<const IndexedProvider> Writer::make_indexed(const Provider& source, TextSlot slot) {
  CERCA_ASSERT(!source.listings.empty());
  lists_.listings.clear();
  for (const Listing& listing : source.listings) lists_.listings.push_back(make_listing(source, listing));
  fill_slots(source);
  return IndexedProvider::make(source,
                               {.reputation = reputations_->of(source.stars, index_.settings),
                                .last_active = last_active_of(source, index_.settings),
                                .availability = source.availability,
                                .reach_km = source.service_radius_km.value_or(kInfinity),
                                .timetable = timetable_id(source.hours)},
                               lists_, slot);
}

void Writer::put_in_slots(const IndexedField& field, const auto& value) {
  using T = std::remove_cvref_t<decltype(value)>;
  const auto put_number = [&](double number) { lists_.numbers[stored_position(*field.number)] = number; };
  if constexpr (std::same_as<T, bool>) {
    put_number(value ? 1 : 0);
    put_in_slots(field, std::string_view(value ? "true" : "false"));
  } else if constexpr (std::same_as<T, double>) {
    put_number(value);
  } else if constexpr (std::same_as<T, Time>) {
    put_number(static_cast<double>(value.time_since_epoch().count()));
  } else if constexpr (std::convertible_to<T, std::string_view>) {
    const std::string_view name = text::trim(value);
    if (!field.names || name.empty()) return;
    const Id id = intern(index_.vocabulary.keywords[stored_position(*field.names)], name);
    lists_.sorted_keywords.push_back(keyword_of(*field.names, id));
  } else if constexpr (std::convertible_to<T, std::span<const std::string>>) {
    for (const std::string& name : value) put_in_slots(field, name);
  }
}

void Writer::fill_slots(const Provider& source) {
  const FieldTable& fields = *index_.vocabulary.fields;
  std::vector<double>& numbers = lists_.numbers;
  std::vector<Keyword>& keywords = lists_.sorted_keywords;
  numbers.assign(fields.stored().numbers, NAN);
  keywords.clear();
  lists_.text_fields.clear();
  const auto put = [&](const IndexedField& field, const auto& any_value) {
    std::visit([&](const auto& value) { put_in_slots(field, value); }, any_value);
  };
  for (const IndexedField& field : kBuiltInFields.all) {
    if (field.number >= NumberSlot::first_stored || field.names >= NameSlot::first_stored)
      put(field, value_of(*field.built_in, source, source.listings[0]));
  }
  if (declared_) {
    declared_->for_each_value(source, [&](const schema::Field& field, const auto& value) {
      if (!value) return;
      if (field.type != schema::Type::text) return put(fields.declared()[field.declared_number - 1], *value);
      lists_.text_fields.emplace_back(field.declared_number - 1, std::get<std::string>(*value));
    });
  }
  while (!numbers.empty() && std::isnan(numbers.back())) numbers.pop_back();
  std::ranges::sort(keywords);
  keywords.erase(std::ranges::unique(keywords).begin(), keywords.end());
}

IndexedListing Writer::make_listing(const Provider& source, const Listing& listing) {
  const Settings& settings = index_.settings;
  Vocabulary& vocabulary = index_.vocabulary;
  Place place = listing.place.value_or(source.place);
  // First, so that nothing below can depend on where in its cell the listing is.
  if (settings.coarse_resolution && !listing.public_place) {
    place = center_of(geo::cell_at(place, *settings.coarse_resolution));
  }
  std::string_view neighborhood = settings.neighborhoods ? settings.neighborhoods->name_at(place) : "";
  if (neighborhood.empty()) neighborhood = source.neighborhood;

  Id spelling = vocabulary.trades->find_spelling(listing);
  if (spelling == kNoId) {
    spelling = vocabulary.trades.edit().add_spelling(listing);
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
