#pragma once

#include "cerca/dataset.h"
#include "text/flat_map.h"

namespace cerca::analysis {

// Each page of the log names its own further features. This gives those of many pages the same columns.
class FeatureColumns {
 public:
  // One page's values, until the columns are known.
  struct Sparse {
    struct Value {
      std::uint32_t example;
      std::uint32_t feature;
      float value;
    };
    std::vector<Value> values;
  };

  // `results[i]` is the result that became the page's example `i`.
  Sparse take(const MoreFeatures& logged, std::span<const std::size_t> results);
  // Of a page that is kept.
  void count(const Sparse& page);
  // Once all are counted. Returns the features, as a Dataset has them.
  std::vector<std::string> choose(std::size_t results, std::span<const std::string> learned_fields,
                                  std::span<const std::string> live_inputs);
  // From the 15 values of each example to all.
  void widen(const Sparse& page, ExampleGroup& group) const;

 private:
  static constexpr std::size_t kLeftOut = 0;
  struct Feature {
    std::string name;
    std::size_t results = 0;
    std::size_t column = kLeftOut;
  };

  text::FlatMap<std::uint32_t> numbers_;
  std::vector<Feature> features_;
  std::size_t width_ = 0;
};

}  // namespace cerca::analysis
