#pragma once

#include "cerca/firestore.h"
#include "cerca/pubsub.h"

namespace cerca::server {

// What the server is joined to, besides its store.
struct Deployment {
  const Firestore* firestore = nullptr;
  PubSub* pubsub = nullptr;
  // Its store is only a copy of Firestore, in memory, so whatever is written to it would be lost.
  bool is_stateless = false;
};

}  // namespace cerca::server
