#include "geo/cells.h"

#include <fmt/format.h>
#include <h3/h3api.h>

#include <algorithm>
#include <span>

#include "cerca/error.h"
#include "geo/sphere.h"

namespace cerca::geo {
namespace {

void check(H3Error error) {
  if (error != E_SUCCESS) throw Error("h3_failed", {{"detail", describeH3Error(error)}});
}

H3Index raw(Cell cell) { return static_cast<H3Index>(cell); }

double mean_edge_km(int resolution) {
  double km = 0;
  check(getHexagonEdgeLengthAvgKm(resolution, &km));
  return km;
}

}  // namespace

Cell cell_at(Place place, int resolution) {
  const LatLng radians{degsToRads(place.lat), degsToRads(place.lon)};
  H3Index cell = 0;
  check(latLngToCell(&radians, resolution, &cell));
  return Cell{cell};
}

std::vector<Cell> cover(Place center, double radius_km, int resolution) {
  constexpr int kMostRings = 20;
  const auto rings = [&] {
    return static_cast<int>(std::min(1e6, radius_km / mean_edge_km(resolution))) + 2;
  };
  while (resolution > 0 && rings() > kMostRings) --resolution;
  const Cell own = cell_at(center, resolution);
  std::vector<Cell> cells = disk(own, std::min(rings(), kMostRings));
  const auto is_inside = [&](Place place) {
    return distance_km(to_point(center), to_point(place)) <= radius_km;
  };
  std::erase_if(cells,
                [&](Cell cell) { return cell != own && std::ranges::none_of(boundary_of(cell), is_inside); });
  return cells;
}

std::uint32_t region_of(Cell cell) {
  // Bits 36 to 51 of an index are its base cell and its first three digits.
  return static_cast<std::uint32_t>(raw(cell) >> 36) & 0xffff;
}

std::vector<Cell> disk(Cell center, int rings) {
  std::int64_t size = 0;
  check(maxGridDiskSize(rings, &size));
  std::vector<H3Index> found(size);
  check(gridDisk(raw(center), rings, found.data()));
  std::vector<Cell> cells;
  for (const H3Index cell : found) {
    if (cell != 0) cells.push_back(Cell{cell});
  }
  std::ranges::sort(cells);
  return cells;
}

double disk_reach_km(int resolution, int rings) {
  // A path crosses rings + 1 cells, each two edges wide, and no edge is half as long again as the mean.
  return (rings + 1) * 2 * 1.5 * mean_edge_km(resolution);
}

std::optional<int> grid_distance(Cell a, Cell b) {
  std::int64_t steps = 0;
  if (gridDistance(raw(a), raw(b), &steps) != E_SUCCESS) return std::nullopt;
  return static_cast<int>(steps);
}

}  // namespace cerca::geo

namespace cerca {

Place center_of(Cell cell) {
  LatLng radians{};
  geo::check(cellToLatLng(geo::raw(cell), &radians));
  return {radsToDegs(radians.lat), radsToDegs(radians.lng)};
}

std::vector<Place> boundary_of(Cell cell) {
  CellBoundary boundary{};
  geo::check(cellToBoundary(geo::raw(cell), &boundary));
  std::vector<Place> corners;
  for (const LatLng& corner : std::span(boundary.verts, boundary.numVerts))
    corners.push_back({radsToDegs(corner.lat), radsToDegs(corner.lng)});
  return corners;
}

std::string name_of(Cell cell) { return fmt::format("{:x}", geo::raw(cell)); }

}  // namespace cerca
