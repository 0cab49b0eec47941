#include "api/learning.h"
#include "text/time.h"

namespace cerca::json {
namespace {

void write_funnel(Writer& out, std::string_view first_name, const Funnel& funnel) {
  for (std::size_t step = 0; step < funnel.reached.size(); ++step)
    out.field(step == 0 ? first_name : api::kFunnelNames[step], funnel.reached[step]);
}

void write_day(Writer& out, const Day& day) {
  write_funnel(out, "searches", day.searches);
  out.field("empty", day.empty);
  out.field("ndcg5", day.ndcg.count > 0 ? std::optional(Rounded{day.ndcg.mean(), 4}) : std::nullopt);
}

void write_worth(Writer& out, const ModelWorth& worth) {
  out.field("verdict", worth.verdict);
  for (const auto& [name, side] : {std::pair{"formula", 0UZ}, {"model", 1UZ}}) {
    out.key(name).object([&] {
      out.field("users", worth.users[side]);
      out.field("searches", worth.searches[side]);
      out.field("contact", worth.contacts.means[side]);
      out.field("hire", worth.hires.means[side]);
    });
  }
  out.key("differences").object([&] {
    for (const auto& [name, difference] :
         {std::pair{"contact", worth.contacts.difference}, {"hire", worth.hires.difference}}) {
      if (difference) out.key(name).object([&] { write_difference(out, *difference); });
    }
  });
}

}  // namespace

std::string date_text(std::chrono::local_days date) {
  return text::format_time(Time(date.time_since_epoch())).substr(0, 10);
}

void write_cell_fields(Writer& out, Cell cell) {
  out.field("cell", name_of(cell));
  out.field("lat", Rounded{center_of(cell).lat, 5});
  out.field("lon", Rounded{center_of(cell).lon, 5});
  out.key("boundary").array([&] {
    for (const Place corner : boundary_of(cell))
      out.value(std::array{Rounded{corner.lat, 5}, Rounded{corner.lon, 5}});
  });
}

void write(Writer& out, const Report& report) {
  out.object([&] {
    out.field("simulated", report.simulated);
    out.field("since", report.since);
    out.key("total").object([&] { write_day(out, report.total); });
    out.objects("days", report.days, [&](const Day& day) {
      out.field("date", date_text(day.date));
      write_day(out, day);
    });
    out.objects("unmet_demand", report.unmet_demand, [&](const UnmetDemand& demand) {
      out.text_or_null("category", demand.category);
      out.text_or_null("subcategory", demand.subcategory);
      out.field("searches", demand.searches);
      write_cell_fields(out, demand.cell);
    });
    out.objects("unmatched_words", report.unmatched_words, [&](const UnmatchedWords& words) {
      out.field("words", words.words);
      out.field("searches", words.searches);
    });
    out.objects("proposed_synonyms", report.proposed_synonyms, [&](const ProposedSynonym& synonym) {
      out.field("words", synonym.words);
      out.field("category", synonym.category);
      out.text_or_null("subcategory", synonym.subcategory);
      out.field("users", synonym.users);
    });
    if (report.model_worth) out.key("model_worth").object([&] { write_worth(out, *report.model_worth); });
    out.key("exposure").object([&] {
      out.field("active_providers", report.exposure.active_providers);
      out.field("providers_shown", report.exposure.providers_shown);
      out.field("top_tenth_share", Rounded{report.exposure.top_tenth_share, 4});
      out.field("gini", Rounded{report.exposure.gini, 4});
    });
    out.objects("inflated_clicks", report.suspects, [&](const Suspect& suspect) {
      out.field("provider_id", suspect.provider_id);
      out.field("clicks", suspect.clicks);
      out.field("expected_clicks", Rounded{suspect.expected_clicks, 1});
      out.field("users", suspect.users);
      out.field("contacts", suspect.contacts);
    });
    if (report.provider_weeks) {
      out.objects("provider_weeks", *report.provider_weeks, [&](const ProviderWeek& week) {
        out.field("monday", date_text(week.monday));
        write_funnel(out, "impressions", week.impressions);
        out.field("mean_position", Rounded{week.position.mean(), 2});
      });
    }
    out.objects("changes", report.changes, [&](const SettingsChange& change) {
      out.field("at", change.at);
      out.field("what", change.what);
    });
  });
}

}  // namespace cerca::json
