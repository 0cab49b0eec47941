#pragma once

#include <chrono>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace cerca::server {

struct Reading {
  std::string name;  // One that ends in _total is a counter.
  std::string help;
  double value;
};

class Metrics {
 public:
  explicit Metrics(const std::vector<std::string>& route_names);
  ~Metrics();

  void count_request(std::size_t route, int status, std::chrono::nanoseconds duration);
  // Prometheus's text format, with the engine's own readings after the requests'.
  std::string expose(std::span<const Reading> readings) const;

 private:
  struct Registry;
  std::unique_ptr<Registry> registry_;
};

}  // namespace cerca::server
