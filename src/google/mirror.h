#pragma once

#include <memory>

#include "engine/session.h"
#include "google/mapping.h"
#include "google/records.h"
#include "google/watch.h"

namespace cerca::google {

// The store's side of a target: what its documents become.
class Mirror {
 public:
  virtual ~Mirror() = default;

  virtual std::string_view position_key() const = 0;
  // Besides the documents themselves, all that the result depends on.
  virtual std::string rules() const = 0;
  virtual std::string market(const config::Config& config) const = 0;
  // The documents that the store has, so that a stream can resume. Nothing if all are to be read each time.
  virtual std::optional<Ids> stored_ids(store::Store& store) const = 0;
  // A bad document is listed, and is no failure. A conflict refuses the whole snapshot.
  virtual void apply(engine::Session& session, const Watch& watch, Position& position) const = 0;
};

// `on_read` is shown each document.
std::unique_ptr<Mirror> mirror_of_providers(Mapping mapping,
                                            std::function<void(std::string_view json)> on_read);
std::unique_ptr<Mirror> mirror_of_weights();

// Keeps every value, and makes it the store's own. Returns how many providers that was.
std::size_t release(engine::Session& session);

}  // namespace cerca::google
