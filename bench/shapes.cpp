// Marketplaces of awkward shapes, made by bending the synthetic Cali.
#include <fmt/format.h>

#include <fstream>

#include "bench.h"
#include "cerca/engine.h"
#include "schema/search_fields.h"
#include "studies/studies.h"
#include "synthetic/marketplace.h"
#include "text/names.h"

namespace cerca::bench {
namespace {

enum class Shape { cali, cities, one_category, many_subcategories, ten_listings, one_point };
constexpr text::Names<Shape, 6> kShapeNames{
    "cali", "50 cities", "one category", "5,000 subcategories", "ten listings each", "one point"};

class Maker {
 public:
  Maker(Shape shape, std::uint64_t seed) : shape_(shape), marketplace_(seed, studies::kEnd), random_(seed) {}

  Provider next_provider() {
    Provider provider = marketplace_.next_provider();
    if (random_() % 1000 == 0) provider.tags.emplace_back("rare");
    if (shape_ == Shape::ten_listings) {
      while (provider.listings.size() < 10)
        provider.listings.push_back(marketplace_.next_provider().listings[0]);
    }
    if (shape_ == Shape::one_point) provider.place = {3.4516, -76.532};
    bend(provider.place);
    for (Listing& listing : provider.listings) bend(listing.category, listing.subcategory);
    return provider;
  }

  SearchRequest next_search() {
    SearchRequest request = marketplace_.next_search();
    request.at = studies::kEnd + std::chrono::hours(15);
    bend(request.near);
    bend(request.category, request.subcategory);
    return request;
  }

 private:
  void bend(Place& place) {
    if (shape_ != Shape::cities) return;
    const auto [row, column] = std::div(static_cast<int>(random_() % 50), 7);
    place = {place.lat + 1.5 * row, place.lon + 1.5 * column};
  }

  void bend(std::string& category, std::string& subcategory) {
    if (shape_ == Shape::one_category || shape_ == Shape::many_subcategories) category = "servicios";
    if (shape_ == Shape::many_subcategories) subcategory = fmt::format("oficio {}", random_() % 5000);
  }

  Shape shape_;
  synthetic::Marketplace marketplace_;
  std::mt19937_64 random_;
};

}  // namespace

// DB QUERIES PROVIDERS SHAPE SEED
void make_store(Arguments arguments) {
  Maker maker(kShapeNames.parse(arguments[3], "shape"), std::stoul(arguments[4]));
  Engine engine = Engine::open(arguments[0], {.create = true, .load_index = false});
  engine.configure({std::string(synthetic::starter_catalog())});
  engine.import([&, left = std::stoul(arguments[2])]() mutable {
    return left-- > 0 ? std::optional(as_update(maker.next_provider())) : std::nullopt;
  });
  std::ofstream queries(arguments[1]);
  for (int i = 0; i < 2000; ++i) {
    const SearchRequest request = maker.next_search();
    queries << json::to_json([&](json::Writer& out) {
      out.field("lat", request.near.lat);
      out.field("lon", request.near.lon);
      schema::write_logged_fields(out, request);
    }) << '\n';
  }
}

}  // namespace cerca::bench
