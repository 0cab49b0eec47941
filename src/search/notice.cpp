#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "search/search.h"
#include "text/fold.h"
#include "text/similar.h"
#include "threads/work_limit.h"

namespace cerca::search {
namespace {

using index::Id;
using index::kNoId;

std::optional<index::Hit> first_candidate(const View& view, const Plan& plan) {
  if (!plan.few) return index::first_candidate(view.index, plan.query);
  const index::Hits best = best_by_formula(view, plan, 1);
  return best.empty() ? std::nullopt : std::optional(best[0]);
}

bool finds_nobody_anywhere(const View& view, const Interpretation& words) {
  if (words.answer != Interpretation::Answer::matches) return words.answer == Interpretation::Answer::nobody;
  index::Query query = query_everywhere(view, {.fit = 1});
  query.words = {.search = &*words.search};
  return !index::first_candidate(view.index, query);
}

template <class IsOffered>
UnknownTrade unknown_name(Notice::Code code, std::string_view name, const text::Shortlist& known,
                          IsOffered offered) {
  std::vector<std::string> closest;
  std::vector<std::string> quoted;
  const std::vector<std::string_view> names = known.names();
  threads::spend(names.size() * (10 + name.size()));
  for (std::string& candidate : text::closest(name, names, 20)) {
    if (closest.size() == 3 || !offered(candidate)) continue;
    quoted.push_back(text::quote(candidate));
    closest.push_back(std::move(candidate));
  }
  std::optional<Message> hint;
  if (!closest.empty()) hint = Message("closest_names", {{"closest", text::joined(quoted)}});
  const bool is_category = code == Notice::Code::unknown_category;
  const Error error(is_category ? "unknown_category" : "unknown_subcategory",
                    {{"field", is_category ? "category" : "subcategory"}, {"name", name}, {"hint", hint}});
  return {{code, error.what(), std::move(closest)}, error};
}

}  // namespace

std::optional<UnknownTrade> unknown_trade(const View& view, std::string_view category,
                                          std::string_view subcategory) {
  const index::Trades& trades = view.index.trades();
  const auto has_category = [&](std::string_view name) { return is_offered(view, name, ""); };
  if (!category.empty() && !has_category(category)) {
    const index::Names& names = trades.categories();
    threads::spend(names.size() / 4);
    text::Shortlist known(category);
    for (Id id = 0; id < names.size(); ++id) known.offer(names[id], names.letter_pairs(id));
    return unknown_name(Notice::Code::unknown_category, category, known, has_category);
  }

  const Id category_id = trades.categories().find(category);
  const auto is_within = [&](const index::Trade& trade) {
    return category.empty() || trade.category == category_id;
  };
  const auto has_subcategory = [&](std::string_view name) {
    return std::ranges::any_of(trades.with_subcategory(name), [&](Id trade) {
      return is_within(trades.all()[trade]) && is_offered(view, kNoId, trade);
    });
  };
  if (subcategory.empty() || has_subcategory(subcategory)) return std::nullopt;
  const index::Names& names = trades.subcategories();
  const Id none = names.find("");
  threads::spend(trades.all().size() / 4);
  text::Shortlist known(subcategory);
  for (const index::Trade& trade : trades.all()) {
    if (is_within(trade) && trade.subcategory != none)
      known.offer(names[trade.subcategory], names.letter_pairs(trade.subcategory));
  }
  return unknown_name(Notice::Code::unknown_subcategory, subcategory, known, has_subcategory);
}

std::optional<Notice> notice_for(const Ranking& ranking, const SearchRequest& asked,
                                 std::span<const SearchResult> page) {
  const View& view = ranking.view;
  const Plan& plan = ranking.plan;
  const SearchRequest& request = ranking.request;
  const Interpretation* words = ranking.interpretation.get();
  if (words != nullptr && words->choices().leaves_words_out && !page.empty()) {
    return Notice{Notice::Code::words_left_out,
                  fmt::format("nobody here matches {}, so those words were left out",
                              text::quote(words->typed.written(words->roles.distinctive)))};
  }
  if (std::ranges::any_of(
          page, [](const SearchResult& r) { return r.match == Match::exact || r.match >= Match::name; }))
    return std::nullopt;
  if (view.index.provider_count == 0)
    return Notice{Notice::Code::no_providers, "there are no active providers yet"};
  // A subcategory that came from the catalog is no mistake of the user's.
  if (auto unknown = unknown_trade(view, request.category, asked.subcategory))
    return std::move(unknown->notice);
  if (!page.empty()) return std::nullopt;
  if (words != nullptr && finds_nobody_anywhere(view, *words))
    return Notice{Notice::Code::words_not_understood,
                  "no trade or provider matches " + text::quote(request.text)};

  const double radius_km = plan.query.formula.radius_km;
  if (request.strict || !plan.query.filter.is_always_true()) {
    Plan unfiltered;
    make_plan(view, {.near = request.near, .category = request.category, .subcategory = request.subcategory},
              plan.query.at, radius_km, unfiltered);
    unfiltered.query.words = plan.query.words;
    if (first_candidate(view, unfiltered)) {
      return Notice{Notice::Code::filtered_out,
                    fmt::format("there are providers within {} km, but the filters leave none", radius_km)};
    }
  }
  std::string message = fmt::format("nobody serves this place from within {} km", radius_km);
  if (const auto nearest = first_candidate(view, nearest_first(plan, kMaxRadiusKm))) {
    message += fmt::format("; the nearest match is {:.1f} km away", nearest->distance_km);
  }
  return Notice{Notice::Code::nobody_within_radius, message};
}

}  // namespace cerca::search
