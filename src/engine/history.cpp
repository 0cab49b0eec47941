// Reads the log, and joins events and ratings to their searches.
#include <fmt/format.h>

#include <boost/unordered/unordered_flat_map.hpp>
#include <ranges>

#include "cerca/log.h"
#include "engine/core.h"
#include "search_log/batch.h"
#include "search_log/search_id.h"

namespace cerca {
namespace {

using store::LogKind;
using SearchMark = search_log::SearchId;

std::optional<std::uint64_t> serial_of(std::string_view search_id) {
  return search_log::SearchId::parse(search_id).transform([](search_log::SearchId id) { return id.serial; });
}

Label label_of_hire(std::optional<double> stars) { return stars >= 4 ? kHireRatedWell : kHire; }

// A hire often closes in a chat, days later, where nobody has the search's id.
void join_to_searches(std::span<Interaction> interactions, std::chrono::days window, const auto& scan) {
  // The searches between one interaction and the next, of the same user and provider.
  struct Gap {
    Interaction* ends_at;
    std::optional<SearchMark> latest_before;
    std::optional<SearchMark> earliest_after;
  };
  using ByProvider = boost::unordered_flat_map<std::string_view, std::vector<Gap>>;
  boost::unordered_flat_map<std::string_view, ByProvider> waiting;
  for (Interaction& each : interactions) {
    if (!each.search && !each.user_id.empty()) waiting[each.user_id][each.provider_id].push_back({&each});
  }
  if (waiting.empty()) return;
  const auto time_of = [](const Gap& gap) { return gap.ends_at->at; };
  auto by_user = waiting | std::views::values;
  auto timelines = by_user | std::views::join | std::views::values;
  for (std::vector<Gap>& gaps : timelines) std::ranges::sort(gaps, {}, time_of);

  scan([&](const SearchRequest& request, const Impression& impression) {
    const auto theirs = waiting.find(request.user_id);
    if (theirs == waiting.end() || !is_read(request)) return;
    const SearchMark mark{impression.time, impression.serial};
    for (const ShownResult& shown : impression.shown) {
      const auto found = theirs->second.find(shown.provider_id);
      if (found == theirs->second.end()) continue;
      std::vector<Gap>& gaps = found->second;
      const auto next = std::ranges::lower_bound(gaps, mark.time, {}, time_of);
      if (next != gaps.end() && (!next->latest_before || next->latest_before->time <= mark.time))
        next->latest_before = mark;
      if (next != gaps.begin() && (!next[-1].earliest_after || mark.time < next[-1].earliest_after->time))
        next[-1].earliest_after = mark;
    }
  });

  for (std::vector<Gap>& gaps : timelines) {
    for (std::optional<SearchMark> after; const Gap& gap : gaps | std::views::reverse) {
      if (gap.earliest_after) after = gap.earliest_after;
      if (after && after->time <= time_of(gap) + search_log::kClockSlack) gap.ends_at->search = after->serial;
    }
    for (std::optional<SearchMark> before; const Gap& gap : gaps) {
      if (gap.latest_before) before = gap.latest_before;
      if (before && before->time >= time_of(gap) - window) gap.ends_at->search = before->serial;
    }
  }
}

}  // namespace

struct SearchHistory::Searches {
  void scan(const std::function<void(const SearchRequest&, const Impression&)>& visit) const {
    if (!log) return;
    const auto take = [&](const SearchRequest& request, Impression& impression, std::string_view /*record*/) {
      if (impression.time < since) return;
      visit(request, impression);
    };
    log->scan(LogKind::searches, since, [&](const store::LogBatch& batch) {
      search_log::for_each_search(batch.body, batch.format, take);
    });
  }

