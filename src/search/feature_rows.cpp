#include "search/feature_rows.h"

#include <cfloat>

#include "threads/work_limit.h"

namespace cerca::search {
namespace {

using index::Hit;
using index::IndexedField;
using Rows = boost::container::small_vector<FeatureRow, 12>;

constexpr float kMissingOrOne[] = {NAN, 1};

// Null unless it is declared with `learn`, and indexed.
const IndexedField* learned_field(const View& view, std::string_view name) {
  const std::span<const IndexedField> declared = view.index.vocabulary.fields->declared();
  const auto field = std::ranges::find(declared, name, &IndexedField::name);
  return field != declared.end() && std::ranges::contains(view.config->learned_fields, name) ? &*field
                                                                                             : nullptr;
}

// A moment means another thing each day, so a time counts as the days since.
float value_of(const FeatureContext& context, const IndexedField& field, const Hit& hit) {
  const double number = hit.provider->stored_number(stored_position(*field.number));
  if (field.type != schema::Type::time)
    return static_cast<float>(std::clamp<double>(number, -FLT_MAX, FLT_MAX));
  return static_cast<float>((static_cast<double>(context.at.time_since_epoch().count()) - number) / 86400e3);
}

void fill_fields(const FeatureContext& context, const ModelInputs& inputs, std::span<const Hit* const> hits,
                 std::span<float> rows) {
  boost::container::small_vector<std::pair<const IndexedField*, std::size_t>, 16> numbers;
  boost::container::small_vector<std::pair<index::Keyword, std::size_t>, 32> keywords;
  for (const ModelInputs::OfField& input : inputs.of_fields) {
    const IndexedField* field = learned_field(context.view, input.field);
    if (field == nullptr) continue;
    if (field->number && !input.keyword) numbers.emplace_back(field, input.input);
    if (field->type != schema::Type::keyword || !input.keyword) continue;
    const index::Id id = context.view.index.vocabulary.names(*field->names).find_spelling(*input.keyword);
    if (id != index::kNoId) keywords.emplace_back(keyword_of(*field->names, id), input.input);
  }
  for (std::size_t i = 0; i < hits.size(); ++i) {
    const std::span<float> row = rows.subspan(i * inputs.count);
    for (const auto& [field, input] : numbers) row[input] = value_of(context, *field, *hits[i]);
    // Who has which keyword cannot be predicted, so nothing branches on it.
    const std::span<const index::Keyword> own = hits[i]->provider->keywords();
    threads::spend(own.size() * keywords.size() / 64);
    for (const auto& [keyword, input] : keywords)
      row[input] = kMissingOrOne[std::ranges::count(own, keyword) > 0 ? 1 : 0];
  }
}

}  // namespace

std::vector<float> input_rows(const FeatureContext& context, const ModelInputs& inputs,
                              std::span<const Hit* const> hits) {
  Rows table(hits.size(), boost::container::default_init);
  fill_rows(context, inputs.groups, hits, {table.data(), table.size()});
  std::vector<float> rows(hits.size() * inputs.count, NAN);
  for (std::size_t i = 0; i < hits.size(); ++i) {
    for (const auto [input, row] : inputs.of_table) rows[i * inputs.count + input] = table[i][row];
  }
  if (!inputs.of_fields.empty()) fill_fields(context, inputs, hits, rows);
  return rows;
}

bool takes_hidden_field(const ModelInputs& inputs, const Fields& fields) {
  return std::ranges::any_of(
      inputs.of_fields, [&](const ModelInputs::OfField& input) { return !fields.may_see({input.field}); });
}

FeatureRecorder::FeatureRecorder(const Fields& fields, std::vector<float>& basic, MoreFeatures& more)
    : fields_(fields), basic_(basic), more_(more) {
  of_table_.fill(kUnnamed);
}

std::uint32_t FeatureRecorder::position_of(std::uint32_t& known, auto&& make_name) {
  if (known != kUnnamed) return known;
  more_.names.emplace_back(make_name());
  return known = static_cast<std::uint32_t>(more_.names.size() - 1);
}

void FeatureRecorder::add(const FeatureContext& context, std::span<const Hit* const> hits) {
  Rows rows(hits.size(), boost::container::default_init);
  fill_rows(context, GroupSet::every(), hits, {rows.data(), rows.size()});
  basic_.reserve(basic_.size() + hits.size() * kFeatureNames.size());
  for (const FeatureRow& row : rows)
    basic_.insert(basic_.end(), row.begin(), row.begin() + kFeatureNames.size());
  const std::size_t earlier_results = std::exchange(results_, results_ + hits.size());
  if (context.groups.bits == 0 && more_.ends.empty()) return;

  if (more_.ends.empty()) {
    constexpr std::size_t kUsualCount = 12;
    more_.names.reserve(kUsualCount);
    more_.name_positions.reserve(kUsualCount * hits.size());
    more_.values.reserve(kUsualCount * hits.size());
    more_.ends.reserve(results_);
    more_.ends.resize(earlier_results);
  }
  if (std::exchange(view_, &context.view) != &context.view) {
    learned_.clear();
    of_keywords_.clear();
    for (const std::string& name : context.view.config->learned_fields) {
      if (const IndexedField* field = learned_field(context.view, name);
          field != nullptr && fields_.may_see(*field))
        learned_.emplace_back(field, kUnnamed);
    }
  }
  const std::span<const FeatureInfo> table = feature_table();
  for (std::size_t i = 0; i < hits.size(); ++i) {
    for (std::size_t row = kFeatureNames.size(); row < kTableFeatures; ++row) {
      if (!std::isnan(rows[i][row]))
        more_.add(position_of(of_table_[row], [&] { return table[row].name; }), rows[i][row]);
    }
    add_fields(context, *hits[i]);
    more_.end_result();
  }
}

void FeatureRecorder::add_fields(const FeatureContext& context, const Hit& hit) {
  const index::Vocabulary& vocabulary = context.view.index.vocabulary;
  for (auto& [field, position] : learned_) {
    threads::spend(1);
    if (field->number) {
      if (const float value = value_of(context, *field, hit); !std::isnan(value))
        more_.add(position_of(position, [&] { return name_of_field_feature(field->name); }), value);
    } else if (field->names) {
      for_each_name(vocabulary, *hit.provider, *hit.listing, *field->names, [&](index::Id id) {
        threads::spend(1);
        const auto make_name = [&] {
          return name_of_field_feature(field->name, vocabulary.names(*field->names).folded(id));
        };
        more_.add(position_of(of_keywords_.try_emplace(keyword_of(*field->names, id), kUnnamed).first->second,
                              make_name),
                  1);
      });
    }
  }
}

}  // namespace cerca::search
