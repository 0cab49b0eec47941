#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cerca/dataset.h"
#include "cerca/experiments.h"
#include "cerca/files.h"
#include "files/spreadsheet_text.h"
#include "schema/search_fields.h"
#include "search_log/messages.h"
#include "text/time.h"

namespace cerca::files {
namespace {

// By its name, for the result's side of an experiment.
class VariantNames {
 public:
  explicit VariantNames(const Engine& engine) : experiments_(list_experiments(engine)) {}

  std::string_view of(const Impression& impression, const ShownResult& shown) const {
    const auto found = std::ranges::find(experiments_, impression.experiment, &Experiment::name);
    return found == experiments_.end() ? std::string_view()
                                       : found->variants[shown.by_rival ? 1 : impression.variant].name;
  }

 private:
  std::vector<Experiment> experiments_;
};

void write_rows(const LabeledSearch& served, const VariantNames& variants, std::ostream& out) {
  const auto number = [](float value) { return std::isnan(value) ? std::string() : fmt::to_string(value); };
  const Impression& search = served.impression;
  const std::string start =
      fmt::format("{},{},{},{},{},{},{},{},{},{},{}", search.search_id(), text::format_time(search.time),
                  delimited_cell(served.request.user_id), name_of(search.cell),
                  delimited_cell(search.category), delimited_cell(search.subcategory),
                  delimited_cell(served.request.text), delimited_cell(schema::sort_name(served.request)),
                  search.config_version, search.model, delimited_cell(search.experiment));
  for (std::size_t i = 0; i < search.shown.size(); ++i) {
    const ShownResult& shown = search.shown[i];
    std::string row =
        fmt::format("{},{},{},{},{},{},{},{},{}", start, delimited_cell(variants.of(search, shown)),
                    search.first_position + i, delimited_cell(shown.provider_id), served.labels[i],
                    shown.score, number(shown.model_score), number(shown.idle_hours), shown.explored);
    for (const float feature : search.features(i)) row.append(",").append(number(feature));
    const std::string more =
        json::to_json([&](json::Writer& object) { search_log::write_more_features(object, search, i); });
    out << row << (search.is_vouched ? ",false," : ",true,") << delimited_cell(more) << '\n';
  }
}

void write_line(const LabeledSearch& served, const VariantNames& variants, std::ostream& stream) {
  const Impression& search = served.impression;
  stream << json::to_json([&](json::Writer& out) {
    search_log::write_search_fields(out, served.request, search);
    out.objects("results", search.shown, [&](const ShownResult& shown) {
      search_log::write_result_fields(out, search, shown);
      out.field("label", served.labels[static_cast<std::size_t>(&shown - search.shown.data())]);
      out.text_or_null("variant", variants.of(search, shown));
    });
  }) << '\n';
}

std::size_t write_letor(const Engine& engine, const SearchHistory& history, std::ostream& out) {
  std::size_t query = 0;
  const Dataset dataset = collect_examples(engine, history);
  // The format has no header, so the first line's comment names the columns.
  std::string names = fmt::format(" features={}", fmt::join(dataset.features, ","));
  for (const ExampleGroup& group : dataset.groups) {
    ++query;
    for (const Example& example : group.examples) {
      std::string line = fmt::format("{} qid:{}", example.label, query);
      for (std::size_t number = 1; const float value : group.features(example))
        line += fmt::format(" {}:{}", number++, value);
      out << line << " # position=" << example.position << std::exchange(names, {}) << '\n';
    }
  }
  return query;
}

}  // namespace

std::size_t export_log(const Engine& engine, LogFormat format, std::ostream& out) {
  const SearchHistory history(engine);
  if (format == LogFormat::letor) return write_letor(engine, history, out);
  if (format == LogFormat::csv) {
    out << fmt::format(
        "search_id,time,user_id,cell,category,subcategory,q,sort,config_version,model,experiment,variant,"
        "position,provider_id,label,score,model_score,idle_hours,explored,{},unvouched,more_features\n",
        fmt::join(kFeatureNames, ","));
  }
  const VariantNames variants(engine);
  std::size_t searches = 0;
  history.for_each([&](const LabeledSearch& served) {
    if (format == LogFormat::csv && !served.was_read()) return;
    ++searches;
    (format == LogFormat::csv ? write_rows : write_line)(served, variants, out);
  });
  return searches;
}

}  // namespace cerca::files
