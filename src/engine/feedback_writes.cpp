#include "engine/feedback_writes.h"

#include <map>

#include "engine/erasures.h"
#include "engine/trusted_time.h"
#include "feedback/stored.h"
#include "search_log/search_id.h"

namespace cerca::engine {
namespace {

using feedback::Key;
using feedback::Ledger;
using feedback::TrackRecord;
using store::Kind;

// Of Kind::feedback_state.
constexpr std::string_view kPositionsKey = "positions";

// Stored values, each read once and written only if it changes.
template <class Value>
class Edits {
 public:
  Edits(store::Store& store, Kind kind) : store_(store), kind_(kind) {}

  Value& operator[](Key key) {
    const auto [edit, is_new] = edits_.try_emplace(key);
    if (is_new) {
      edit->second.before = store_.get(kind_, codec::encode(key));
      if (!edit->second.before.empty()) edit->second.value = codec::decode<Value>(edit->second.before);
    }
    return edit->second.value;
  }

  // Calls `on_change(key, value)` for each that is written.
  void save(auto&& is_empty, auto&& on_change) {
    for (const auto& [key, edit] : edits_) {
      const std::string body = std::invoke(is_empty, edit.value) ? "" : codec::encode(edit.value);
      if (body == edit.before) continue;
      store_.put(kind_, codec::encode(key), body);
      on_change(key, edit.value);
    }
  }
  void save(auto&& is_empty) {
    save(is_empty, [](Key, const Value&) {});
  }

 private:
  struct Edit {
    std::string before;
    Value value;
  };
  store::Store& store_;
  Kind kind_;
  std::map<Key, Edit> edits_;
};

// One transaction's changes to the records.
class Books {
 public:
  explicit Books(Session& session)
      : session_(session),
        secret_(session.store.get(Kind::setting, kSecretKey)),
        positions_(load<Positions>(session.store, Kind::feedback_state, kPositionsKey).value_or(Positions())),
        totals_{trusted_time(session.store, session.now), positions_,
                [this](Key key) -> TrackRecord& {
                  has_moved_totals_ = true;
                  return providers_[key];
                },
                session.config.log.join_window} {}

  void add(const Choice& choice) {
    const ChosenFrom* search =
        choice.search && (choice.search->is_vouched || session_.config.learning.trusts_anyone)
            ? choice.search.get()
            : nullptr;
    const std::string& user_id =
        choice.user_id.empty() && search != nullptr ? search->user_id : choice.user_id;
    const feedback::HireReport& report = choice.report;
    if ((user_id.empty() && search == nullptr) ||
        is_erased(session_.store, user_id, search_log::dated_by(choice.search_id, report.at)))
      return;
    // With no id, all who search from one cell are taken for one user.
    Ledger& ledger = ledger_of(user_id.empty() ? text::stable_hash(codec::encode(search->cell))
                                               : feedback::key_of_user(secret_, user_id));
    if (choice.is_withdrawn) return ledger.withdraw_hire(report, totals_);

    const Key provider = feedback::key_of_provider(report.provider_id);
    if (!std::ranges::contains(session_.config.learning.exclusions.users, user_id)) {
      if (search != nullptr && search->page.time > oldest_kept())
        ledger.add_choice(search->page, provider, choice.label, totals_);
      if (!report.names_search) ledger.add_choice(report.at, provider, choice.label, totals_);
    }
    const bool is_user_sure = !choice.user_id.empty() || (!user_id.empty() && search->is_vouched);
    if (choice.label < kHire || !is_user_sure || report.at <= oldest_kept()) return;
    feedback::HireReport hire = report;
    hire.generation = providers_[provider].generation;
    ledger.add_hire(std::move(hire));
  }

  void forget(std::string_view user_id) {
    Ledger& ledger = ledgers_[feedback::key_of_user(secret_, user_id)];
    std::exchange(ledger, {}).take_back(totals_);
  }

