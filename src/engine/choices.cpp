#include "engine/choices.h"

#include <cmath>
#include <map>
#include <set>

#include "search_log/batch.h"
#include "search_log/search_id.h"
#include "stats/moments.h"

namespace cerca::engine {
namespace {

feedback::Page page_of(const SearchRequest& request, const Impression& impression) {
  feedback::Page page{impression.serial, impression.time, impression.first_position};
  if (!is_read(request) || impression.is_ordered_by_words) return page;
  stats::Moments log_prices;
  for (std::size_t i = 0; i < impression.shown.size() && page.first_position + i <= feedback::kPositions;
       ++i) {
    const float log_price = std::log(impression.features(i)[feature_position("price_ratio")]);
    // Under learning.trust "anyone", a stranger could otherwise give a user a taste.
    const bool tells_taste = std::isfinite(log_price) && impression.is_vouched;
    page.showings.push_back(
        {feedback::key_of_provider(impression.shown[i].provider_id), tells_taste ? log_price : NAN});
    if (tells_taste) log_prices.add(log_price);
  }
  for (feedback::Showing& showing : page.showings) showing.dearness -= static_cast<float>(log_prices.mean());
  return page;
}

}  // namespace

Choice Choice::of(const Event& event) {
  // Only hires from before cerca have stars, and each of those is a rating of its own.
  const feedback::Key source = event.stars ? text::stable_hash(codec::encode(event.at)) : 0;
  return {.user_id = event.is_vouched ? event.user_id : "",
          .search_id = event.search_id,
          .label = static_cast<Label>(event.type),
          .report = {event.provider_id, source, *event.at, std::optional<float>(event.stars),
                     !event.search_id.empty()},
          .is_vouched = event.is_vouched};
}

Choice Choice::of(std::string_view id, const RatingRecord& rating) {
  return {.user_id = rating.user_id,
          .search_id = rating.search_id,
          .label = kHire,
          .report = {rating.provider_id, text::stable_hash(id), rating.at, static_cast<float>(rating.stars),
                     !rating.search_id.empty()},
          .is_withdrawn = rating.withdrawn};
}

void find_searches(store::Log& log, std::span<Choice* const> choices) {
  using Name = std::pair<Time, std::uint64_t>;
  std::map<Name, std::vector<Choice*>> sought;
  for (Choice* choice : choices) {
    if (const auto id = search_log::SearchId::parse(choice->search_id))
      sought[{id->time, id->serial}].push_back(choice);
  }
  const auto take = [&](const SearchRequest& request, const Impression& impression,
                        std::string_view /*record*/) {
    const auto waiting = sought.find({impression.time, impression.serial});
    if (waiting == sought.end()) return;
    const auto found = std::make_shared<const ChosenFrom>(
        request.user_id, impression.cell, impression.is_vouched, page_of(request, impression));
    for (Choice* choice : waiting->second) choice->search = found;
  };
  std::set<store::Log::Id> read;
  for (const auto& [name, waiting] : sought) {
    const auto is_wanted = [&](store::Log::Id id) { return !waiting[0]->search && read.insert(id).second; };
    if (waiting[0]->search) continue;
    log.scan_at(store::LogKind::searches, name.first, is_wanted, [&](const store::LogBatch& batch) {
      search_log::for_each_search(batch.body, batch.format, take);
    });
  }
}

}  // namespace cerca::engine
