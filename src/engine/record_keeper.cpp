#include "engine/record_keeper.h"

#include <boost/scope/scope_fail.hpp>
#include <ranges>
#include <set>

#include "engine/core.h"
#include "search_log/batch.h"
#include "search_log/search_id.h"
#include "text/failure.h"
#include "threads/scheduling.h"

namespace cerca::engine {

// Kind::feedback_state, under kProgressKey.
void fields(auto& io, codec::Is<RecordKeeper::Progress> auto& progress) {
  io(1, progress.last_batches);
  io(2, progress.last_rating);
  io(3, progress.own_seq);
  io(4, progress.aged_at);
}

namespace {

using namespace std::chrono_literals;
using store::Kind;

constexpr std::string_view kProgressKey = "progress";
constexpr auto kPollInterval = 500ms;
constexpr std::size_t kEventsAtOnce = 20'000;
// Other writers wait for each transaction.
constexpr std::size_t kChoicesInACommit = 100;
constexpr auto kLongestWait = 60s;
constexpr std::size_t kMaxWaiting = 100'000;

std::optional<RecordKeeper::Progress> load_progress(store::Store& store) {
  std::optional<RecordKeeper::Progress> progress;
  store.scan_page(Kind::feedback_state, kProgressKey, 1, [&](const store::Record& record) {
    if (record.key != kProgressKey) return;
    progress = codec::decode<RecordKeeper::Progress>(record.body);
    if (progress->own_seq != record.seq) progress.reset();
  });
  return progress;
}

bool is_sealed(std::string_view search_id, std::string_view secret) {
  const auto id = search_log::SearchId::parse(search_id);
  return id && id->is_sealed(secret);
}

}  // namespace

struct RecordKeeper::Work {
  Progress progress;
  bool has_moved = false;
  bool has_records = false;
  bool has_more = false;
  std::pair<std::int64_t, store::Seq> read_until;
  std::string secret;
  std::vector<Choice> choices;
};

RecordKeeper::RecordKeeper(Core& core) : core_(core) {
  if (core.options().updates_records && !core.backend().is_read_only())
    thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

void RecordKeeper::run(const std::stop_token& stop) {
  threads::yield_to_searches();
  for (bool has_more = false; has_more ? !stop.stop_requested() : threads::sleep_for(kPollInterval, stop);)
    has_more = try_step();
}

void RecordKeeper::stop(bool finishes) {
  if (!thread_.joinable()) return;
  gives_up_at_ = Clock::now() + (finishes ? 2s : 0s);
  thread_ = {};
  while (finishes && !is_failing_ && try_step()) {
  }
}

void RecordKeeper::catch_up() {
  {
    // A backup's log may have been moved to a file of its own since.
    const std::lock_guard lock(mutex_);
    log_.reset();
  }
  while (step()) {
  }
}

// What fails is tried again, since the stored progress has not moved.
bool RecordKeeper::try_step() {
  try {
    const bool has_more = step();
    is_failing_ = false;
    return has_more;
  } catch (...) {
    const Error error = text::error_of(std::current_exception());
    // The log's thread and the writer's tell of a store that is out of reach.
    if (!std::exchange(is_failing_, true) && error.kind() != Error::Kind::unavailable &&
        core_.options().on_trouble)
      core_.options().on_trouble(error);
    return false;
  }
}

// Returns whether there is more to do.
bool RecordKeeper::step() {
  const std::lock_guard lock(mutex_);
  // After a failure, the next step connects anew.
  const boost::scope::scope_fail disconnect([&] { log_.reset(); });
  Work work;
  read_store(work);
  if (!log_) log_ = core_.backend().connect_log(false);
  if (log_) read_events(work);
  std::vector<Waiting> still_waiting = find_their_searches(work);
  std::ranges::stable_sort(work.choices, {}, [](const Choice& choice) { return choice.report.at; });
  const auto is_out_of_time = [&] { return Clock::now() >= gives_up_at_.load(); };
  for (const auto some : work.choices | std::views::chunk(kChoicesInACommit)) {
    if (is_out_of_time()) return false;
    core_.commit([&](Session& session) { add_choices(session, some); });
  }
  waiting_ = std::move(still_waiting);
  age_some(work);
  if (work.has_moved) save(work.progress);
  quiet_until_ = work.read_until;
  return work.has_more && !is_out_of_time();
}

void RecordKeeper::read_store(Work& work) {
  core_.read([&](store::Store& store) {
    config_.refresh(store);
    work.secret = store.get(Kind::setting, kSecretKey);
    const std::optional<Progress> stored = load_progress(store);
    work.progress = stored.value_or(Progress());
    work.has_records = stored.has_value();
    work.read_until = {store.incarnation(), store.last_seq()};
    const bool is_same_store =
        quiet_until_.first == store.incarnation() && quiet_until_.second <= store.last_seq();
    const store::Seq from = std::max(work.progress.last_rating, is_same_store ? quiet_until_.second : 0);
    store.scan_since(from, bit_of(Kind::rating), [&](const store::Record& record) {
      const auto rating = codec::decode<RatingRecord>(record.body);
      if (rating.user_id.empty() && rating.search_id.empty()) return;
      work.choices.push_back(Choice::of(record.key, rating));
      work.has_moved = true;
    });
    work.progress.last_rating = store.last_seq();
  });
}

void RecordKeeper::read_events(Work& work) {
  const std::vector<store::Stream> streams = store::streams_of(store::LogKind::events);
  const store::Log::Id last = log_->last_id();
  std::vector<store::Log::Id>& last_batches = work.progress.last_batches;
  // A log that has lost its newest batches gives their ids to others.
  if (std::ranges::any_of(last_batches, [&](store::Log::Id id) { return id > last; })) {
    last_batches.clear();
    work.has_moved = true;
  }
  last_batches.resize(streams.size());
  for (const auto& [stream, seen] : std::views::zip(streams, last_batches)) {
    if (stream.worth == store::Worth::unvouched && !config_.config->learning.trusts_anyone) continue;
    const std::size_t enough = work.choices.size() + kEventsAtOnce;
    for (store::Log::Id before = -1; seen != before && work.choices.size() < enough;) {
      before = seen;
      log_->read_some(stream, Time::min(), seen, last, [&](store::Log::Id id, const store::LogBatch& batch) {
        search_log::for_each_event(batch.body, batch.format, [&](const Event& event, std::string_view) {
          work.choices.push_back(Choice::of(event));
        });
        seen = id;
        work.has_moved = true;
      });
    }
    work.has_more = work.has_more || work.choices.size() >= enough;
  }
}

// Returns those whose search should still come. Those that waited and now have theirs join the work.
std::vector<RecordKeeper::Waiting> RecordKeeper::find_their_searches(Work& work) {
  std::vector<Waiting> waiting = waiting_;
  std::vector<Choice*> sought(std::from_range,
                              waiting | std::views::transform([](Waiting& each) { return &each.choice; }));
  // Seeking a search costs a read, so nobody may have made-up ids sought without end.
  text::Map<std::set<std::string_view>> unsealed_by_user;
  for (Choice& choice : work.choices) {
    if (choice.search_id.empty()) continue;
    if (!is_sealed(choice.search_id, work.secret) && !choice.user_id.empty()) {
      std::set<std::string_view>& ids = unsealed_by_user[choice.user_id];
      if (ids.size() < feedback::kMaxLedgerPages) ids.insert(choice.search_id);
      if (!ids.contains(choice.search_id)) continue;
    }
    if (choice.is_vouched || config_.config->learning.trusts_anyone ||
        is_sealed(choice.search_id, work.secret))
      sought.push_back(&choice);
  }
  if (log_) find_searches(*log_, sought);

  const Clock::time_point now = Clock::now();
  std::vector<Waiting> still_waiting;
  for (const Choice& choice : work.choices) {
    const bool should_come = is_sealed(choice.search_id, work.secret) ||
                             (config_.config->learning.trusts_anyone && !choice.search_id.empty());
    if (!choice.search && should_come && waiting.size() + still_waiting.size() < kMaxWaiting &&
        core_.now() - choice.report.at < std::chrono::hours(1))
      still_waiting.push_back({choice, now + kLongestWait});
  }
  // A rating may have been changed or withdrawn meanwhile, so those that waited go before it.
  std::vector<Choice> found;
  for (Waiting& each : waiting) {
    if (each.choice.search) {
      found.push_back(std::move(each.choice));
    } else if (now < each.until) {
      still_waiting.push_back(std::move(each));
    }
  }
  work.choices.insert_range(work.choices.begin(), found);
  std::ranges::stable_sort(still_waiting, {}, &Waiting::until);
  return still_waiting;
}

// Once a day, in small steps.
void RecordKeeper::age_some(Work& work) {
  if (!work.has_records && !work.has_moved) return;
  if (!ageing_ && abs(core_.now() - work.progress.aged_at) >= std::chrono::days(1)) ageing_.emplace();
  if (!ageing_) return;
  ageing_ = core_.commit([&](Session& session) { return age_records(session, *ageing_); });
  work.has_more = work.has_more || ageing_;
  if (ageing_) return;
  work.progress.aged_at = core_.now();
  work.has_moved = true;
}

// If another process has come further meanwhile, some of its work is only done again.
void RecordKeeper::save(Progress progress) {
  core_.commit([&](Session& session) {
    progress.own_seq = session.store.last_seq() + 1;
    engine::save(session.store, Kind::feedback_state, kProgressKey, progress);
  });
}

}  // namespace cerca::engine
