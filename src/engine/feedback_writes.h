#pragma once

#include "engine/choices.h"
#include "engine/session.h"

// Providers' and users' records in the store. Searches get them by the change feed, like all else.
namespace cerca::engine {

// Adding one again changes nothing.
void add_choices(Session& session, std::span<const Choice> choices);

// With all that they added to providers' records.
void forget_user(Session& session, std::string_view user_id);

// Whoever takes its id starts with no record, and no customers.
void forget_provider(store::Store& store, std::string_view id);

// How far a pass over all the records has come.
struct AgeingPosition {
  store::Kind kind = store::Kind::user_ledger;
  std::string key;
};

// Fades or expires the next few. Returns nothing when the pass is over.
std::optional<AgeingPosition> age_records(Session& session, const AgeingPosition& from);

// The kinds that `follow_record` takes.
store::KindSet kinds_of_feedback();
void follow_record(const store::Record& record, feedback::Records& records);
feedback::Records load_feedback(store::Store& store);

}  // namespace cerca::engine
