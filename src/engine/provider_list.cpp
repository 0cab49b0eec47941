// Pages through the store's providers. The inactive are in no index, so a filter and words are tried on each
// batch as it is read.
#include "codec/secrets.h"
#include "engine/core.h"
#include "index/writer.h"
#include "search/filter_terms.h"
#include "search/interpretation.h"
#include "text/check.h"

namespace cerca {
namespace {

// A cursor is the id that the next page starts at.
std::string first_id_of(const std::string& cursor) {
  const std::optional<std::string> id = codec::from_base64url(cursor);
  if (!id || id->size() > text::kMaxNameBytes) throw Error("bad_cursor", {{"field", "cursor"}});
  return *id;
}

void keep_those_who_pass(std::string_view filter, const config::Config& config, index::Settings settings,
                         Time now, std::vector<Provider>& providers) {
  settings.words = {};
  index::Writer writer(std::move(settings));
  std::vector<index::Ref<const index::IndexedProvider>> indexed;
  indexed.reserve(providers.size());
  for (const Provider& provider : providers) indexed.push_back(writer.make_indexed(provider));
  const index::Predicate predicate =
      index::all_of(search::resolve_filter(filter, {writer.index(), config, false}, now).terms);
  const std::optional<hours::Moment> no_moment;
  std::vector<Provider> passed;
  for (std::size_t i = 0; i < providers.size(); ++i) {
    const auto passes = [&](const index::IndexedListing& listing) {
      return holds(predicate, {writer.index(), *indexed[i], listing, no_moment});
    };
    if (std::ranges::any_of(indexed[i]->listings(), passes)) passed.push_back(std::move(providers[i]));
  }
  providers = std::move(passed);
}

// Passes those whose texts have every word, and those of the trade that the words name who have the rest.
class WordTest {
 public:
  WordTest(const search::View& view, const std::string& text, Time now)
      : view_(view),
        request_{.text = text, .prefix = true},
        as_search_(view, request_, now, search::Interpretation::As::search),
        as_name_(view, request_, now, search::Interpretation::As::name) {}

  void keep_those_who_pass(std::vector<Provider>& providers) const {
    index::Writer writer(view_.index.settings, view_.index.text.phrasebook);
    for (const Provider& provider : providers) {
      if (view_.index.find(provider.id) != nullptr) continue;
      Provider as_active = provider;
      as_active.active = true;
      writer.load(as_active);
    }
    writer.finish_loading();
    const index::WordSearch among_active(view_.index.text, as_name_.typed, as_name_.roles, 0);
    const index::WordSearch among_others(writer.index().text, as_name_.typed, as_name_.roles, 0);
    std::erase_if(providers, [&](const Provider& provider) {
      const index::IndexedProvider* active = view_.index.find(provider.id);
      const words::Evidence evidence = active != nullptr
                                           ? among_active.evidence_of(*active)
                                           : among_others.evidence_of(*writer.index().find(provider.id));
      const words::WordSet needed = (is_of_trade(provider) ? as_search_ : as_name_).roles.distinctive;
      return as_name_.typed.size() == 0 || (needed & ~evidence.anywhere.at_all) != 0;
    });
  }

 private:
  bool is_of_trade(const Provider& provider) const {
    const std::optional<Meaning>& trade = as_search_.understood.trade;
    return trade && std::ranges::any_of(provider.listings, [&](const Listing& listing) {
             return text::fold(listing.category) == text::fold(trade->category);
           });
  }

  const search::View& view_;
  const SearchRequest request_;
  const search::Interpretation as_search_;
  const search::Interpretation as_name_;
};

}  // namespace

ProviderPage Engine::list_providers(const ProviderListRequest& request) const {
  text::check_range("limit", request.limit, 1, kMaxLimit);
  text::check_text("filter", request.filter, kMaxFilterBytes);
  text::check_text("q", request.text, text::kMaxNameBytes);
  const auto limit = static_cast<std::size_t>(request.limit);
  const Time now = core_->now();
  const engine::SnapshotPtr snapshot = text::trim(request.text).empty() ? nullptr : core_->snapshot();
  const auto words = snapshot ? std::make_unique<WordTest>(snapshot->view(), request.text, now) : nullptr;
  const std::size_t batch_size = request.filter.empty() && !words ? limit + 1 : 2000;
  ProviderPage page;
  core_->read([&](store::Store& store) {
    engine::State state;
    if (!request.filter.empty()) state.refresh_settings(store);
    std::string from = first_id_of(request.cursor);
    for (std::size_t read = batch_size; read == batch_size && page.providers.size() <= limit;) {
      std::vector<Provider> batch;
      read = 0;
      store.scan_page(store::Kind::provider, std::string(from), batch_size, [&](const store::Record& record) {
        ++read;
        from.assign(record.key).push_back('\0');
        engine::ProviderRecord decoded;
        engine::decode_provider(record.key, record.body, decoded);
        if (!decoded.deleted) batch.push_back(std::move(decoded.provider));
      });
      if (words) words->keep_those_who_pass(batch);
      if (!request.filter.empty()) {
        const config::ConfigPtr& config = state.current.config;
        keep_those_who_pass(request.filter, *config,
                            state.index_settings(config, core_->options().untrusted_callers), now, batch);
      }
      std::ranges::move(batch, std::back_inserter(page.providers));
    }
  });
  if (page.providers.size() > limit) {
    page.next_cursor = codec::to_base64url(page.providers[limit].id);
    page.providers.resize(limit);
  }
  return page;
}

}  // namespace cerca
