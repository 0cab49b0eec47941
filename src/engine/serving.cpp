// A search from the engine's side: which arm answers, and what goes to the log. Also the log's other writes.
#include <unordered_set>

#include "engine/core.h"
#include "engine/writes.h"
#include "search/search.h"
#include "text/check.h"

namespace cerca {
namespace {

using engine::Experiment;
using store::LogKind;

// Those with no user get the control, as does the home side of an interleaved page.
std::uint8_t variant_of(const std::optional<Experiment>& experiment, std::string_view user_id) {
  if (!experiment || experiment->kind != Experiment::Kind::split || user_id.empty()) return 0;
  return text::stable_hash(user_id, text::stable_hash(experiment->name)) >> 63;
}

const search::View& view_for(const engine::Snapshot& snapshot, const SearchRequest& request) {
  const std::optional<Experiment>& experiment = snapshot.state->experiment;
  return snapshot.views[experiment && request.log ? 1 + variant_of(experiment, request.user_id) : 0];
}

search::View previewed(const engine::Snapshot& snapshot, const std::string& patch,
                       const OpenOptions& options) {
  search::View view = snapshot.view();
  view.config = config::varied(*view.config, patch);
  if (snapshot.state->index_settings(*view.config, options.untrusted_callers) != view.index.settings) {
    throw Error::invalid(
        "preview",
        "cannot change reputation or candidates.resolution, which take a new index; an experiment can");
  }
  if (view.config->catalog != snapshot.view().config->catalog)
    view.derived = std::make_shared<search::Derived>();
  if (const auto model = view.config->learning.model; model != snapshot.view().config->learning.model) {
    if (!model || (*model != 0 && !snapshot.state->models.contains(*model)))
      throw Error::invalid("preview", "can choose only the formula, or a model that is in use");
    view.model = *model == 0 ? nullptr : snapshot.state->models.at(*model);
  }
  return view;
}

// The batch without the records for which `erases` is true, or nothing if there are none.
std::optional<std::string> without(std::string_view body, const std::function<bool(codec::Reader&)>& erases,
                                   std::size_t& erased) {
  std::string kept;
  const std::size_t before = erased;
  for (codec::Reader reader(body); !reader.at_end();) {
    const std::string_view from = reader.rest();
    if (erases(reader)) {
      ++erased;
    } else {
      kept += from.substr(0, from.size() - reader.rest().size());
    }
  }
  return erased > before ? std::optional(std::move(kept)) : std::nullopt;
}

}  // namespace

void engine::check_event(const Event& event, Time now) {
  text::check_id("provider_id", event.provider_id);
  text::check_text("user_id", event.user_id, text::kMaxNameBytes);
  text::check_text("category", event.category, text::kMaxNameBytes);
  if (event.search_id.empty() && event.user_id.empty())
    throw Error::invalid("search_id", "is required, unless user_id stands for it");
  if (!event.search_id.empty() && !engine::SearchId::parse(event.search_id))
    throw Error::invalid("search_id", "is not one that a search gave");
  if (event.stars) text::check_range("stars", *event.stars, 1, 5);
  if (event.at) text::check_past_time("at", *event.at, now);
}

SearchResponse Engine::search(const SearchRequest& request) const {
  const engine::SnapshotPtr snapshot = core_->snapshot();
  const engine::State& state = *snapshot->state;
  const bool logs = request.log && request.preview.empty() && core_->options().log;
  search::Context context{.now = request.at && !logs ? *request.at : core_->now(),
                          .secret = state.secret,
                          .model_failures = &core_->model_failures};
  if (!request.preview.empty())
    return search::search(previewed(*snapshot, request.preview, core_->options()), request, context);
  if (!logs) return search::search(snapshot->view(), request, context);

  const Experiment* experiment = state.experiment && !request.user_id.empty() ? &*state.experiment : nullptr;
  if (experiment != nullptr && experiment->kind == Experiment::Kind::interleave)
    context.rival = &snapshot->views[2];

  engine::LogWriter& log = core_->log();
  const engine::SearchId id{context.now, log.next_serial()};
  const auto keep = [&](search::Impression& impression) {
    impression.serial = id.serial;
    impression.config_version = state.current.version;
    if (experiment != nullptr) impression.experiment = experiment->name;
    impression.variant = variant_of(state.experiment, request.user_id);
    thread_local std::string bytes;
    bytes.clear();
    codec::Writer writer(bytes);
    writer(request, impression);
    log.push(LogKind::searches, id.time, bytes, 1);
  };
  context.on_served = std::cref(keep);
  SearchResponse response = search::search(view_for(*snapshot, request), request, context);
  response.search_id = id.text();
  return response;
}

Diagnosis Engine::diagnose(std::string_view provider_id, const SearchRequest& request) const {
  const engine::SnapshotPtr snapshot = core_->snapshot();
  const search::View view = request.preview.empty() ? view_for(*snapshot, request)
                                                    : previewed(*snapshot, request.preview, core_->options());
  if (const index::Card* card = view.index.find(provider_id))
    return search::diagnose(view, *card, request, core_->now());
  core_->read([&](store::Store& store) { engine::StoredProvider(store, provider_id).require_live("id"); });
  return {Diagnosis::Rule::inactive, "it is not active"};
}

void Engine::record(std::span<const Event> events) {
  const Time now = core_->now();
  std::string bytes;
  for (Event event : events) {
    engine::check_event(event, now);
    if (!event.at) event.at = now;
    bytes += codec::encode(event);
  }
  if (core_->log().is_refusing())
    throw Error(Error::Kind::unavailable,
                "the log cannot be written, as its store is out of reach or its disk nearly full; send these "
                "events again later");
  if (!events.empty() && !core_->log().push(LogKind::events, now, bytes, events.size())) {
    throw Error(Error::Kind::unavailable, "the log's queue is full; send these events again shortly");
  }
}

std::size_t Engine::erase_user(const std::string& user_id) {
  text::check_id("user_id", user_id);
  core_->flush_log();
  std::size_t erased = 0;
  std::unordered_set<std::string> their_searches;
  SearchRequest request;
  search::Impression impression;
  Event event;
  const auto is_their_search = [&](codec::Reader& reader) {
    reader(request, impression);
    if (request.user_id == user_id)
      their_searches.insert(engine::SearchId{impression.time, impression.serial}.text());
    return request.user_id == user_id;
  };
  const auto is_their_event = [&](codec::Reader& reader) {
    reader(event);
    return event.user_id == user_id || their_searches.contains(event.search_id);
  };
  if (const auto log = core_->backend().connect_log(false)) {
    log->rewrite([&](const store::LogBatch& batch) {
      return batch.kind == LogKind::searches ? without(batch.body, is_their_search, erased)
                                             : without(batch.body, is_their_event, erased);
    });
  }

  // The rating itself stays: it is part of its provider's record.
  core_->commit([&](engine::Session& session) {
    std::vector<std::pair<std::string, engine::RatingRecord>> theirs;
    session.store.scan_kind(store::Kind::rating, [&](const store::Record& record) {
      auto rating = codec::decode<engine::RatingRecord>(record.body);
      if (rating.user_id == user_id || their_searches.contains(rating.search_id))
        theirs.emplace_back(record.key, std::move(rating));
    });
    for (auto& [id, rating] : theirs) {
      rating.user_id.clear();
      rating.search_id.clear();
      engine::save(session.store, store::Kind::rating, id, rating);
    }
    erased += theirs.size();
  });
  return erased;
}

}  // namespace cerca
