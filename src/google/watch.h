#pragma once

#include "cerca/sync.h"
#include "google/wire.h"

namespace cerca::google {

// What one Listen stream has said so far: a function of its messages alone.
struct Watch {
  enum class Step { wait, apply, start_again };

  SyncSnapshot staged;
  bool is_current = false;

  Step take(ListenMessage& message) {
    using enum ListenMessage::Kind;
    switch (message.kind) {
      case changed:
        staged.ids.insert(message.id);
        staged.changes[message.id] = std::move(message.json);
        return Step::wait;
      case removed:
        staged.ids.erase(message.id);
        staged.changes[message.id] = std::nullopt;
        return Step::wait;
      case reset: *this = {}; return Step::wait;
      case current: is_current = true; return Step::wait;
      case count: return message.count == staged.ids.size() ? Step::wait : Step::start_again;
      case consistent:
        staged.read_time_us = message.read_time_us;
        staged.resume_token = std::move(message.resume_token);
        return is_current ? Step::apply : Step::wait;
      default: return Step::wait;
    }
  }

  void unstage() {
    staged.changes.clear();
    staged.is_full_set = false;
  }
};

}  // namespace cerca::google
