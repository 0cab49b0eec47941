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

}  // namespace cerca::json
