#pragma once

#include <cmath>

#include "cerca/dataset.h"

namespace cerca::learn {

// Which of a dataset's features a model takes, in its order. One that the dataset lacks is always missing.
class Inputs {
 public:
  Inputs(std::vector<std::string> names, std::span<const std::string> dataset_features)
      : names_(std::move(names)) {
    for (const std::string& name : names_)
      columns_.push_back(
          static_cast<std::size_t>(std::ranges::find(dataset_features, name) - dataset_features.begin()));
  }
  // All of them.
  explicit Inputs(const std::vector<std::string>& dataset_features)
      : Inputs(dataset_features, dataset_features) {}

  const std::vector<std::string>& names() const { return names_; }
  std::size_t size() const { return names_.size(); }

  void append_row(std::span<const float> features, std::vector<float>& rows) const {
    for (const std::size_t column : columns_)
      rows.push_back(column < features.size() ? features[column] : NAN);
  }

 private:
  std::vector<std::string> names_;
  std::vector<std::size_t> columns_;
};

}  // namespace cerca::learn
