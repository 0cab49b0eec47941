#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cerca/provider.h"

namespace cerca {

// A hexagon of the H3 grid, by its H3 index.
enum class Cell : std::uint64_t {};

std::string name_of(Cell cell);
Place center_of(Cell cell);
std::vector<Place> boundary_of(Cell cell);

}  // namespace cerca
