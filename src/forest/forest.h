#pragma once

#include <memory>
#include <span>

#include "cerca/models.h"

// Running ensembles of regression trees.
namespace cerca::forest {

int depth_of(const Tree& tree);

// Whether each node tests one of that many inputs, and comes before its two children.
bool is_well_formed(const Forest& forest, std::size_t inputs);

// The largest float32 that is not above `threshold`: x ≤ threshold then means the same for every float32 x.
float round_down(double threshold);

// A matrix with one row of features for each result.
struct Rows {
  std::span<const float> values;
  std::size_t width;

  std::size_t size() const { return values.size() / width; }
  std::span<const float> operator[](std::size_t row) const { return values.subspan(row * width, width); }
  Rows subspan(std::size_t first, std::size_t count) const {
    return {values.subspan(first * width, count * width), width};
  }
};

// Any thread may call `score`.
class Scorer {
 public:
  virtual ~Scorer() = default;
  virtual void score(Rows rows, std::span<float> scores) const = 0;
  // About what a row costs, in the steps of threads/work_limit.h. Only the vector scorer is quick.
  virtual std::size_t steps_per_row() const { return 400; }
};

// Walks each tree for each row. It takes any forest, and is what the vector scorer is tested against.
std::unique_ptr<Scorer> plain_scorer(Forest forest);

inline constexpr int kMaxVectorDepth = 6;
inline constexpr std::size_t kMaxVectorInputs = 256;
inline constexpr std::size_t kMaxVectorThresholds = 255;  // Different ones, for each feature.

// Null if the forest is beyond those limits.
std::unique_ptr<Scorer> vector_scorer(const Forest& forest);

}  // namespace cerca::forest
