#include "learn/history.h"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <utility>

#include "engine/search_id.h"

namespace cerca::learn {
namespace {

using store::LogKind;

std::optional<std::uint64_t> serial_of(std::string_view search_id) {
  return engine::SearchId::parse(search_id).transform([](engine::SearchId id) { return id.serial; });
}

Label label_of_hire(std::optional<double> stars) { return stars >= 4 ? kHireRatedWell : kHire; }

}  // namespace

History::History(const Engine& engine, Time since) : since_(since) {
  engine::Core& core = engine.core();
  core.flush_log();
  core.read([&](store::Store& store) {
    current_.refresh(store);
    is_simulated_ = engine::is_simulated(store);
    store.scan_kind(store::Kind::rating, [&](const store::Record& record) {
      const auto r = codec::decode<engine::RatingRecord>(record.body);
      if (r.withdrawn || (r.search_id.empty() && r.user_id.empty())) return;
      deeds_.push_back({serial_of(r.search_id), r.provider_id, r.user_id, "", r.at, label_of_hire(r.stars),
                        r.stars, true});
    });
  });
  log_ = core.backend().connect_log(false);
  if (log_) {
    log_->scan(LogKind::events, since, [&, e = Event()](const store::LogBatch& batch) mutable {
      for (codec::Reader reader(batch.body); !reader.at_end();) {
        reader(e);
        const Label label = e.type == Event::Type::hire ? label_of_hire(e.stars) : static_cast<Label>(e.type);
        deeds_.push_back(
            {serial_of(e.search_id), e.provider_id, e.user_id, e.category, *e.at, label, e.stars, false});
      }
    });
  }
  join_by_user();
  unjoined_count_ = static_cast<std::size_t>(
      std::ranges::partition(deeds_, [](const Deed& deed) { return !deed.search; }).begin() - deeds_.begin());
}

void History::scan(const std::function<void(const SearchRequest&, const search::Impression&)>& visit) const {
  if (!log_) return;
  SearchRequest request;
  search::Impression impression;
  log_->scan(LogKind::searches, since_, [&](const store::LogBatch& batch) {
    for (codec::Reader reader(batch.body); !reader.at_end();) {
      reader(request, impression);
      if (impression.time >= since_) visit(request, impression);
    }
  });
}

// A hire often closes in a chat, days later, where nobody has the search's id.
void History::join_by_user() {
  // By user: each deed, with the time of its best search so far.
  boost::unordered_flat_map<std::string_view, std::vector<std::pair<Deed*, Time>>> waiting;
  for (Deed& deed : deeds_) {
    if (!deed.search && !deed.user_id.empty())
      waiting[deed.user_id].emplace_back(&deed, deed.at - config().log.join_window);
  }
  if (waiting.empty()) return;
  // Callers write times to the second, and their clocks are not ours.
  constexpr std::chrono::seconds kClockSlack(5);
  scan([&](const SearchRequest& request, const search::Impression& impression) {
    const auto theirs = waiting.find(request.user_id);
    if (theirs == waiting.end()) return;
    for (auto& [deed, latest] : theirs->second) {
      if (impression.time < latest || impression.time > deed->at + kClockSlack) continue;
      if (deed->search && impression.time > deed->at) continue;
      if (!std::ranges::contains(impression.shown, deed->provider_id, &search::Shown::provider_id)) continue;
      deed->search = impression.serial;
      latest = impression.time;
    }
  });
}

void History::for_each(const std::function<void(const Served&)>& visit) const {
  // Each search's deeds, as a list threaded through `earlier`.
  constexpr std::uint32_t kEnd = ~0U;
  boost::unordered_flat_map<std::uint64_t, std::uint32_t> last;
  std::vector<std::uint32_t> earlier(deeds_.size());
  for (std::size_t i = unjoined_count_; i < deeds_.size(); ++i) {
    earlier[i] =
        std::exchange(last.emplace(*deeds_[i].search, kEnd).first->second, static_cast<std::uint32_t>(i));
  }
  std::vector<std::uint8_t> labels;
  std::vector<const Deed*> deeds;
  scan([&](const SearchRequest& request, const search::Impression& impression) {
    labels.assign(impression.shown.size(), kShown);
    deeds.clear();
    const auto found = last.find(impression.serial);
    for (std::uint32_t i = found == last.end() ? kEnd : found->second; i != kEnd; i = earlier[i]) {
      const auto shown =
          std::ranges::find(impression.shown, deeds_[i].provider_id, &search::Shown::provider_id);
      if (shown == impression.shown.end()) continue;
      std::uint8_t& label = labels[static_cast<std::size_t>(shown - impression.shown.begin())];
      label = std::max<std::uint8_t>(label, deeds_[i].label);
      deeds.push_back(&deeds_[i]);
    }
    visit({request, impression, labels, deeds});
  });
}

}  // namespace cerca::learn
