#include "analysis/calibration.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cerca/marketplace.h"
#include "config/config.h"
#include "text/fold.h"

namespace cerca {
namespace {

using namespace analysis;

// One job is often reported twice: as a hire, perhaps again, and as its rating. These become one hire.
std::vector<Hire> collect_hires(const Engine& engine, const SearchHistory& history) {
  std::vector<std::pair<Hire, const Interaction*>> reports;
  text::Map<std::string> categories;
  const auto add = [&](const Interaction& interaction, const std::string& user_id,
                       std::string_view searched) {
    if (interaction.label < kHire || user_id.empty()) return;
    std::string category(interaction.category.empty() ? searched : interaction.category);
    if (category.empty()) {
      const auto [known, is_new] = categories.try_emplace(interaction.provider_id);
      if (const auto provider = is_new ? engine.provider(interaction.provider_id) : std::nullopt)
        known->second = provider->listings[0].category;
      category = known->second;
    }
    if (!category.empty())
      reports.push_back(
          {{user_id, interaction.provider_id, category, interaction.at, interaction.stars}, &interaction});
  };
  history.for_each([&](const LabeledSearch& served) {
    for (const Interaction* interaction : served.interactions)
      add(*interaction,
          served.request.user_id.empty() || !served.is_trusted ? interaction->user_id
                                                               : served.request.user_id,
          served.is_trusted ? served.impression.category : "");
  });
  for (const Interaction& interaction : history.unjoined()) add(interaction, interaction.user_id, "");
  std::ranges::sort(reports, {}, [](const auto& r) {
    return std::tie(r.first.user_id, r.first.provider_id, r.first.at, r.second->is_rating);
  });

  std::vector<Hire> hires;
  for (auto& [report, interaction] : reports) {
    Hire* last = !hires.empty() && hires.back().user_id == report.user_id &&
                         hires.back().provider_id == report.provider_id
                     ? &hires.back()
                     : nullptr;
    if (last != nullptr && repeats_hire(*interaction, last->at, last->stars.has_value())) {
      if (report.stars) last->stars = report.stars;
    } else {
      hires.push_back(std::move(report));
    }
  }
  std::ranges::sort(hires, {}, [](const Hire& hire) { return std::tie(hire.user_id, hire.at); });
  return hires;
}

// A patch replaces a whole list, so it repeats the pairs that the data say nothing clear of.
std::vector<config::AffinityPair> merged_affinities(const config::Config& config,
                                                    const Affinities& estimates) {
  std::vector<config::AffinityPair> pairs = config.affinity_pairs;
  const auto key_of = [](const std::array<std::string, 2>& names) {
    std::array folded{text::fold(names[0]), text::fold(names[1])};
    std::ranges::sort(folded);
    return folded;
  };
  for (const AffinityEstimate& estimate : estimates.pairs) {
    if (!estimate.is_clear) continue;
    std::erase_if(pairs, [&](const config::AffinityPair& pair) {
      return key_of(pair.categories) == key_of(estimate.categories);
    });
    pairs.push_back({estimate.categories, std::floor(estimate.affinity.value * 100) / 100});
  }
  return pairs;
}

}  // namespace

Calibration calibrate(const Engine& engine) {
  const SearchHistory history(engine);
  const config::ConfigPtr current = config::parse(engine.config().json);
  const config::Config& config = *current;
  const std::vector<Hire> hires = collect_hires(engine, history);
  Calibration result{is_simulated(engine), estimate_affinities(hires, config.same_category_fit),
                     estimate_half_life(collect_examples(engine, history).groups),
                     estimate_star_values(hires)};
  std::vector<std::string> parts;
  if (result.affinities.missing.empty())
    parts.push_back(R"("affinities":)" + config::to_json(merged_affinities(config, result.affinities)));
  if (result.half_life.hours)
    parts.push_back(fmt::format(R"("activity":{{"half_life_hours":{:.1f}}})", result.half_life.hours->value));
  if (const auto& stars = result.star_values.values) {
    parts.push_back(fmt::format(R"("reputation":{{"star_values":[0,{:.2f},{:.2f},{:.2f},1]}})",
                                (*stars)[1].value, (*stars)[2].value, (*stars)[3].value));
  }
  result.patch = fmt::format("{{{}}}", fmt::join(parts, ","));
  return result;
}

}  // namespace cerca
