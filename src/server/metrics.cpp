#include "server/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/histogram.h>
#include <prometheus/metric_family.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <array>

namespace cerca::server {

struct Metrics::Registry {
  struct Route {
    std::array<prometheus::Counter*, 3> by_outcome;
    prometheus::Histogram* seconds;
  };

  prometheus::Registry all;
  std::vector<Route> routes;
};

Metrics::Metrics(const std::vector<std::string>& route_names) : registry_(std::make_unique<Registry>()) {
  auto& requests = prometheus::BuildCounter()
                       .Name("cerca_http_requests_total")
                       .Help("Requests answered.")
                       .Register(registry_->all);
  auto& seconds = prometheus::BuildHistogram()
                      .Name("cerca_http_request_seconds")
                      .Help("From a request's first byte to its answer.")
                      .Register(registry_->all);
  for (const std::string& name : route_names) {
    const auto counter = [&](const char* status) {
      return &requests.Add({{"route", name}, {"status", status}});
    };
    registry_->routes.push_back({{counter("2xx"), counter("4xx"), counter("5xx")},
                                 &seconds.Add({{"route", name}}, prometheus::Histogram::BucketBoundaries{
                                                                     2e-5, 1e-4, 1e-3, 1e-2, 0.1, 1})});
  }
}

Metrics::~Metrics() = default;

void Metrics::count_request(std::size_t route, int status, std::chrono::nanoseconds duration) {
  registry_->routes[route].by_outcome[status < 400 ? 0 : status < 500 ? 1 : 2]->Increment();
  registry_->routes[route].seconds->Observe(std::chrono::duration<double>(duration).count());
}

std::string Metrics::expose(std::span<const Reading> readings) const {
  std::vector<prometheus::MetricFamily> families = registry_->all.Collect();
  for (const Reading& reading : readings) {
    prometheus::ClientMetric metric;
    metric.counter.value = metric.gauge.value = reading.value;
    const auto type =
        reading.name.ends_with("_total") ? prometheus::MetricType::Counter : prometheus::MetricType::Gauge;
    families.push_back({reading.name, reading.help, type, {metric}});
  }
  return prometheus::TextSerializer().Serialize(families);
}

}  // namespace cerca::server
