#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "cerca/log.h"
#include "search/features.h"
#include "search/fields.h"

// Results' features in the shapes that a model and the log take, with those of declared fields.
namespace cerca::search {

// A row for each hit.
std::vector<float> input_rows(const FeatureContext& context, const ModelInputs& inputs,
                              std::span<const index::Hit* const> hits);

// Whether the model takes a field that the caller may not see.
bool takes_hidden_field(const ModelInputs& inputs, const Fields& fields);

// Gathers every feature of a page's results, whether or not a model takes it.
class FeatureRecorder {
 public:
  // It leaves out the declared fields that `fields` hides.
  FeatureRecorder(const Fields& fields, std::vector<float>& basic, MoreFeatures& more);

  void add(const FeatureContext& context, std::span<const index::Hit* const> hits);

 private:
  static constexpr std::uint32_t kUnnamed = ~0U;

  std::uint32_t position_of(std::uint32_t& known, auto&& make_name);
  void add_fields(const FeatureContext& context, const index::Hit& hit);

  const Fields& fields_;
  std::vector<float>& basic_;
  MoreFeatures& more_;
  std::size_t results_ = 0;
  std::array<std::uint32_t, kTableFeatures> of_table_;
  // The rest are of the view last used.
  const View* view_ = nullptr;
  boost::container::small_vector<std::pair<const index::IndexedField*, std::uint32_t>, 8> learned_;
  boost::unordered_flat_map<index::Keyword, std::uint32_t> of_keywords_;
};

}  // namespace cerca::search
