#pragma once

namespace cerca::google {
class Firestore;
class Publisher;
}  // namespace cerca::google

namespace cerca::server {

// What the server is joined to, besides its store.
struct Deployment {
  const google::Firestore* firestore = nullptr;
  google::Publisher* pubsub = nullptr;
  // Its store is only a copy of Firestore, in memory, so whatever is written to it would be lost.
  bool is_stateless = false;
};

}  // namespace cerca::server
