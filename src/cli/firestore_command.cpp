#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>
#include <thread>

#include "api/responses.h"
#include "cerca/marketplace.h"
#include "cerca/store.h"
#include "cerca/sync.h"
#include "cli/google_options.h"
#include "cli/output.h"
#include "cli/search_output.h"
#include "cli/stateless.h"

namespace cerca::cli {
namespace {

FirestoreReport load_once(const Engine& engine, FirestoreOptions options) {
  const Firestore firestore(engine, std::move(options));
  while (!firestore.has_caught_up()) {
    if (const std::string trouble = firestore.trouble(); !trouble.empty())
      throw Error("firestore_trouble", {{"detail", trouble}});
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return firestore.report();
}

void print_providers(const std::vector<Provider>& providers) {
  TextTable table(
      {"Id", "Name", "Active", "Place", "First listing", ">Price", ">Listings", ">Rating", "Last active"});
  for (const Provider& p : providers | std::views::take(kMostShown)) {
    const Listing& first = p.listings.front();
    const auto mean = mean_rating(p.stars);
    table.add({p.id, p.name, p.active ? "yes" : "no", fmt::format("{:.4f},{:.4f}", p.place.lat, p.place.lon),
               trade_name(first), first.price ? fmt::to_string(*first.price) : "", grouped(p.listings.size()),
               mean ? fmt::format("{:.2f} ({})", *mean, rating_count(p.stars)) : "",
               p.last_active ? to_the_second(*p.last_active) : ""});
  }
  if (!providers.empty()) table.print();
}

void print_findings(const FirestoreReport& report, const std::vector<Provider>& providers,
                    const std::set<std::string>& unread) {
  print(fmt::format(
      "{}Nothing was stored. Of {} documents in {}, {} would load, and {} of those are active.",
      providers.empty() ? "" : "\n", grouped(report.documents), report.collection, grouped(providers.size()),
      grouped(static_cast<std::size_t>(std::ranges::count(providers, true, &Provider::active)))));
  if (!unread.empty()) print(fmt::format("Fields that are not read: {}", fmt::join(unread, ", ")));
  print("Settings from Firestore: " + (report.settings == "{}" ? "none" : report.settings));
  for (const auto& [name, cause] : report.bad_documents | std::views::take(kMostShown))
    print(fmt::format("Bad: {}: {}", name, cause));
  if (report.bad_document_count > 0)
    print("--firestore-map FIELD=PATH reads a field from elsewhere, and FIELD= leaves it out.");
  if (std::max(providers.size(), report.bad_document_count) > kMostShown)
    print(fmt::format("--json lists every provider, and up to 1,000 of the {} bad documents.",
                      grouped(report.bad_document_count)));
}

int run_dry(const Arguments& arguments) {
  FirestoreOptions options = firestore_options(arguments, arguments.text("PROJECT"));
  std::set<std::string> unread;
  options.on_unread_field = [&](std::string_view name) { unread.emplace(name); };
  Engine engine = Engine::open(":memory:", {.load_index = false});
  if (store_exists(arguments.db())) copy_configuration(arguments.open_to_read(), engine);
  load_from_flags(engine, arguments);
  const FirestoreReport report = load_once(engine, std::move(options));
  std::vector<Provider> providers;
  engine.for_each_provider([&](const Provider& provider) { providers.push_back(provider); });
  if (arguments.wants_json()) {
    print_json([&](json::Writer& out) {
      write_fields(out, report);
      out.field("unread_fields", unread);
      out.field("providers", providers);
    });
  } else {
    print_providers(providers);
    print_findings(report, providers, unread);
  }
  return 0;
}

int run_release(const Arguments& arguments) {
  Engine engine = arguments.open_to_read();
  const std::size_t count = release_synced(engine);
  if (arguments.wants_json()) print_json_field("providers", count);
  notice(fmt::format(
      "{} providers, and the weights, can now be changed here. A server with --firestore takes them back.",
      grouped(count)));
  return 0;
}

}  // namespace

Command firestore_command() {
  std::vector<Option> options = firestore_flags();
  options.push_back({"PROJECT", "ID", "The Google Cloud project", Option::Count::required});
  options.push_back({"--config", "FILE", "A patch over the store's configuration", Option::Count::repeated});
  return {.name = "firestore",
          .summary = "Try a mapping of Firestore's documents, or stop following them",
          .example = "cerca firestore dry-run my-app --google-credentials",
          .subcommands = {{.name = "dry-run",
                           .summary = "Print what `cerca serve --firestore` would load, and store nothing",
                           .example = "cerca firestore dry-run my-app --firestore-map name=nombre",
                           .options = std::move(options),
                           .run = run_dry,
                           .reads_environment = true},
                          {"release",
                           "Keep what came from Firestore, and let local writes change it",
                           "cerca firestore release",
                           {},
                           run_release}}};
}

}  // namespace cerca::cli
