#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "cerca/search.h"
#include "cerca/settings.h"

namespace cerca::geo {

// Tells which neighbourhood a place is in. Edges are straight in latitude and longitude, as in GeoJSON.
class NeighborhoodMap {
 public:
  explicit NeighborhoodMap(std::vector<Neighborhood> neighborhoods);
  ~NeighborhoodMap();

  // Empty outside them all. Where two overlap, the one listed first.
  std::string_view name_at(Place place) const;

  // Each at the centre of mass of its largest ring.
  std::vector<NamedPlace> centers() const;

 private:
  struct Shapes;
  std::vector<Neighborhood> neighborhoods_;
  std::unique_ptr<const Shapes> shapes_;
};

}  // namespace cerca::geo
