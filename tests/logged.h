#pragma once

#include <fmt/format.h>

#include "cerca/dataset.h"
#include "cerca/learning.h"
#include "support.h"

namespace cerca::test {

// Thirty plumbers, p00 the nearest and dearest, in a store that keeps a log.
class Logged : public Marketplace {
 protected:
  using Labels = std::vector<std::uint8_t>;
  using enum Event::Type;

  Logged() {
    open();
    std::vector<Provider> providers;
    for (int i = 0; i < 30; ++i) {
      providers.push_back(plumber(fmt::format("p{:02}", i), north_of(kUser, 0.1 * i)));
      providers.back().listings[0].price = 60000 - 1000 * i;
    }
    engine.import(source_of(providers));
  }
  ~Logged() override { engine = Engine::open(":memory:"); }

  void open(const std::string& name = "db", bool updates_records = true) {
    OpenOptions logging = options();
    logging.updates_records = updates_records;
    logging.log = true;
    logging.onnx_runtime = onnx_runtime();
    logging.on_trouble = [this](const Error& error) {
      const std::lock_guard lock(mutex);
      troubles += error.what();
    };
    engine = Engine::open(folder.store(name), logging);
  }

  std::string search_as(const std::string& user, int limit = 3) {
    return engine.search({.near = kUser, .limit = limit, .user_id = user}).search_id;
  }
  void record(const Event& event) { engine.record(std::span(&event, 1)); }

  std::vector<Labels> labels() const {
    std::vector<Labels> all;
    SearchHistory(engine).for_each(
        [&](const LabeledSearch& served) { all.emplace_back(served.labels.begin(), served.labels.end()); });
    return all;
  }

  TempFolder folder;
  std::mutex mutex;
  std::string troubles;
};

}  // namespace cerca::test
