// Stores two plumbers, and finds them.
#include <cerca/engine.h>

#include <cstdio>

int main() {
  cerca::Engine engine = cerca::Engine::open(":memory:");

  const cerca::Provider plumbers[] = {{.id = "p1",
                                       .name = "Plomería El Tubo",
                                       .place = {3.4556, -76.528},
                                       .listings = {{"plomería", "destapes", 45000}},
                                       .stars = {0, 1, 2, 10, 31}},
                                      {.id = "p2",
                                       .name = "Destapes Lozano",
                                       .place = {3.425, -76.543},
                                       .listings = {{"plomería", "destapes", 52000}},
                                       .stars = cerca::stars_from_mean(4.8, 12)}};
  for (const cerca::Provider& plumber : plumbers) engine.write(cerca::Put{cerca::as_update(plumber)});

  const cerca::SearchResponse response = engine.search({.near = {3.4516, -76.532}, .category = "plomeria"});
  for (const cerca::SearchResult& result : response.results) {
    std::printf("%s, %.1f km\n", result.name.c_str(), result.distance_km);
  }
  std::printf("Usually %s\n", engine.price({"plomería", "destapes"}).label.c_str());
}
