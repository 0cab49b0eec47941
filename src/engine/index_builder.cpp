#include "engine/index_builder.h"

#include "engine/reads.h"
#include "text/assert.h"

namespace cerca::engine {

BuiltIndex build_index(store::Store& store, const index::Settings& settings, const std::stop_token& stop) {
  BuiltIndex built{index::Writer(settings), store.last_seq()};
  for_each_live_provider(store, [&](const Provider& provider) {
    if (stop.stop_requested()) throw Error("engine_closing");
    built.writer.load(provider);
  });
  built.writer.finish_loading();
  return built;
}

void IndexBuilder::start(const index::Settings& settings) {
  CERCA_ASSERT(is_idle());
  std::packaged_task<BuiltIndex(std::stop_token)> task([this, settings](const std::stop_token& stop) {
    const auto store = backend_.connect();
    const store::Transaction reading(*store, store::Access::read);
    return build_index(*store, settings, stop);
  });
  result_ = task.get_future();
  thread_ = std::jthread([this, task = std::move(task)](const std::stop_token& stop) mutable {
    task(stop);
    on_finished_();
  });
  stage_ = Stage::building;
}

void IndexBuilder::abandon() {
  if (is_idle()) return;
  thread_.request_stop();
  stage_ = Stage::abandoned;
}

std::optional<BuiltIndex> IndexBuilder::take() {
  if (is_idle() || result_.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
    return std::nullopt;
  std::future<BuiltIndex> finished = std::move(result_);
  if (std::exchange(stage_, Stage::idle) == Stage::abandoned) return std::nullopt;
  return finished.get();
}

}  // namespace cerca::engine
