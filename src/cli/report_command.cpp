#include <fmt/format.h>

#include <ranges>

#include "api/learning.h"
#include "cli/command.h"
#include "cli/output.h"

namespace cerca::cli {
namespace {

constexpr std::size_t kRowsShown = 10;

void print_section(std::string_view title, std::vector<std::string> headings, auto&& rows, auto&& cells_of) {
  if (std::ranges::empty(rows)) return;
  print(fmt::format("\n{}", title));
  TextTable table(std::move(headings));
  for (const auto& row : rows) table.add(cells_of(row));
  table.print();
}

std::vector<std::string> funnel_cells(std::string label, const Funnel& funnel) {
  std::vector<std::string> cells{std::move(label), grouped(funnel.reached[0])};
  for (std::size_t step = 1; step < funnel.reached.size(); ++step) {
    cells.push_back(fmt::format("{:.1f}%", 100.0 * static_cast<double>(funnel.reached[step]) /
                                               static_cast<double>(std::max(1UZ, funnel.reached[0]))));
  }
  return cells;
}

void print_report(const Report& report) {
  using Cells = std::vector<std::string>;
  print(fmt::format("{} {}searches since {}.", grouped(report.total.searches.reached[0]),
                    report.simulated ? "simulated " : "", to_the_second(report.since)));
  if (report.total.searches.reached[0] == 0) return;
  std::vector<Day> days = report.days;
  days.push_back(report.total);
  print_section(
      "The funnel", {"Day", ">Searches", ">Click", ">Contact", ">Hire", ">Found no one", ">NDCG@5"}, days,
      [&](const Day& day) {
        Cells cells = funnel_cells(&day == &days.back() ? "all" : json::date_text(day.date), day.searches);
        cells.insert(cells.end(),
                     {grouped(day.empty), day.ndcg.count > 0 ? fmt::format("{:.3f}", day.ndcg.mean()) : ""});
        return cells;
      });
  print_section("Where to recruit: searches that found no one",
                {"Category", "Subcategory", "H3 cell", "Around", ">Searches"},
                report.unmet_demand | std::views::take(kRowsShown), [](const UnmetDemand& d) {
                  return Cells{d.category, d.subcategory, name_of(d.cell),
                               fmt::format("{:.4f},{:.4f}", center_of(d.cell).lat, center_of(d.cell).lon),
                               grouped(d.searches)};
                });
  print_section("Words that matched nothing", {"Words", ">Searches"},
                report.unmatched_words | std::views::take(kRowsShown),
                [](const UnmatchedWords& w) { return Cells{w.words, grouped(w.searches)}; });
  print_section(
      "Proposed synonyms: `cerca config add-synonym` accepts one",
      {"Words", "Category", "Subcategory", ">Users"}, report.proposed_synonyms | std::views::take(kRowsShown),
      [](const ProposedSynonym& s) { return Cells{s.words, s.category, s.subcategory, grouped(s.users)}; });
  if (const auto& worth = report.model_worth) {
    print_section("What the model is worth", {"Ranked by", ">Users", ">Searches", ">Contact", ">Hire"},
                  std::array{0UZ, 1UZ}, [&](std::size_t side) {
                    return Cells{side == 0 ? "the formula" : "the model", grouped(worth->users[side]),
                                 grouped(worth->searches[side]),
                                 fmt::format("{:.1f}%", 100 * worth->contacts.means[side]),
                                 fmt::format("{:.1f}%", 100 * worth->hires.means[side])};
                  });
    print(fmt::format("Verdict: {}.", worth->verdict));
  }
  const Exposure& exposure = report.exposure;
  print(
      fmt::format("\n{} of {} active providers were shown. The most shown tenth had {:.0f}% of the "
                  "impressions (Gini {:.2f}).",
                  grouped(exposure.providers_shown), grouped(exposure.active_providers),
                  100 * exposure.top_tenth_share, exposure.gini));
  print_section("Clicks that look inflated", {"Provider", ">Clicks", ">Expected", ">Users", ">Contacts"},
                report.suspects | std::views::take(kRowsShown), [](const Suspect& s) {
                  return Cells{s.provider_id, grouped(s.clicks), fmt::format("{:.0f}", s.expected_clicks),
                               grouped(s.users), grouped(s.contacts)};
                });
  if (!report.provider_weeks) return;
  if (report.provider_weeks->empty()) print("\nThis provider was never shown.");
  print_section("This provider", {"Week of", ">Impressions", ">Click", ">Contact", ">Hire", ">Mean position"},
                *report.provider_weeks, [](const ProviderWeek& week) {
                  Cells cells = funnel_cells(json::date_text(week.monday), week.impressions);
                  cells.push_back(fmt::format("{:.1f}", week.position.mean()));
                  return cells;
                });
  print_section("Changes meanwhile", {"When", "What"}, report.changes,
                [](const SettingsChange& c) { return Cells{to_the_second(c.at), c.what}; });
}

const std::vector<Option> kReportFields{{"--days", "N", "How far back (30)"},
                                        {"--provider-id", "ID", "Add one provider's weeks"}};

int run_report(const Arguments& arguments) {
  const auto request =
      as_usage([&] { return api::read_report_request(json::Value::pairs(arguments.fields(kReportFields))); });
  const Report report = make_report(arguments.open_to_read(), request);
  arguments.wants_json() ? print_json(report) : print_report(report);
  return 0;
}

}  // namespace

Command report_command() {
  return {"report", "Show the funnel, unmet demand and who gets seen", "cerca report --days 7", kReportFields,
          run_report};
}

}  // namespace cerca::cli
