#pragma once

#include "forest/forest.h"
#include "learn/inputs.h"
#include "learn/parameters.h"

// The only caller of LightGBM.
namespace cerca::learn {

struct BoostOptions {
  int trees = 0;
  int depth = 0;
  int threads = 0;
  Parameters parameters;                  // Over cerca's.
  std::function<void()> after_each_tree;  // May throw, to give up.
  // Without the features of words, such pages would teach that the far and the dear get chosen.
  bool takes_pages_ordered_by_words = false;
};

class Booster {
 public:
  // LambdaMART.
  Booster(std::span<const ExampleGroup> groups, const Inputs& inputs, const BoostOptions& options);

  Forest forest() const;
  // Each input's share of the total gain.
  std::vector<float> importance() const;
  // LightGBM's own scores, to check the conversion by.
  std::vector<double> predict(forest::Rows rows) const;

 private:
  int input_count_;
  std::unique_ptr<void, int (*)(void*)> dataset_;
  std::unique_ptr<void, int (*)(void*)> handle_;
};

}  // namespace cerca::learn