  void age(Kind kind, Key key) {
    if (kind == Kind::user_ledger) return void(ledger_of(key));
    // A week's fading is too little to be worth a write.
    if (TrackRecord& record = providers_[key]; abs(totals_.now - record.as_of) > std::chrono::weeks(1))
      record.fade_to(totals_.now);
  }

  void save() {
    Edits<feedback::UserHistory> histories(session_.store, Kind::user_history);
    ledgers_.save(&Ledger::is_empty,
                  [&](Key key, const Ledger& ledger) { histories[key] = ledger.history(); });
    histories.save([](const feedback::UserHistory& history) { return history == feedback::UserHistory(); });
    providers_.save(&TrackRecord::has_faded_away);
    if (has_moved_totals_) engine::save(session_.store, Kind::feedback_state, kPositionsKey, positions_);
  }

 private:
  using Positions = std::array<TrackRecord, feedback::kPositions>;

  Time oldest_kept() const { return totals_.now - session_.config.log.retention; }

  Ledger& ledger_of(Key user) {
    Ledger& ledger = ledgers_[user];
    ledger.expire(totals_.now, session_.config.log.retention);
    return ledger;
  }

  Session& session_;
  const std::string secret_;
  Edits<Ledger> ledgers_{session_.store, Kind::user_ledger};
  Edits<TrackRecord> providers_{session_.store, Kind::track_record};
  Positions positions_;
  bool has_moved_totals_ = false;
  const feedback::Totals totals_;
};

}  // namespace

void add_choices(Session& session, std::span<const Choice> choices) {
  Books books(session);
  for (const Choice& choice : choices) books.add(choice);
  books.save();
}

void forget_user(Session& session, std::string_view user_id) {
  Books books(session);
  books.forget(user_id);
  books.save();
}

void forget_provider(store::Store& store, std::string_view id) {
  bool has_records = false;
  store.scan_page(Kind::feedback_state, "", 1, [&](const store::Record&) { has_records = true; });
  if (!has_records) return;
  Edits<TrackRecord> providers(store, Kind::track_record);
  TrackRecord& record = providers[feedback::key_of_provider(id)];
  record = {.as_of = record.as_of, .generation = record.generation + 1};
  providers.save(&TrackRecord::has_faded_away);
}

std::optional<AgeingPosition> age_records(Session& session, const AgeingPosition& from) {
  constexpr std::size_t kRecordsAtOnce = 200;
  std::vector<std::string> keys;
  session.store.scan_page(from.kind, from.key, kRecordsAtOnce,
                          [&](const store::Record& record) { keys.emplace_back(record.key); });
  Books books(session);
  for (const std::string& key : keys) books.age(from.kind, codec::decode<Key>(key));
  books.save();
  if (keys.size() == kRecordsAtOnce) return AgeingPosition{from.kind, keys.back() + '\0'};
  return from.kind == Kind::user_ledger ? std::optional(AgeingPosition{Kind::track_record}) : std::nullopt;
}

store::KindSet kinds_of_feedback() { return bit_of(Kind::track_record) | bit_of(Kind::user_history); }

void follow_record(const store::Record& record, feedback::Records& records) {
  if (record.kind == Kind::track_record) {
    const auto key = codec::decode<Key>(record.key);
    if (record.body.empty()) return records.providers.erase(key);
    const auto track = codec::decode<TrackRecord>(record.body);
    records.providers.set(key, {track.lifts(), track.generation});
  } else if (record.kind == Kind::user_history) {
    const auto key = codec::decode<Key>(record.key);
    record.body.empty() ? records.users.erase(key)
                        : records.users.set(key, std::make_shared<feedback::UserHistory>(
                                                     codec::decode<feedback::UserHistory>(record.body)));
  }
}

feedback::Records load_feedback(store::Store& store) {
  feedback::Records records{.secret = std::make_shared<std::string>(store.get(Kind::setting, kSecretKey))};
  for (const Kind kind : {Kind::track_record, Kind::user_history})
    store.scan_kind(kind, [&](const store::Record& record) { follow_record(record, records); });
  return records;
}

}  // namespace cerca::engine
