// What a tool such as the console needs besides searches: what is on offer, the grid, and importing a file.
#include "api/learning.h"
#include "api/responses.h"
#include "cerca/files.h"
#include "cerca/firestore.h"
#include "cerca/marketplace.h"
#include "json/fields.h"
#include "server/api.h"

namespace cerca::server {
namespace {

using json::Field;

void get_marketplace(Call& call) {
  const Status status = status_of(call.engine);
  const Overview overview = overview_of(call.engine);
  json::Writer& out = call.out();
  out.object([&] {
    out.field("providers", status.providers);
    out.field("center", overview.center.transform([](Place place) {
      return std::array{json::Rounded{place.lat, 5}, json::Rounded{place.lon, 5}};
    }));
    out.field("coarse_places", status.has_coarse_places);
    out.field("live_model", status.live_model != kFormula ? std::optional(status.live_model) : std::nullopt);
    out.field("simulated", is_simulated(call.engine));
    out.field("firestore", call.api.deployment().firestore != nullptr);
    out.field("stateless", call.api.deployment().is_stateless);
    out.objects("categories", overview.categories, [&](const CategoryOverview& category) {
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
  const Firestore* firestore = call.api.deployment().firestore;
  if (firestore == nullptr) throw Error("no_firestore");
  call.out().object([&] { write_fields(call.out(), firestore->report()); });
}

void get_cells(Call& call) {
  json::PlaceFields place;
  std::optional<double> radius_km;
  read_object(call.input(), Field{"lat", place.lat}, Field{"lon", place.lon}, Field{"radius_km", radius_km});
  call.out().object([&] {
    call.out().objects("cells", cells_around(call.engine, place.required(), radius_km),
                       [&](Cell cell) { write_cell_fields(call.out(), cell); });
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
