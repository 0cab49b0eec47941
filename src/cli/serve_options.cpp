#include "cli/serve_options.h"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "cerca/store.h"
#include "cli/google_options.h"
#include "cli/stateless.h"
#include "server/process_log.h"
#include "text/fold.h"

namespace cerca::cli {
namespace {

std::vector<Key> keys_in_environment() {
  constexpr std::size_t kShortestKey = 16;
  std::vector<Key> keys;
  for (const auto& [variable, role] : {std::pair{"CERCA_SEARCH_KEY", Role::search},
                                       {"CERCA_WRITE_KEY", Role::write},
                                       {"CERCA_ADMIN_KEY", Role::admin}}) {
    const std::string value = environment_variable(variable);
    for (const std::string_view key : text::split(value, ",")) {
      if (key.size() < kShortestKey)
        throw UsageError("key_too_short", {{"field", variable}, {"least", kShortestKey}});
      keys.push_back({hash_key(key), role});
    }
  }
  return keys;
}

}  // namespace

bool is_on_cloud_run() { return !environment_variable("K_SERVICE").empty(); }

bool is_in_memory(const Arguments& arguments) { return arguments.db() == ":memory:"; }

bool is_stateless(const Arguments& arguments) {
  return is_in_memory(arguments) && arguments.has("--firestore");
}

void check_serve_options(const Arguments& arguments) {
  if (is_on_cloud_run() && !is_postgres(arguments.db()) && !is_stateless(arguments)) {
    throw Error("store_would_be_lost");
  }
  for (const Option& option : firestore_flags()) {
    if (option.name.starts_with("--firestore") && arguments.has(option.name) && !arguments.has("--firestore"))
      throw UsageError("needs_firestore", {{"field", option.name}});
  }
  for (const Option& option : stateless_flags()) {
    if (arguments.has(option.name) && !is_in_memory(arguments)) {
      throw UsageError("only_in_memory", {{"command", option.name.substr(2)}});
    }
  }
}

server::HttpOptions http_options(const Arguments& arguments) {
  server::HttpOptions options;
  const auto seconds = [&](const std::string& flag, std::chrono::seconds otherwise) {
    return std::chrono::seconds(arguments.integer(flag, static_cast<int>(otherwise.count()), 1, 3600));
  };
  options.host = arguments.text("--host", is_on_cloud_run() ? "0.0.0.0" : options.host);
  if (const std::string port = environment_variable("PORT"); !port.empty() && !arguments.has("--port"))
    options.port = Arguments({{"PORT", {port}}}).integer("PORT", 0, 0, 65535);
  options.port = arguments.integer("--port", options.port, 0, 65535);
  options.threads = arguments.integer(
      "--threads", static_cast<int>(std::max(1U, std::thread::hardware_concurrency())), 1, 256);
  options.max_connections = arguments.integer("--max-connections", options.max_connections, 1, 1'000'000);
  options.idle_timeout = seconds("--idle-seconds", options.idle_timeout);
  options.request_timeout = seconds("--request-seconds", options.request_timeout);
  options.proxy_header = arguments.text("--proxy-header", is_on_cloud_run() ? "X-Forwarded-For" : "");
  return options;
}

server::AccessOptions access_options(const Arguments& arguments) {
  server::AccessOptions options{.keys = keys_in_environment()};
  options.searches_per_second =
      arguments.integer("--rate-limit", static_cast<int>(options.searches_per_second), 0, 100'000'000);
  for (const std::string& list : arguments.all("--cors-origin")) {
    for (const std::string_view origin : text::split(list, ","))
      options.cors_origins.emplace_back(origin.substr(0, origin.find_last_not_of('/') + 1));
  }
  return options;
}

std::unique_ptr<PubSub> publisher_for(const Arguments& arguments) {
  if (!arguments.has("--pubsub")) return nullptr;
  std::string topic = arguments.text("--pubsub");
  if (!topic.contains('/') && arguments.has("--firestore"))
    topic = fmt::format("projects/{}/topics/{}", arguments.text("--firestore"), topic);
  const auto parts = text::split(topic, "/");
  if (parts.size() != 4 || !std::ranges::all_of(parts, is_resource_id) ||
      topic != fmt::format("projects/{}/topics/{}", parts[1], parts[3]))
    throw UsageError("bad_topic", {{"value", topic}});
  return PubSub::open(endpoint_of(arguments, "PUBSUB_EMULATOR_HOST", "pubsub"), topic, server::log_event);
}

}  // namespace cerca::cli
