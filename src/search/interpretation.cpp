#include "search/interpretation.h"

#include <algorithm>
#include <ranges>

#include "search/fields.h"
#include "words/intents.h"

namespace cerca::search {

using words::Lexicon;
using Kind = Intent::Kind;

std::uint64_t hidden_fields(const View& view, const SearchRequest& request) {
  const Fields fields(view.index, *view.config, request.public_only);
  std::uint64_t hidden = 0;
  for (const auto& [position, field] : std::views::enumerate(view.index.vocabulary.fields->declared())) {
    if (field.type == schema::Type::text && !fields.may_see(field)) hidden |= 1ULL << position;
  }
  return hidden;
}

Interpretation::Interpretation(const View& view, const SearchRequest& asked, Time now, As as)
    : request(asked),
      typed(asked.text, asked.prefix, view.index.text.phrasebook->analyzer()),
      roles{.all = typed.all()},
      view_(view),
      asked_(asked),
      as_(as) {
  if (as == As::search) read_trade_and_intents(asked.at.value_or(now));
  // An unfinished "la" may become Laura.
  const words::WordSet fillers = typed.fillers & ~(roles.of_trade != 0 ? 0 : typed.unfinished);
  roles.distinctive = roles.all & ~(fillers | of_intents | roles.of_catalog);
  if (as == As::name && roles.distinctive == 0) roles.distinctive = roles.all;
  if (roles.distinctive != 0) search.emplace(view.index.text, typed, roles, hidden_fields(view, asked));

  if (!asked.category.empty() || !asked.subcategory.empty()) {
    answer = search ? Answer::matches_within_trade : Answer::trade;
  } else if (understood.trade && !has_rare_trade) {
    answer = search ? Answer::trade_with_matches_first : Answer::trade;
  } else {
    answer = search ? Answer::matches : Answer::nobody;
  }
  if (understood.trade && !has_rare_trade && asked.subcategory.empty()) {
    request.category = understood.trade->category;
    request.subcategory = understood.trade->subcategory;
  }
}

void Interpretation::read_trade_and_intents(Time at) {
  const index::Phrasebook& phrasebook = *view_.index.text.phrasebook;
  const auto intents_but_for = [&](words::WordSet kept) {
    return find_intents(typed, kept, phrasebook.cues, phrasebook.places,
                        {at, view_.config->market.time_zone, asked_.near});
  };
  words::TypedIntents intents = intents_but_for(0);
  Lexicon::Reading reading = read_trade({roles.all & ~intents.of_place, intents.words, asked_.category});
  if (has_nobody_to_complete(reading))
    reading = read_trade({roles.all & ~intents.of_place & ~typed.unfinished, intents.words, asked_.category});
  // A phrase of the catalog, such as "cuidado de noche", keeps its words.
  if ((reading.taken & intents.words) != 0) intents = intents_but_for(reading.taken);

  of_intents = intents.words;
  roles.of_catalog = reading.known;
  roles.of_trade = reading.taken;
  for (words::TypedIntent& each : intents.intents) understood.intents.push_back(std::move(each.intent));
  if (reading.meanings.empty()) return;
  understood.trade = std::move(reading.meanings.front());
  understood.runners_up.assign_range(reading.meanings | std::views::drop(1) | std::views::as_rvalue);
}

// The catalog goes first, so that no provider's choice of category changes how its words are read. Nor does a
// trade that it lacks take words away from names, unless several offer it.
Lexicon::Reading Interpretation::read_trade(Lexicon::Question question) {
  const Lexicons& lexicons = view_.lexicons();
  Lexicon::Reading reading = lexicons.catalog->read(typed, question);
  if (lexicons.uncatalogued.is_empty()) return reading;
  const bool stands = !reading.meanings.empty() && is_offered(view_, reading.meanings[0].category, "");
  if (stands && !reading.meanings[0].subcategory.empty()) return reading;
  if (stands) question = {question.words & ~reading.known, question.of_intents, reading.meanings[0].category};

  question.is_wary = !lexicons.catalog->is_empty();
  Lexicon::Reading other = lexicons.uncatalogued.read(typed, question);
  if (other.meanings.empty() || !is_offered(view_, other.meanings[0].category, other.meanings[0].subcategory))
    return reading;
  if (asked_.category.empty() && asked_.subcategory.empty() && is_rare_nearby(other.meanings[0]) &&
      finds_anyone(other.taken & ~typed.fillers & ~reading.known)) {
    has_rare_trade = !stands;
    other.known = other.taken = 0;
  }
  if (!stands) return has_rare_trade ? Lexicon::Reading{std::move(other.meanings), 0, reading.known} : other;
  other.meanings.append_range(reading.meanings | std::views::drop(1));
  return {std::move(other.meanings), other.taken | reading.taken, other.taken | reading.known};
}

bool Interpretation::is_rare_nearby(const Meaning& trade) const {
  const config::Config& config = *view_.config;
  if (config.catalog.empty()) return false;
  Plan plan;
  make_plan(
      view_,
      {.near = asked_.near, .category = trade.category, .subcategory = trade.subcategory, .strict = true},
      Time(), std::max(asked_.radius_km.value_or(config.radius_km), asked_.widen ? config.widen_max_km : 0),
      plan);
  return best_by_formula(view_, plan, kMostLifted + 1).size() <= kMostLifted;
}

// "Mar" may begin a trade that nobody offers, and also Marta.
bool Interpretation::has_nobody_to_complete(const Lexicon::Reading& reading) const {
  return reading.taken != 0 && reading.taken == typed.unfinished &&
         !is_offered(view_, reading.meanings[0].category, "") && finds_anyone(typed.unfinished);
}

bool Interpretation::finds_anyone(words::WordSet distinctive) const {
  if (distinctive == 0) return false;
  const index::WordSearch words(view_.index.text, typed, {distinctive, distinctive},
                                hidden_fields(view_, asked_));
  index::Query query = query_everywhere(view_, {.fit = 1});
  query.words = {.search = &words};
  return index::first_candidate(view_.index, query).has_value();
}

// "Plomería Económica Zapata" asks for no sort. It takes a distinctive word, so no name changes a common
// search.
bool Interpretation::is_whole_name() const {
  if (of_intents == 0 || !search || !search->may_find_whole_name()) return false;
  const index::WordSearch words(view_.index.text, typed,
                                {roles.all, roles.meaningful() | (of_intents & ~typed.fillers)}, 0);
  Plan plan;
  make_plan(view_, {.near = asked_.near}, Time(), asked_.radius_km.value_or(view_.config->radius_km), plan);
  plan.query.words = {.search = &words, .needs_whole_name = true, .skips_gated = true};
  return words.may_find_whole_name() && index::first_candidate(view_.index, plan.query);
}

std::uint8_t Interpretation::applicable_intents() const {
  if (is_whole_name()) return 0;
  std::uint8_t applicable = 0;
  bool has_sort = asked_.sort != Sort::relevance;
  for (const Intent& intent : understood.intents) {
    const bool is_sort = intent.kind == Kind::cheap || intent.kind == Kind::best;
    if (std::ranges::contains(asked_.ignore, kIntentNames[std::to_underlying(intent.kind)]) ||
        (intent.kind == Kind::max_price && asked_.max_price) || (is_sort && std::exchange(has_sort, true)))
      continue;
    applicable |= WordChoices::bit_of(intent.kind);
  }
  return applicable;
}

void Interpretation::apply(const Intent& intent) {
  const text::TimeZone& zone = view_.config->market.time_zone;
  switch (intent.kind) {
    case Kind::now: request.available = true; break;
    case Kind::when: {
      const auto [from, to] = std::get<TimeSpan>(intent.value);
      refinements.window = {
          zone.to_local(from), zone.to_local(to),
          std::clamp(floor<std::chrono::minutes>(to - from), std::chrono::minutes(1), kTimeForJob)};
      break;
    }
    case Kind::cheap:
      request.sort = Sort::cheapest;
      refinements.puts_gated_last = true;
      break;
    case Kind::best: request.sort = Sort::rating; break;
    case Kind::max_price: request.max_price = std::get<double>(intent.value); break;
    case Kind::place: request.near = std::get<NamedPlace>(intent.value).center; break;
  }
}

void Interpretation::choose(WordChoices chosen) {
  choices_ = chosen;
  refinements = {.seeks_nobody = answer == Answer::nobody};
  request.available = asked_.available;
  request.sort = asked_.sort;
  request.max_price = asked_.max_price;
  request.near = asked_.near;
  for (Intent& intent : understood.intents) {
    intent.applied = (chosen.intents & WordChoices::bit_of(intent.kind)) != 0;
    if (intent.applied) apply(intent);
  }
  if (answer == Answer::matches || (answer == Answer::matches_within_trade && !chosen.leaves_words_out))
    refinements.words = word_filter();
}

index::WordFilter Interpretation::word_filter() const {
  return {.search = &*search,
          .ranks = request.sort == Sort::relevance,
          .needs_whole_name = as_ == As::name,
          .category =
              roles.of_trade != 0 ? view_.index.trades().categories().find(request.category) : index::kNoId};
}

}  // namespace cerca::search
