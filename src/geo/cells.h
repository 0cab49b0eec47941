#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cerca/cells.h"

// The only caller of H3.
namespace cerca::geo {

inline constexpr int kMaxResolution = 15;

Cell cell_at(Place place, int resolution);

// The cells that a circle touches, near enough to draw; coarser than `resolution` if they would be thousands.
std::vector<Cell> cover(Place center, double radius_km, int resolution);

// The cell's ancestor at resolution 3, some 120 km across, as a number that keeps siblings together.
std::uint32_t region_of(Cell cell);

// The cells within `rings` steps of `center`, sorted.
std::vector<Cell> disk(Cell center, int rings);

// No place in such a disk is farther than this from any place in its central cell.
double disk_reach_km(int resolution, int rings);

// Steps between two cells; nothing where H3 cannot tell, as across a pentagon.
std::optional<int> grid_distance(Cell a, Cell b);

}  // namespace cerca::geo
