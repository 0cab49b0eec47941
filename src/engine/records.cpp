#include "engine/records.h"

// Every open and import runs these for each provider, so they are compiled once, whole.
namespace cerca::engine {

[[gnu::flatten]] void decode_provider(std::string_view id, std::string_view body, ProviderRecord& into) {
  into.provider.id = id;
  codec::Reader reader(body);
  reader(into);
}

[[gnu::flatten]] std::string encode_provider(const ProviderRecord& record) { return codec::encode(record); }

}  // namespace cerca::engine
