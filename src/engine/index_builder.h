#pragma once

#include <functional>
#include <future>
#include <thread>

#include "index/writer.h"
#include "store/store.h"

namespace cerca::engine {

struct BuiltIndex {
  index::Writer writer;
  store::Seq seq;  // It has the store's providers as they were at this point of the feed.
};

// Of every provider, within the caller's transaction.
BuiltIndex build_index(store::Store& store, const index::Settings& settings,
                       const std::stop_token& stop = {});

// Builds one index at a time, in the background:
//
//   idle --start--> building --take--> idle
//                      |abandon
//                   abandoned --take--> idle
class IndexBuilder {
 public:
  // `on_finished` is called from the builder's thread, when `take` has something to give.
  IndexBuilder(store::Backend& backend, std::function<void()> on_finished)
      : backend_(backend), on_finished_(std::move(on_finished)) {}

  bool is_idle() const { return stage_ == Stage::idle; }
  void start(const index::Settings& settings);
  // What is being built is no longer of use. It does not wait.
  void abandon();
  // The index, if one has been finished and is still wanted. Throws what the build threw.
  std::optional<BuiltIndex> take();

 private:
  enum class Stage { idle, building, abandoned };

  store::Backend& backend_;
  std::function<void()> on_finished_;
  Stage stage_ = Stage::idle;
  std::future<BuiltIndex> result_;
  std::jthread thread_;
};

}  // namespace cerca::engine
