#include "geo/cells.h"

#include <h3/h3api.h>

#include <algorithm>

#include "cerca/error.h"

namespace cerca::geo {
namespace {

void check(H3Error error) {
  if (error != E_SUCCESS) throw Error(Error::Kind::invalid, describeH3Error(error));
}

H3Index raw(Cell cell) { return static_cast<H3Index>(cell); }

}  // namespace

Cell cell_at(Place place, int resolution) {
  const LatLng radians{degsToRads(place.lat), degsToRads(place.lon)};
  H3Index cell = 0;
  check(latLngToCell(&radians, resolution, &cell));
  return Cell{cell};
}

Place center_of(Cell cell) {
  LatLng radians{};
  check(cellToLatLng(raw(cell), &radians));
  return {radsToDegs(radians.lat), radsToDegs(radians.lng)};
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
  double mean_edge_km = 0;
  check(getHexagonEdgeLengthAvgKm(resolution, &mean_edge_km));
  // A path crosses rings + 1 cells, each two edges wide, and no edge is half as long again as the mean.
  return (rings + 1) * 2 * 1.5 * mean_edge_km;
}

std::optional<int> grid_distance(Cell a, Cell b) {
  std::int64_t steps = 0;
  if (gridDistance(raw(a), raw(b), &steps) != E_SUCCESS) return std::nullopt;
  return static_cast<int>(steps);
}

}  // namespace cerca::geo
