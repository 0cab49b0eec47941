#include "formats/names.h"
#include "formats/responses.h"

namespace cerca::formats {

void write(JsonWriter& out, const Listing& listing) {
  out.object([&] {
    out.field("category", listing.category);
    out.text_or_null("subcategory", listing.subcategory);
    out.field("price", listing.price);
    if (listing.place) {
      out.field("lat", listing.place->lat);
      out.field("lon", listing.place->lon);
    }
    if (listing.public_place) out.field("public_place", true);
  });
}

void write(JsonWriter& out, const Provider& provider) {
  out.object([&] {
    out.field("id", provider.id);
    out.field("name", provider.name);
    out.field("lat", provider.place.lat);
    out.field("lon", provider.place.lon);
    out.text_or_null("neighborhood", provider.neighborhood);
    out.field("listings", provider.listings);
    out.field("stars", provider.stars);
    out.field("rating", mean_rating(provider.stars));
    out.field("rating_count", rating_count(provider.stars));
    out.field("last_active", provider.last_active);
    out.field("availability", provider.availability);
    out.text_or_null("hours", provider.hours);
    out.field("service_radius_km", provider.service_radius_km);
    out.field("active", provider.active);
    out.field("response_minutes", provider.response_minutes);
    out.field("completion_rate", provider.completion_rate);
    out.field("tags", provider.tags);
    out.field("attributes", Raw{provider.attributes.empty() ? std::string_view("{}") : provider.attributes});
    out.field("version", provider.version);
  });
}

void write(JsonWriter& out, const ConfigVersion& version) {
  out.object([&] {
    out.field("version", version.version);
    out.field("saved_at", version.saved_at);
    out.field("changes", Raw{version.json});
  });
}

void write(JsonWriter& out, const Priors& priors) {
  out.object([&] {
    out.field("mean", priors.mean);
    out.field("weight", priors.weight);
  });
}

void write(JsonWriter& out, const PriorsStep& step) {
  out.object([&] {
    out.field("at", step.at);
    out.field("cause", kCauseNames[step.cause]);
    out.field("mean", step.priors.mean);
    out.field("weight", step.priors.weight);
  });
}

void write(JsonWriter& out, const PriorsReport& report) {
  out.object([&] {
    out.field("in_use", report.in_use);
    out.field("learned", report.learned);
    out.field("history", report.history);
  });
}

void write_fields(JsonWriter& out, const ImportSummary& summary) {
  out.field("created", summary.created);
  out.field("updated", summary.updated);
  out.field("unchanged", summary.unchanged);
  out.field("stale", summary.stale);
  out.field("kept_ratings", summary.kept_ratings);
  out.field("kept_last_active", summary.kept_last_active);
  out.field("kept_deleted", summary.kept_deleted);
  out.field("set_priors", summary.set_priors);
}

}  // namespace cerca::formats
