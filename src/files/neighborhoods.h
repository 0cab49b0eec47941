#pragma once

#include <string>
#include <vector>

#include "cerca/settings.h"
#include "json/writer.h"

namespace cerca::files {

// The polygons of a GeoJSON FeatureCollection. With no `name_property`, the usual ones are tried.
std::vector<Neighborhood> read_neighborhoods(std::string bytes, const std::string& name_property);

// As GeoJSON, rounded to a metre.
void write_neighborhoods(json::Writer& out, const std::vector<Neighborhood>& neighborhoods);

}  // namespace cerca::files
