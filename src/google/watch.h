#pragma once

#include <map>
#include <optional>
#include <unordered_set>

#include "google/wire.h"

namespace cerca::google {

using Ids = std::unordered_set<std::string>;

// What one Listen stream has said so far: a function of its messages alone.
struct Watch {
  enum class Step { wait, apply, start_again };

  Ids ids;  // Of all the documents, the staged ones included.
  // Staged since the last snapshot: each document's JSON, or nothing if it is gone.
  std::map<std::string, std::optional<std::string>> changes;
  bool is_full_set = true;  // The changes are all that there is.
  bool is_current = false;

  Step take(ListenMessage& message) {
    using enum ListenMessage::Kind;
    switch (message.kind) {
      case changed:
        ids.insert(message.id);
        changes[message.id] = std::move(message.json);
        return Step::wait;
      case removed:
        ids.erase(message.id);
        changes[message.id] = std::nullopt;
        return Step::wait;
      case reset: *this = {}; return Step::wait;
      case current: is_current = true; return Step::wait;
      case count: return message.count == ids.size() ? Step::wait : Step::start_again;
      case consistent: return is_current ? Step::apply : Step::wait;
      default: return Step::wait;
    }
  }

  void unstage() {
    changes.clear();
    is_full_set = false;
  }
};

}  // namespace cerca::google
