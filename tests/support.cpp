#include "support.h"

#include <cstdlib>

#include "store/postgres.h"
#include "text/hash.h"

namespace cerca::test {

Place north_of(Place place, double km) { return {place.lat + km / 111.19492664455873, place.lon}; }

Provider plumber(std::string id, Place place) {
  return {.id = std::move(id), .place = place, .listings = {{"plomería", "destapes", 45000}}};
}

ProviderSource source_of(std::vector<Provider> providers) {
  return [providers = std::move(providers), next = 0UZ]() mutable {
    return next < providers.size() ? std::optional(as_update(providers[next++])) : std::nullopt;
  };
}

Ids ids_of(const SearchResponse& response) {
  Ids ids;
  for (const SearchResult& result : response.results) ids.push_back(result.id);
  return ids;
}

std::vector<Provider> all_providers(const Engine& engine) {
  std::vector<Provider> providers;
  engine.for_each_provider([&](const Provider& provider) { providers.push_back(provider); });
  return providers;
}

std::string error_of(const std::function<void()>& action) {
  try {
    action();
    return "";
  } catch (const Error& error) {
    return error.what();
  }
}

TempFolder::TempFolder() {
  std::string pattern = std::filesystem::temp_directory_path() / "cerca test XXXXXX";
  path_ = mkdtemp(pattern.data());
}

TempFolder::~TempFolder() { std::filesystem::remove_all(path_); }

bool is_on_postgres() { return std::getenv("CERCA_TEST_POSTGRES") != nullptr; }

std::string TempFolder::store(const std::string& name) const {
  const char* url = std::getenv("CERCA_TEST_POSTGRES");
  if (url == nullptr) return path_ / name;
  const std::string schema = "s" + std::to_string(text::stable_hash((path_ / name).string()));
  store::postgres::Connection(url).start("SET client_min_messages = error; CREATE SCHEMA IF NOT EXISTS " +
                                         schema);
  return url + ("?options=-csearch_path%3D" + schema);
}

}  // namespace cerca::test
