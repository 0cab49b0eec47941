#include "engine/demand.h"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <map>

#include "geo/sphere.h"
#include "search_log/batch.h"
#include "text/flat_map.h"
#include "text/fold.h"
#include "text/hash.h"
#include "threads/scheduling.h"
#include "threads/work_limit.h"

namespace cerca::engine {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::days kLongestMemory(30);
constexpr std::size_t kEnoughSearches = 100'000;
constexpr auto kLongestWait = 100ms;
constexpr double kCellRadiusKm = 1.5;  // Of the cells by which the log knows where a user was.

using Trade = std::uint32_t;

// Each user counts once for a trade, where they last sought it.
struct LastSought {
  void add(const SearchRequest& request, const Impression& impression) {
    const std::string spelled =
        std::string(impression.category).append(1, '\0').append(impression.subcategory);
    auto known = numbers.find(spelled);
    if (known == numbers.end()) {
      const auto [folded, is_new] = numbers.emplace(text::fold(spelled), trades.size());
      if (is_new) trades.push_back({std::string(impression.category), std::string(impression.subcategory)});
      known = numbers.emplace(spelled, Trade{folded->second}).first;
    }
    cells[{text::stable_hash(request.user_id), known->second}] = impression.cell;
  }

  std::vector<Meaning> trades;
  text::FlatMap<Trade> numbers;  // By each spelling, and folded.
  boost::unordered_flat_map<std::pair<std::uint64_t, Trade>, Cell> cells;
};

}  // namespace

struct Demand::Counts {
  struct InCell {
    geo::Point center;
    std::map<Trade, std::size_t> users;
  };
  std::vector<Meaning> trades;
  std::map<Cell, InCell> cells;
};

// A busy marketplace has enough searches in its last hours, and a month of them would be long to read.
std::shared_ptr<const Demand::Counts> Demand::count(const Source& source) {
  const std::unique_ptr<store::Log> log = source.open_log();
  LastSought sought;
  std::size_t searches = 0;
  for (auto span = std::chrono::minutes(kLongestMemory) / 1024;
       log && span <= kLongestMemory && searches < kEnoughSearches; span *= 4) {
    searches = 0;
    log->scan(store::LogKind::searches, source.now - span, [&](const store::LogBatch& batch) {
      if (batch.worth == store::Worth::unvouched && !source.trusts_anyone) return;
      search_log::for_each_search(
          batch.body, batch.format,
          [&](const SearchRequest& request, const Impression& impression, std::string_view) {
            ++searches;
            if (is_read(request) && !impression.category.empty() && !impression.shown.empty() &&
                (impression.is_vouched || source.trusts_anyone))
              sought.add(request, impression);
          });
    });
  }
  auto counts = std::make_shared<Counts>(std::move(sought.trades));
  for (const auto& [user_and_trade, cell] : sought.cells) ++counts->cells[cell].users[user_and_trade.second];
  for (auto& [cell, in_cell] : counts->cells) in_cell.center = geo::to_point(center_of(cell));
  return counts;
}

std::vector<Meaning> Demand::most_sought(Place near, double radius_km, Source source) {
  std::unique_lock lock(mutex_);
  if (Clock::now() >= stale_at_) {
    threads::spend(threads::kLongWork);
    stale_at_ = Clock::time_point::max();
    const std::shared_future<void> refreshed =
        std::async(std::launch::async, [this, source = std::move(source)] {
          threads::run_in_background();
          const Clock::time_point began = Clock::now();
          std::shared_ptr<const Counts> counts;
          try {
            counts = count(source);
          } catch (...) {  // NOLINT(bugprone-empty-catch): the last counts serve until the log is back.
          }
          const std::lock_guard done(mutex_);
          if (counts) counts_ = counts;
          stale_at_ = Clock::now() + std::max<Clock::duration>(1s, 100 * (Clock::now() - began));
        });
    refreshed_ = refreshed;
    lock.unlock();
    refreshed.wait_for(kLongestWait);
    lock.lock();
  }
  const std::shared_ptr<const Counts> counts = counts_;
  lock.unlock();
  if (!counts) return {};

  std::map<Trade, std::size_t> users;
  for (const geo::Point origin = geo::to_point(near); const auto& [cell, in_cell] : counts->cells) {
    threads::spend(1);
    if (geo::distance_km(origin, in_cell.center) > radius_km + kCellRadiusKm) continue;
    threads::spend(in_cell.users.size());
    for (const auto& [trade, count] : in_cell.users) users[trade] += count;
  }
  std::vector<std::pair<Trade, std::size_t>> order(users.begin(), users.end());
  std::ranges::stable_sort(order, std::greater(), &std::pair<Trade, std::size_t>::second);
  std::vector<Meaning> trades;
  trades.reserve(order.size());
  for (const auto& [trade, count] : order) trades.push_back(counts->trades[trade]);
  return trades;
}

}  // namespace cerca::engine
