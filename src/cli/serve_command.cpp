#include <fmt/format.h>

#include <csignal>
#include <thread>

#include "cli/command.h"
#include "codec/secrets.h"
#include "engine/keys.h"
#include "learn/models.h"
#include "server/api.h"
#include "text/fold.h"

namespace cerca::cli {
namespace {

using engine::Role;

std::vector<engine::KeyRecord> keys_in_environment() {
  constexpr std::size_t kShortestKey = 16;
  std::vector<engine::KeyRecord> keys;
  for (const auto& [variable, role] : {std::pair{"CERCA_SEARCH_KEY", Role::search},
                                       {"CERCA_WRITE_KEY", Role::write},
                                       {"CERCA_ADMIN_KEY", Role::admin}}) {
    const char* value = std::getenv(variable);
    for (const std::string_view key : text::split(value == nullptr ? "" : value, ",")) {
      if (key.size() < kShortestKey)
        throw UsageError(
            fmt::format("{} must be at least {} characters; `openssl rand -hex 24` makes a good one",
                        variable, kShortestKey));
      keys.push_back({codec::sha256_hex(key), role});
    }
  }
  return keys;
}

server::HttpOptions http_options(const Arguments& arguments) {
  server::HttpOptions options;
  const auto seconds = [&](const std::string& flag, std::chrono::seconds otherwise) {
    return std::chrono::seconds(arguments.integer(flag, static_cast<int>(otherwise.count()), 1, 3600));
  };
  options.host = arguments.text("--host", options.host);
  options.port = arguments.integer("--port", options.port, 0, 65535);
  options.threads = arguments.integer(
      "--threads", static_cast<int>(std::max(1U, std::thread::hardware_concurrency())), 1, 256);
  options.max_connections = arguments.integer("--max-connections", options.max_connections, 1, 1'000'000);
  options.idle_timeout = seconds("--idle-seconds", options.idle_timeout);
  options.request_timeout = seconds("--request-seconds", options.request_timeout);
  options.proxy_header = arguments.text("--proxy-header");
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

void retrain_on_schedule(Engine& engine, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  for (std::condition_variable_any sleep;
       !sleep.wait_for(lock, stop, std::chrono::seconds(2), [&] { return stop.stop_requested(); });) {
    try {
      const auto report = learn::retrain_if_due(
          engine, {.threads = 1, .on_progress = [&](double) { return !stop.stop_requested(); }});
      if (report) server::log_event("info", report->promoted ? "promoted" : "not_promoted", report->verdict);
    } catch (const std::exception& error) {
      server::log_event("warning", "training", error.what());
    }
  }
}

int serve(const Arguments& arguments) {
  // A closed log must not end the server.
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
  const server::HttpOptions http = http_options(arguments);
  server::AccessOptions access = access_options(arguments);
  server::HttpServer http_server(http);
  access.is_on_loopback = http_server.is_on_loopback();

  Engine engine = Engine::open(
      arguments.db(),
      {.create = true,
       .load_index = false,
       .untrusted_callers =
           std::ranges::any_of(access.keys, [](auto& key) { return key.role != Role::admin; }),
       .maintain = true,
       .log = true,
       .on_trouble = [](const Error& error) { server::log_event("warning", "background", error.what()); },
       .onnx_runtime = onnx_runtime()});
  const bool has_keys = !access.keys.empty() || engine::has_had_keys(engine.core());
  access.had_keys_at_start = has_keys;
  if (!has_keys && !access.is_on_loopback) {
    throw Error(Error::Kind::invalid,
                fmt::format("with no key, anyone who reached {} would be an admin; make one with `cerca keys "
                            "create admin`, or set CERCA_ADMIN_KEY",
                            http.host));
  }
  const std::size_t providers = engine.core().snapshot()->view().index.provider_count;
  {
    engine.core().log();
    server::Api api(engine, std::move(access));
    const std::jthread retraining([&](const std::stop_token& stop) { retrain_on_schedule(engine, stop); });
    http_server.run(api, [&] {
      const std::string host = http.host.contains(':') ? "[" + http.host + "]" : http.host;
      server::log_event(
          "info", "listening",
          fmt::format("http://{}:{} with {} providers{}", host, http_server.port(), providers,
                      has_keys ? "" : "; no keys, so only this machine is served, as an admin"));
    });
  }
  engine.core().flush_log();
  server::log_event("info", "stopped", "every acknowledged write is on disk");
  return 0;
}

}  // namespace

Command serve_command() {
  return {
      .name = "serve",
      .summary = "Serve the HTTP API and the console",
      .example = "cerca serve --port 8080",
      .options = {{"--host", "ADDRESS", "The address to listen on (127.0.0.1); any but loopback needs a key"},
                  {"--port", "N", "The port (8080); 0 takes any that is free"},
                  {"--threads", "N", "Threads that answer searches (one for each core)"},
                  {"--cors-origin", "ORIGIN", "A web origin that may call with a key, or *",
                   Option::Count::repeated},
                  {"--proxy-header", "NAME",
                   "Where the proxy in front puts the client's address, such as X-Forwarded-For"},
                  {"--rate-limit", "N",
                   "Requests a second from one address with a search key (50); 0 is no limit"},
                  {"--max-connections", "N", "Open connections (4096)"},
                  {"--idle-seconds", "N", "How long a connection may wait between requests (65)"},
                  {"--request-seconds", "N", "How long a request may take to arrive (15)"}},
      .run = serve,
      .reads_environment = true};
}

}  // namespace cerca::cli
