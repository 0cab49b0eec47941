#pragma once

#include "cerca/dataset.h"
#include "forest/forest.h"

// The only caller of LightGBM.
namespace cerca::learn {

struct BoostOptions {
  int trees = 0;
  int depth = 0;
  int threads = 0;
  std::string parameters;
  std::function<void()> after_each_tree;  // May throw, to give up.
};

class Booster {
 public:
  // LambdaMART.
  Booster(std::span<const ExampleGroup> groups, const BoostOptions& options);

  Forest forest() const;
  Features importance() const;
  // LightGBM's own scores, to check the conversion by.
  std::vector<double> predict(forest::Rows rows) const;

 private:
  std::unique_ptr<void, int (*)(void*)> dataset_;
  std::unique_ptr<void, int (*)(void*)> handle_;
};

}  // namespace cerca::learn
