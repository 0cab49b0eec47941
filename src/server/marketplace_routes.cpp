// What a tool such as the console needs besides searches: what is on offer, the grid, and importing a file.
#include "api/learning.h"
#include "engine/core.h"
#include "files/provider_file.h"
#include "google/firestore.h"
#include "json/fields.h"
#include "search/overview.h"
#include "server/api.h"
#include "text/check.h"

namespace cerca::server {
namespace {

using json::Field;

void get_marketplace(Call& call) {
  const engine::SnapshotPtr snapshot = call.engine.core().snapshot();
  const search::View& view = snapshot->view();
  const search::Overview overview = search::overview(view);
  json::Writer& out = call.out();
  out.object([&] {
    out.field("providers", view.index.provider_count);
    out.field("center", overview.center.transform([](Place place) {
      return std::array{json::Rounded{place.lat, 5}, json::Rounded{place.lon, 5}};
    }));
    out.field("coarse_places", view.index.settings.coarse_resolution.has_value());
    out.field("live_model", view.model ? std::optional(view.model->id) : std::nullopt);
    out.field("simulated", call.engine.core().read(engine::is_simulated));
    out.field("firestore", call.api.deployment().firestore != nullptr);
    out.field("stateless", call.api.deployment().is_stateless);
    out.objects("categories", overview.categories, [&](const search::CategoryOverview& category) {
      out.field("name", category.name);
      out.field("listings", category.listings);
      out.objects("subcategories", category.subcategories, [&](const auto& subcategory) {
        out.field("name", subcategory.first);
        out.field("listings", subcategory.second);
      });
    });
  });
}

void get_firestore(Call& call) {
  const google::Firestore* firestore = call.api.deployment().firestore;
  if (firestore == nullptr) throw Error("no_firestore");
  call.out().object([&] { write_fields(call.out(), firestore->report()); });
}

void get_cells(Call& call) {
  const config::ConfigPtr config = call.engine.core().snapshot()->view().config;
  json::PlaceFields place;
  double radius_km = config->radius_km;
  read_object(call.input(), Field{"lat", place.lat}, Field{"lon", place.lon}, Field{"radius_km", radius_km});
  text::check_place(place.required());
  text::check_range("radius_km", radius_km, kMinRadiusKm, kMaxRadiusKm);
  call.out().object([&] {
    call.out().objects("cells", geo::cover(place.required(), radius_km, config->cell_resolution),
                       [&](geo::Cell cell) { write_cell_fields(call.out(), cell); });
  });
}

void import_file(Call& call) {
  files::FileImportOptions options;
  const auto assign = [](std::vector<files::Assignment>& list) {
    return [&list](const json::Value& value) {
      list.push_back(files::parse_assignment(value.text(), std::string(value.name())));
    };
  };
  read_object(call.query(), Field{"map", assign(options.choices.columns)},
              Field{"set", assign(options.choices.constants)}, Field{"skip_bad", options.skip_bad},
              Field{"dry_run", options.dry_run}, Field{"replace", options.replace});
  const files::FileReport report =
      files::import_file(call.engine, std::move(call.exchange.request.body), options);
  if (report.refusal && !options.dry_run)
    throw report.refusal->within("nothing_stored").within("try_dry_run");
  call.out().value(report);
}

}  // namespace

Routes marketplace_routes() {
  using enum Route::Runs;
  return {{"GET", "/v1/marketplace", Role::admin, get_marketplace, on_worker},
          {"GET", "/v1/firestore", Role::admin, get_firestore, on_worker},
          {"GET", "/v1/cells", Role::admin, get_cells, on_worker, Route::kSmallBody, true},
          {"POST", "/v1/import", Role::admin, import_file, at_length, Route::kLargeBody, true}};
}

}  // namespace cerca::server
