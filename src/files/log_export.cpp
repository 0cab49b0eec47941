#include <fmt/format.h>
#include <fmt/ranges.h>

#include "api/log_messages.h"
#include "api/names.h"
#include "engine/search_id.h"
#include "files/export.h"
#include "files/log_files.h"
#include "learn/dataset.h"
#include "learn/experiments.h"

namespace cerca::files {
namespace {

using learn::Served;

// By its name, for the result's side of an experiment.
class VariantNames {
 public:
  explicit VariantNames(const Engine& engine) : experiments_(learn::list_experiments(engine)) {}

  std::string_view of(const search::Impression& impression, const search::Shown& shown) const {
    const auto found = std::ranges::find(experiments_, impression.experiment, &engine::Experiment::name);
    return found == experiments_.end() ? std::string_view()
                                       : found->variants[shown.by_rival ? 1 : impression.variant].name;
  }

 private:
  std::vector<engine::Experiment> experiments_;
};

void write_rows(const Served& served, const VariantNames& variants, std::ostream& out) {
  const auto number = [](float value) { return std::isnan(value) ? std::string() : fmt::to_string(value); };
  const search::Impression& search = served.impression;
  const std::string start =
      fmt::format("{},{},{},{},{},{},{},{},{},{},{}", engine::id_of(search), text::format_time(search.time),
                  delimited_cell(served.request.user_id), geo::name_of(search.cell),
                  delimited_cell(search.category), delimited_cell(search.subcategory),
                  delimited_cell(served.request.text), api::kSortNames[served.request.sort],
                  search.config_version, search.model, delimited_cell(search.experiment));
  for (std::size_t i = 0; i < search.shown.size(); ++i) {
    const search::Shown& shown = search.shown[i];
    std::string row =
        fmt::format("{},{},{},{},{},{},{},{},{}", start, delimited_cell(variants.of(search, shown)),
                    search.first_position + i, delimited_cell(shown.provider_id), served.labels[i],
                    shown.score, number(shown.model_score), number(shown.idle_hours), shown.explored);
    for (const float feature : shown.features) row.append(",").append(number(feature));
    out << row << '\n';
  }
}

void write_line(const Served& served, const VariantNames& variants, std::ostream& stream) {
  const search::Impression& search = served.impression;
  stream << json::to_json([&](json::Writer& out) {
    api::write_fields(out, served.request, search);
    out.objects("results", search.shown, [&](const search::Shown& shown) {
      api::write_fields(out, search, shown);
      out.field("label", served.labels[static_cast<std::size_t>(&shown - search.shown.data())]);
      out.text_or_null("variant", variants.of(search, shown));
    });
  }) << '\n';
}

std::size_t write_letor(const learn::History& history, std::ostream& out) {
  std::size_t query = 0;
  for (const learn::Group& group : collect_examples(history, history.config().learning.exclusions)) {
    ++query;
    for (const learn::Example& example : group.examples) {
      std::string line = fmt::format("{} qid:{}", example.label, query);
      for (std::size_t i = 0; i < kFeatureNames.size(); ++i)
        line += fmt::format(" {}:{}", i + 1, example.shown.features[i]);
      out << line << " # position=" << example.position << '\n';
    }
  }
  return query;
}

}  // namespace

std::size_t export_log(const Engine& engine, LogFormat format, std::ostream& out) {
  const learn::History history(engine);
  if (format == LogFormat::letor) return write_letor(history, out);
  if (format == LogFormat::csv) {
    out << fmt::format(
        "search_id,time,user_id,cell,category,subcategory,q,sort,config_version,model,experiment,variant,"
        "position,provider_id,label,score,model_score,idle_hours,explored,{}\n",
        fmt::join(kFeatureNames, ","));
  }
  const VariantNames variants(engine);
  std::size_t searches = 0;
  history.for_each([&](const Served& served) {
    ++searches;
    (format == LogFormat::csv ? write_rows : write_line)(served, variants, out);
  });
  return searches;
}

}  // namespace cerca::files
