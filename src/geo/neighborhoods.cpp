#include "geo/neighborhoods.h"

#include <algorithm>
#include <cmath>

namespace cerca::geo {
namespace {

struct Edge {
  Place from;
  Place to;
  std::uint32_t neighborhood;
};

// Whether a ray going east from `place` crosses the edge.
bool crosses(const Edge& edge, Place place) {
  if ((edge.from.lat > place.lat) == (edge.to.lat > place.lat)) return false;
  const double along = (place.lat - edge.from.lat) / (edge.to.lat - edge.from.lat);
  return place.lon < edge.from.lon + along * (edge.to.lon - edge.from.lon);
}

struct Mass {
  double area = 0;
  Place center;
};

// Sums the triangles that fan out from the first corner.
Mass mass_of(const std::vector<Place>& ring) {
  double area = 0;
  Place moment;
  for (std::size_t at = 1; at + 1 < ring.size(); ++at) {
    const Place a{ring[at].lat - ring[0].lat, ring[at].lon - ring[0].lon};
    const Place b{ring[at + 1].lat - ring[0].lat, ring[at + 1].lon - ring[0].lon};
    const double triangle = a.lon * b.lat - b.lon * a.lat;
    area += triangle;
    moment = {moment.lat + triangle * (a.lat + b.lat) / 3, moment.lon + triangle * (a.lon + b.lon) / 3};
  }
  if (area == 0) return {};
  return {std::abs(area), {ring[0].lat + moment.lat / area, ring[0].lon + moment.lon / area}};
}

}  // namespace

// The edges, filed under each thin band of latitude that they touch, so that a ray meets few.
struct NeighborhoodMap::Shapes {
  explicit Shapes(const std::vector<Neighborhood>& neighborhoods) {
    std::vector<Edge> edges;
    for (std::uint32_t i = 0; i < neighborhoods.size(); ++i) {
      for (const std::vector<Place>& ring : neighborhoods[i].rings) {
        for (std::size_t at = 0; at < ring.size(); ++at)
          edges.push_back({ring[at], ring[(at + 1) % ring.size()], i});
      }
    }
    // Borders at every so many corners make bands thin where the shapes are.
    constexpr std::size_t kEdgesPerBand = 32;
    std::vector<double> corners(edges.size());
    std::ranges::transform(edges, corners.begin(), [](const Edge& edge) { return edge.from.lat; });
    std::ranges::sort(corners);
    const std::size_t step = std::max(kEdgesPerBand, corners.size() / 8192);
    for (std::size_t at = step; at < corners.size(); at += step) borders.push_back(corners[at]);
    bands.resize(borders.size() + 1);
    for (const Edge& edge : edges) {
      const auto [south, north] = std::minmax(edge.from.lat, edge.to.lat);
      for (std::size_t band = band_of(south), last = band_of(north); band <= last; ++band)
        bands[band].push_back(edge);
    }
  }

  std::size_t band_of(double lat) const {
    return static_cast<std::size_t>(std::ranges::upper_bound(borders, lat) - borders.begin());
  }

  std::vector<double> borders;
  std::vector<std::vector<Edge>> bands;  // Each in the order of the neighbourhoods.
};

NeighborhoodMap::NeighborhoodMap(std::vector<Neighborhood> neighborhoods)
    : neighborhoods_(std::move(neighborhoods)), shapes_(std::make_unique<Shapes>(neighborhoods_)) {}

NeighborhoodMap::~NeighborhoodMap() = default;

std::string_view NeighborhoodMap::name_at(Place place) const {
  const std::vector<Edge>& edges = shapes_->bands[shapes_->band_of(place.lat)];
  bool inside = false;
  for (std::size_t i = 0; i < edges.size(); ++i) {
    inside = inside != crosses(edges[i], place);
    const bool is_last = i + 1 == edges.size() || edges[i + 1].neighborhood != edges[i].neighborhood;
    if (is_last && inside) return neighborhoods_[edges[i].neighborhood].name;
  }
  return {};
}

std::vector<NamedPlace> NeighborhoodMap::centers() const {
  std::vector<NamedPlace> centers;
  for (const auto& [name, rings] : neighborhoods_) {
    Mass largest;
    for (const std::vector<Place>& ring : rings)
      largest = std::ranges::max(largest, mass_of(ring), {}, &Mass::area);
    if (largest.area > 0) centers.push_back({name, largest.center});
  }
  return centers;
}

}  // namespace cerca::geo
