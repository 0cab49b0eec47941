#include "support.h"

#include <cstdlib>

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

}  // namespace cerca::test