  Engine engine;  // A log in memory lasts only as long as its store.
  Time since;
  std::unique_ptr<store::Log> log;  // Null if there is none yet.
};

SearchHistory::SearchHistory(const Engine& engine, Time since)
    : searches_(std::make_unique<Searches>(engine, since)) {
  engine::Core& core = engine::Core::of(engine);
  core.flush_log();
  engine::VersionedConfig current;
  core.read([&](store::Store& store) {
    current.refresh(store);
    store.scan_kind(store::Kind::rating, [&](const store::Record& record) {
      const auto r = codec::decode<engine::RatingRecord>(record.body);
      if (r.withdrawn || (r.search_id.empty() && r.user_id.empty())) return;
      interactions_.push_back({serial_of(r.search_id), r.provider_id, r.user_id, "", r.at,
                               label_of_hire(r.stars), r.stars, true});
    });
  });
  const auto add_event = [&](const Event& e, std::string_view /*record*/) {
    const Label label = e.type == Event::Type::hire ? label_of_hire(e.stars) : static_cast<Label>(e.type);
    interactions_.push_back({serial_of(e.search_id), e.provider_id, e.user_id, e.category, *e.at, label,
                             e.stars, false, e.is_vouched});
  };
  searches_->log = core.backend().connect_log(false);
  if (searches_->log) {
    searches_->log->scan(LogKind::events, since, [&](const store::LogBatch& batch) {
      search_log::for_each_event(batch.body, batch.format, add_event);
    });
  }
  trusts_anyone_ = current.config->learning.trusts_anyone;
  for (Interaction& each : interactions_) {
    if (!each.is_vouched && !trusts_anyone_) each.user_id.clear();
  }
  std::vector<const Interaction*> unnamed_hires;
  for (const Interaction& each : interactions_) {
    if (each.label >= kHire && !each.search && !each.user_id.empty()) unnamed_hires.push_back(&each);
  }
  join_by_user(current.config->log.join_window);
  if (!unnamed_hires.empty()) join_repeated_hires(unnamed_hires);
  const auto joined =
      std::ranges::partition(interactions_, [](const Interaction& each) { return !each.search; });
  unjoined_count_ = interactions_.size() - joined.size();
}

SearchHistory::~SearchHistory() = default;

// Trusted searches have the first claim, or anyone could take a user's hires by searching under their id.
void SearchHistory::join_by_user(std::chrono::days window) {
  bool passed_over_any = false;
  join_to_searches(interactions_, window, [&](const auto& visit) {
    searches_->scan([&](const SearchRequest& request, const Impression& impression) {
      impression.is_vouched || trusts_anyone_ ? visit(request, impression) : void(passed_over_any = true);
    });
  });
  if (passed_over_any)
    join_to_searches(interactions_, window, [&](const auto& visit) { searches_->scan(visit); });
}

// The user may have searched again between two reports of one hire. Those that named no search go with the
// other.
void SearchHistory::join_repeated_hires(std::span<const Interaction* const> sorted_unnamed) {
  boost::unordered_flat_map<std::uint64_t, std::string> users_by_search;
  std::vector<Interaction*> reports;
  for (Interaction& each : interactions_) {
    if (each.label < kHire) continue;
    reports.push_back(&each);
    if (each.user_id.empty() && each.search) users_by_search[*each.search];
  }
  if (!users_by_search.empty()) {
    searches_->scan([&](const SearchRequest& request, const Impression& impression) {
      const auto user = users_by_search.find(impression.serial);
      if (user != users_by_search.end() && (impression.is_vouched || trusts_anyone_))
        user->second = request.user_id;
    });
  }
  const auto parties_of = [&](const Interaction* report) {
    const std::string& user =
        report->user_id.empty() && report->search ? users_by_search.at(*report->search) : report->user_id;
    return std::tie(user, std::as_const(report->provider_id));
  };
  const auto is_named = [&](const Interaction* report) {
    return !std::ranges::binary_search(sorted_unnamed, report);
  };
  std::ranges::sort(reports, {}, [&](const Interaction* report) {
    return std::tuple_cat(parties_of(report), std::tuple(report->at, report->is_rating));
  });
  for (auto first = reports.begin(), end = first; first != reports.end(); first = end) {
    bool is_rated = false;
    const auto is_same_hire = [&](const Interaction* report) {
      return report == *first ||
             (parties_of(report) == parties_of(*first) && repeats_hire(*report, (*first)->at, is_rated));
    };
    for (; end != reports.end() && is_same_hire(*end); ++end) is_rated = is_rated || (*end)->stars;
    auto leader = std::find_if(first, end, is_named);
    if (leader == end)
      leader = std::find_if(first, end, [](const Interaction* report) { return report->search.has_value(); });
    for (auto report = first; leader != end && report != end; ++report) {
      if (!is_named(*report)) (*report)->search = (*leader)->search;
    }
  }
}

void SearchHistory::for_each(const std::function<void(const LabeledSearch&)>& visit) const {
  // Each search's interactions, as a list threaded through `earlier`.
  constexpr std::uint32_t kEnd = ~0U;
  boost::unordered_flat_map<std::uint64_t, std::uint32_t> last;
  std::vector<std::uint32_t> earlier(interactions_.size());
  for (std::size_t i = unjoined_count_; i < interactions_.size(); ++i)
    earlier[i] = std::exchange(last.emplace(*interactions_[i].search, kEnd).first->second,
                               static_cast<std::uint32_t>(i));
  std::vector<std::uint8_t> labels;
  std::vector<const Interaction*> own;
  searches_->scan([&](const SearchRequest& request, const Impression& impression) {
    labels.assign(impression.shown.size(), kShown);
    own.clear();
    const auto found = last.find(impression.serial);
    for (std::uint32_t i = found == last.end() ? kEnd : found->second; i != kEnd; i = earlier[i]) {
      const auto shown =
          std::ranges::find(impression.shown, interactions_[i].provider_id, &ShownResult::provider_id);
      if (shown == impression.shown.end()) continue;
      std::uint8_t& label = labels[static_cast<std::size_t>(shown - impression.shown.begin())];
      label = std::max<std::uint8_t>(label, interactions_[i].label);
      own.push_back(&interactions_[i]);
    }
    visit({request, impression, labels, own, impression.is_vouched || trusts_anyone_});
  });
}

std::string untrusted_searches_notice(std::size_t searches) {
  return fmt::format(
      "{} searches were left out, as they came with a bare search key and anyone could have sent them; give "
      "the app tokens from POST /v1/tokens, or set learning.trust to \"anyone\"",
      searches);
}

}  // namespace cerca
