#pragma once

#include "cerca/cells.h"
#include "cerca/engine.h"
#include "cerca/experiments.h"

// How the marketplace is doing, from its log.
namespace cerca {

struct Average {
  double count = 0;
  double sum = 0;

  void add(double value) {
    ++count;
    sum += value;
  }
  double mean() const { return count > 0 ? sum / count : 0; }
};

struct ReportRequest {
  int days = 30;
  std::string provider_id;  // Adds this provider's weeks.
};

// How many were shown, and how many of those got at least a click, a contact and a hire.
struct Funnel {
  std::array<std::size_t, 4> reached{};

  void add(std::uint8_t label, std::size_t first_step = 0) {
    for (std::size_t step = first_step; step < reached.size() && step <= label; ++step) ++reached[step];
  }
};

// Of searches, each with all of its pages. Days and weeks are the market's.
struct Day {
  std::chrono::local_days date;
  Funnel searches;
  std::size_t empty = 0;
  Average ndcg;
};

// Where to recruit.
struct UnmetDemand {
  std::string category;
  std::string subcategory;
  Cell cell;
  std::size_t searches = 0;
};

struct UnmatchedWords {
  std::string words;
  std::size_t searches = 0;
};

// Words that found nothing, after which this many users chose a provider of that trade.
struct ProposedSynonym {
  std::string words;
  std::string category;
  std::string subcategory;  // Empty for the whole category.
  std::size_t users = 0;
};

// From learning.holdout. Each pair has those who kept the formula, and then the rest. The comparisons are of
// the share of a user's searches that led to a contact, or to a hire.
struct ModelWorth {
  std::array<std::size_t, 2> users{};
  std::array<std::size_t, 2> searches{};
  Comparison contacts;
  Comparison hires;
  std::string verdict;  // In words.
};

struct Exposure {
  std::size_t active_providers = 0;
  std::size_t providers_shown = 0;
  double top_tenth_share = 0;  // Of all impressions, for the most shown tenth of active providers.
  double gini = 0;
};

// Far more clicks than its positions explain, which lead to too few contacts or come from too few people.
struct Suspect {
  std::string provider_id;
  std::size_t clicks = 0;
  double expected_clicks = 0;
  std::size_t users = 0;
  std::size_t contacts = 0;
};

struct ProviderWeek {
  std::chrono::local_days monday;
  Funnel impressions;
  Average position;
};

struct SettingsChange {
  Time at;
  std::string what;
};

struct Report {
  bool simulated = false;
  Time since;
  Day total;
  std::vector<Day> days;  // Each from that of `since` to today, with or without searches.
  std::vector<UnmetDemand> unmet_demand;
  std::vector<UnmatchedWords> unmatched_words;
  Exposure exposure;
  std::vector<Suspect> suspects;
  std::optional<std::vector<ProviderWeek>> provider_weeks;
  std::vector<SettingsChange> changes;
  std::vector<ProposedSynonym> proposed_synonyms;
  std::optional<ModelWorth> model_worth;
};

Report make_report(const Engine& engine, const ReportRequest& request);

// Adds the words to that trade's entry in the catalog, which is made if there is none.
ConfigVersion add_synonym(Engine& engine, const std::string& words, const std::string& category,
                          const std::string& subcategory = {});

}  // namespace cerca
