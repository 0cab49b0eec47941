#include "engine/core.h"
#include "search/search.h"
#include "text/fold.h"

namespace cerca {
namespace {

using engine::State;

// Whole categories, so that each trade's mean price is the marketplace's.
index::Index index_of_category(store::Store& store, const State& state, const OpenOptions& options,
                               std::string_view category) {
  const config::Config& config = *state.current.config;
  std::vector<std::string> wanted{text::fold(category)};
  for (const config::Affinity& affinity : config.related_to(wanted[0]))
    wanted.push_back(affinity.folded_category);
  text::Map<bool> spellings;
  const auto is_wanted = [&](const Listing& listing) {
    const auto [spelling, is_new] = spellings.try_emplace(listing.category);
    if (is_new) spelling->second = std::ranges::contains(wanted, text::fold(listing.category));
    return spelling->second;
  };
  index::Settings settings = state.index_settings(state.current.config, options.untrusted_callers);
  settings.words = {};
  index::Writer writer(std::move(settings));
  engine::for_each_live_provider(store, [&](const Provider& provider) {
    if (std::ranges::any_of(provider.listings, is_wanted)) writer.load(provider);
  });
  writer.finish_loading();
  return writer.index();
}

}  // namespace

SearchResponse Engine::search_once(const SearchRequest& request) const {
  const auto search_everything = [&] {
    SearchRequest unlogged = request;
    unlogged.log = false;
    return search(unlogged);
  };
  if (request.category.empty() || !request.text.empty() || !request.preview.empty() || request.facets ||
      !request.facet_fields.empty())
    return search_everything();
  check_request(request);
  SearchResponse response = core_->read([&](store::Store& store) {
    State state;
    state.refresh(store, core_->options());
    const bool needs_records = state.arms[0].model || request.explain || !request.user_id.empty();
    search::View view =
        state.view(state.arms[0], index_of_category(store, state, core_->options(), request.category),
                   needs_records ? engine::load_feedback(store) : feedback::Records());
    search::fill_mean_prices(view);
    return search::search(view, request, {.now = now(), .secret = state.secret});
  });
  // A notice speaks of the whole marketplace.
  if (response.notice) return search_everything();
  return response;
}

}  // namespace cerca
