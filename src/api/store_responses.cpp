#include "api/names.h"
#include "api/responses.h"

namespace cerca::json {

void write(Writer& out, const ConfigVersion& version) {
  out.object([&] {
    out.field("version", version.version);
    out.field("saved_at", version.saved_at);
    out.field("changes", Raw{version.json});
  });
}

void write(Writer& out, const Token& token) {
  out.object([&] {
    out.field("token", token.text);
    out.field("expires_at", token.expires_at);
  });
}

void write(Writer& out, const Priors& priors) {
  out.object([&] {
    out.field("mean", priors.mean);
    out.field("weight", priors.weight);
  });
}

void write(Writer& out, const PriorsStep& step) {
  out.object([&] {
    out.field("at", step.at);
    out.field("cause", api::kCauseNames[step.cause]);
    out.field("mean", step.priors.mean);
    out.field("weight", step.priors.weight);
  });
}

void write(Writer& out, const PriorsReport& report) {
  out.object([&] {
    out.field("in_use", report.in_use);
    out.field("learned", report.learned);
    out.field("history", report.history);
  });
}

void write_fields(Writer& out, const ImportSummary& summary) {
  out.field("created", summary.created);
  out.field("updated", summary.updated);
  out.field("unchanged", summary.unchanged);
  out.field("stale", summary.stale);
  out.field("kept_ratings", summary.kept_ratings);
  out.field("kept_last_active", summary.kept_last_active);
  out.field("kept_deleted", summary.kept_deleted);
  out.field("set_priors", summary.set_priors);
}

void write(Writer& out, const files::FileReport& report) {
  out.object([&] {
    out.field("format", report.format);
    out.field("locale", report.locale);
    out.field("time_zone", report.time_zone);
    out.field("rows", report.rows);
    out.field("header", report.header);
    out.key("columns").object([&] {
      for (const auto& [field, column] : report.columns) out.escaped_key(field).value(column);
    });
    out.field("unused_columns", report.unused_columns);
    out.field("notices", report.notices);
    out.field("bad_row_count", report.bad_row_count);
    out.objects("bad_rows", report.bad_rows, [&](const files::BadRow& row) {
      out.field("row", row.row);
      out.text_or_null("column", row.column);
      out.field("value", row.value);
      out.field("cause", row.cause.what());
      out.field("code", row.cause.code());
    });
    out.text_or_null("refusal", report.refusal ? report.refusal->what() : "");
    if (report.summary) write_fields(out, *report.summary);
  });
}

void write_fields(Writer& out, const FirestoreReport& report) {
  out.field("collection", report.collection);
  out.text_or_null("trouble", report.trouble);
  out.field("as_of", report.as_of);
  out.field("documents", report.documents);
  out.field("settings", Raw{report.settings});
  out.field("bad_document_count", report.bad_document_count);
  out.objects("bad_documents", report.bad_documents, [&](const BadDocument& document) {
    out.field("name", document.name);
    out.field("cause", document.cause);
  });
}

void write_neighborhoods(Writer& out, const std::vector<Neighborhood>& neighborhoods) {
  const auto write_ring = [&](const std::vector<Place>& ring) {
    out.array([&] {
      for (const Place corner : ring) out.value(std::array{Rounded{corner.lon, 5}, Rounded{corner.lat, 5}});
    });
  };
  out.object([&] {
    out.field("type", "FeatureCollection");
    out.objects("features", neighborhoods, [&](const Neighborhood& neighborhood) {
      out.field("type", "Feature");
      out.key("properties").object([&] { out.field("name", neighborhood.name); });
      out.key("geometry").object([&] {
        out.field("type", "Polygon");
        out.key("coordinates").array([&] { std::ranges::for_each(neighborhood.rings, write_ring); });
      });
    });
  });
}

}  // namespace cerca::json
