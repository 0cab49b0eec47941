#include "cli/google_options.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "text/fold.h"

namespace cerca::cli {
namespace {

// Collections and documents take turns in a path.
std::string path_in(const Arguments& arguments, const std::string& flag, const std::string& otherwise) {
  const std::string given = arguments.text(flag, otherwise);
  const auto parts = text::split(given, "/");
  if (parts.empty() || parts.size() % 2 != text::split(otherwise, "/").size() % 2)
    throw UsageError("bad_firestore_path", {{"field", flag}, {"example", otherwise}, {"value", given}});
  return fmt::to_string(fmt::join(parts, "/"));
}

}  // namespace

std::vector<Option> firestore_flags() {
  return {
      {"--firestore-map", "FIELD=PATH",
       "Where a document has a field, as in name=perfil.nombre,active=estado==activo",
       Option::Count::repeated},
      {"--firestore-collection", "PATH", "The providers' collection (providers)"},
      {"--firestore-weights", "PATH", "The document that patches the configuration (config/ScoringWeights)"},
      {"--firestore-database", "NAME", "The database, if it is not (default)"},
      {"--firestore-idle-seconds", "N", "How long a stream may be silent before it is opened again (120)"},
      {"--google-credentials", "", "Sign in to Google Cloud with the application default credentials"}};
}

FirestoreOptions firestore_options(const Arguments& arguments, const std::string& project) {
  const std::string database = arguments.text("--firestore-database", "(default)");
  if (!is_resource_id(project)) throw UsageError("bad_project_id", {{"value", project}});
  if (!is_resource_id(database)) throw UsageError("bad_database_id", {{"value", database}});
  std::vector<std::string> rules;
  for (const std::string& list : arguments.all("--firestore-map")) {
    for (const std::string_view rule : text::split(list, ",\n")) rules.emplace_back(rule);
  }
  as_usage([&] { check_firestore_mapping(rules); });
  return {
      .endpoint = endpoint_of(arguments, "FIRESTORE_EMULATOR_HOST", "firestore"),
      .database = fmt::format("projects/{}/databases/{}", project, database),
      .collection = path_in(arguments, "--firestore-collection", "providers"),
      .weights_document = path_in(arguments, "--firestore-weights", "config/ScoringWeights"),
      .mapping = rules,
      .longest_silence = std::chrono::seconds(arguments.integer("--firestore-idle-seconds", 120, 1, 3600))};
}

GoogleEndpoint endpoint_of(const Arguments& arguments, const char* variable, const std::string& service) {
  if (const std::string emulator = environment_variable(variable); !emulator.empty()) {
    if (emulator.contains('/')) throw UsageError("bad_emulator_host", {{"field", variable}});
    return {emulator, true};
  }
  if (!arguments.has("--google-credentials")) {
    throw UsageError("credentials_not_allowed", {{"service", service}, {"variable", variable}});
  }
  return {service + ".googleapis.com"};
}

bool is_resource_id(std::string_view id) {
  return !id.empty() && std::ranges::all_of(id, [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("-_.:~+%()").contains(static_cast<char>(c));
  });
}

}  // namespace cerca::cli
