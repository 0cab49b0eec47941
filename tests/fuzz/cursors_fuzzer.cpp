// A search's query string and, on a second line, bytes to mix into its cursors. Paging gives the same list as
// one long page, and a cursor that was tampered with is refused.
#include "api/requests.h"
#include "codec/secrets.h"
#include "fuzzer.h"

namespace cerca::fuzz {
namespace {

void require_refusal_if_altered(const Engine& engine, SearchRequest request, std::string_view noise) {
  const std::string given = codec::from_base64url(request.cursor).value();
  std::string altered = given;
  altered.resize(std::max(given.size(), noise.size()));
  for (std::size_t i = 0; i < noise.size(); ++i) altered[i] = static_cast<char>(altered[i] ^ noise[i]);
  for (const std::string& forged : {altered, given.substr(0, std::max(1UZ, noise.size()))}) {
    request.cursor = codec::to_base64url(forged);
    require(codec::from_base64url(request.cursor) == forged);
    require(accepted([&] { return engine.search(request); }).has_value() == (forged == given));
  }
}

void check(std::string_view input) {
  static const Engine engine = small_marketplace();
  const std::string_view query = input.substr(0, input.find('\n'));
  const std::string_view noise = input.substr(std::min(input.size(), query.size() + 1));
  auto request = accepted([&] { return api::read_search(json::Value::query_string(query)); });
  if (!request) return;
  request->log = false;
  request->preview.clear();
  auto page = accepted([&] { return engine.search(*request); });
  if (!page) return;
  require(request->cursor.empty(), "a made-up cursor was taken");

  SearchRequest whole = *request;
  whole.limit = kMaxLimit;
  whole.widen = false;
  whole.radius_km = page->radius_km;
  std::vector<SearchResult> paged = page->results;
  while (!(request->cursor = page->next_cursor).empty()) {
    if (std::ssize(paged) == request->limit) require_refusal_if_altered(engine, *request, noise);
    page = engine.search(*request);
    paged.append_range(page->results);
  }
  require(std::ranges::equal(paged, engine.search(whole).results, {}, &SearchResult::id, &SearchResult::id));
}

}  // namespace

Fuzzer cursors_fuzzer() {
  return {"cursors",
          check,
          {"lat=3.45&lon=-76.53&limit=3\n\x01",
           "lat=3.45&lon=-76.53&limit=7&sort=cheapest&radius_km=50\nabcdefgh",
           "lat=3.4&lon=-76.5&limit=4&q=gas&widen&available&at=2026-12-01T09:00:00-05:00",
           "lat=3.45&lon=-76.53&limit=2&category=gas&sort=nearest&min_rating=3&max_price=90000&exclude=p2,p4",
           "lat=3.45&lon=-76.53&cursor=AAECAwQFBgcICQoLDA0ODxAR-_"}};
}

}  // namespace cerca::fuzz
