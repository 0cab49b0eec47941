#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

#include "cerca/provider.h"

namespace cerca::geo {

inline constexpr double kEarthRadiusKm = 6371;
inline constexpr double kRadiansPerDegree = std::numbers::pi / 180;

// A place as a unit vector. Differences of these have no seam at the poles or at longitude 180.
struct Point {
  double x = 0;
  double y = 0;
  double z = 0;
};

inline Point to_point(Place place) {
  const double lat = place.lat * kRadiansPerDegree;
  const double lon = place.lon * kRadiansPerDegree;
  return {std::cos(lat) * std::cos(lon), std::cos(lat) * std::sin(lon), std::sin(lat)};
}

inline Place to_place(Point point) {
  return {std::atan2(point.z, std::hypot(point.x, point.y)) / kRadiansPerDegree,
          std::atan2(point.y, point.x) / kRadiansPerDegree};
}

// Haversine's distance: half of the chord is the square root of the haversine.
inline double distance_km(Point a, Point b) {
  const double dx = a.x - b.x;
  const double dy = a.y - b.y;
  const double dz = a.z - b.z;
  return 2 * kEarthRadiusKm * std::asin(std::min(1.0, std::sqrt(dx * dx + dy * dy + dz * dz) / 2));
}

}  // namespace cerca::geo
