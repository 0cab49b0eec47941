#pragma once

#include <memory>

#include "cerca/log.h"
#include "cerca/report.h"

namespace cerca::analysis {

// Who was shown, and who was clicked.
class ExposureCounts {
 public:
  ExposureCounts();
  ~ExposureCounts();

  void add(const LabeledSearch& served);
  Exposure exposure(std::size_t active_providers) const;
  std::vector<Suspect> suspects() const;

 private:
  struct Counts;
  std::unique_ptr<Counts> counts_;
};

}  // namespace cerca::analysis
