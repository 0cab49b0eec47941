// Pages through the store's providers. The inactive are in no index, so a filter is tried on each as it is
// read.
#include "codec/secrets.h"
#include "engine/core.h"
#include "index/writer.h"
#include "search/filter_terms.h"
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

}  // namespace

ProviderPage Engine::list_providers(const ProviderListRequest& request) const {
  text::check_range("limit", request.limit, 1, kMaxLimit);
  text::check_text("filter", request.filter, kMaxFilterBytes);
  const auto limit = static_cast<std::size_t>(request.limit);
  const std::size_t batch_size = request.filter.empty() ? limit + 1 : 2000;
  const Time now = core_->now();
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
      if (!request.filter.empty()) {
        const config::Config& config = *state.current.config;
        keep_those_who_pass(request.filter, config,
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
