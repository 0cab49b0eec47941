#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "config/patches.h"
#include "engine/reads.h"
#include "engine/synced.h"
#include "words/catalog_check.h"

namespace cerca::engine {
namespace {

void keep_synced_settings(Session& session, const config::Config& changed) {
  const std::vector<std::string> synced = config::paths_in(load_synced_settings(session.store).patch);
  for (const std::string& path : config::paths_in(config::difference(session.config.json, changed.json))) {
    const auto overlaps = [&](const std::string& owned) {
      return owned == path || owned.starts_with(path + ".") || path.starts_with(owned + ".");
    };
    if (std::ranges::any_of(synced, overlaps)) {
      throw Error("setting_is_synced", {{"field", path}});
    }
  }
}

// Says how many stored values cannot be read as the fields that are newly declared.
std::vector<std::string> unreadable_values(Session& session, const config::Config& changed) {
  std::vector<config::DeclaredField> added = changed.fields;
  std::erase_if(added,
                [&](const auto& field) { return std::ranges::contains(session.config.fields, field); });
  if (added.empty()) return {};
  std::vector<std::size_t> counts(added.size());
  const schema::DeclaredReader reader(added, changed.market);
  for_each_live_provider(session.store, [&](const Provider& provider) {
    reader.for_each_value(provider, [&](const schema::Field& field, const auto& value) {
      if (!value) ++counts[field.declared_number - 1];
    });
  });
  std::vector<std::string> notices;
  for (const auto& [field, count] : std::views::zip(added, counts)) {
    if (count == 0) continue;
    notices.push_back(fmt::format("{} stored {} of {} cannot be read as a {}, and {} as missing", count,
                                  count == 1 ? "value" : "values", field.name,
                                  config::DeclaredField::kTypeNames[field.type],
                                  count == 1 ? "counts" : "count"));
  }
  return notices;
}

// Text that was stored before its field was declared is read by the market's locale and time zone.
std::vector<std::string> reread_values(Session& session, const config::Config& changed) {
  if (changed.fields.empty() || changed.market == session.config.market) return {};
  using Values = std::map<std::string_view, std::optional<schema::DeclaredValue>>;
  const auto values_of = [](const schema::DeclaredReader& reader, const Provider& provider) {
    Values values;
    reader.for_each_value(provider,
                          [&](const schema::Field& field, const auto& value) { values[field.name] = value; });
    return values;
  };
  const schema::DeclaredReader before(changed.fields, session.config.market);
  const schema::DeclaredReader after(changed.fields, changed.market);
  std::map<std::string_view, std::size_t> counts;
  for_each_live_provider(session.store, [&](const Provider& provider) {
    for (Values were = values_of(before, provider); const auto& [name, value] : values_of(after, provider)) {
      if (were[name] != value) ++counts[name];
    }
  });
  std::vector<std::string> notices;
  notices.reserve(counts.size());
  for (const auto& [name, count] : counts) {
    notices.push_back(fmt::format("{} stored {} of {} {} read differently in this market", count,
                                  count == 1 ? "value" : "values", name, count == 1 ? "is" : "are"));
  }
  return notices;
}

std::vector<std::string> catalog_notices(const Session& session, const config::Config& changed) {
  constexpr std::size_t kMostNamed = 10;
  if (changed.words_digest == session.config.words_digest) return {};
  std::vector<std::string> faults = words::faults_of_catalog(changed);
  if (faults.size() <= kMostNamed + 1) return faults;
  faults[kMostNamed] = fmt::format("the catalog has {} more such synonyms", faults.size() - kMostNamed);
  faults.resize(kMostNamed + 1);
  return faults;
}

ConfigVersion save_config(Session& session, const config::Config& changed) {
  if (changed.json == session.config.json) return load_config(session.store, session.config_version);
  schema::check_declared_names(changed.fields);
  std::vector<std::string> notices = unreadable_values(session, changed);
  if (!session.config.fields.empty()) notices.append_range(reread_values(session, changed));
  notices.append_range(catalog_notices(session, changed));
  if (std::string notice = check_ranking(session, changed); !notice.empty())
    notices.push_back(std::move(notice));
  ConfigVersion saved{session.config_version + 1, session.now, changed.json,
                      fmt::to_string(fmt::join(notices, "; "))};
  if (const auto experiment = load_running_experiment(session.store)) {
    try {
      for (const Variant& variant : experiment->variants) config::varied(changed, variant.patch);
    } catch (const Error& error) {
      throw error.within("in_running_experiment", {{"experiment", experiment->name}});
    }
  }
  if (session.config_version > 0) {
    ConfigRecord earlier{load_config(session.store, session.config_version), true};
    earlier.saved.json = config::difference(changed.json, session.config.json);
    save(session.store, store::Kind::config, numbered_key(session.config_version), earlier);
  }
  save(session.store, store::Kind::config, numbered_key(saved.version), ConfigRecord{saved});
  save(session.store, store::Kind::setting, kConfigVersionKey, saved.version);
  return saved;
}

}  // namespace

std::string check_ranking(Session& session, const config::Config& changed) {
  const std::int64_t model = changed.learning.model.value_or(load_live_models(session.store).live());
  if (model == kFormula) return {};
  load_model_body(session.store, model);
  if (changed.weights[0] == session.config.weights[0]) return {};
  return fmt::format("model {} sets the order, so the relevance weights only choose its {} candidates", model,
                     changed.learning.window);
}

ConfigVersion configure(Session& session, const ConfigChange& change) {
  if (change.if_version && *change.if_version != session.config_version) {
    throw Error("config_version_changed",
                {{"version", session.config_version}, {"expected", *change.if_version}});
  }
  const config::ConfigPtr changed =
      config::patched(change.replace ? *config::defaults() : session.config, change.json);
  keep_synced_settings(session, *changed);
  return save_config(session, *changed);
}

void sync_settings(Session& session, const std::string& patch) {
  const SyncedSettings last = load_synced_settings(session.store);
  if (patch == last.patch) return;
  const std::string local = config::overlaid(session.config.json, last.undo);
  save_config(session, *config::parse(config::overlaid(local, patch)));
  save(session.store, store::Kind::sync, kSyncedSettingsKey,
       SyncedSettings{patch, config::inverse_of(patch, local)});
}

}  // namespace cerca::engine
