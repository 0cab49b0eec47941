#pragma once

#include <memory>

#include "learn/history.h"
#include "learn/report.h"

namespace cerca::learn {

// Who was shown, and who was clicked.
class Attention {
 public:
  Attention();
  ~Attention();

  void add(const Served& served);
  Exposure exposure(std::size_t active_providers) const;
  std::vector<Suspect> suspects() const;

 private:
  struct Counts;
  std::unique_ptr<Counts> counts_;
};

}  // namespace cerca::learn
