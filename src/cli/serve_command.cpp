#include <fmt/format.h>
#include <malloc.h>

#include <csignal>
#include <thread>

#include "cerca/keys.h"
#include "cerca/learning.h"
#include "cerca/marketplace.h"
#include "cli/google_options.h"
#include "cli/migration_text.h"
#include "cli/serve_options.h"
#include "cli/stateless.h"
#include "server/api.h"
#include "server/process_log.h"
#include "threads/scheduling.h"

namespace cerca::cli {
namespace {

using namespace std::chrono_literals;

void retrain_on_schedule(Engine& engine, const std::stop_token& stop) {
  while (threads::sleep_for(2s, stop)) {
    try {
      const auto report = retrain_if_due(
          engine, {.threads = 1, .on_progress = [&](double) { return !stop.stop_requested(); }});
      if (report) server::log_event("info", report->promoted ? "promoted" : "not_promoted", report->verdict);
    } catch (const std::exception& error) {
      server::log_event("warning", "training", error.what());
    }
  }
}

// Also says in `access` whether there are keys.
Engine open_store(const Arguments& arguments, server::AccessOptions& access, const std::string& host) {
  Engine engine = Engine::open(
      arguments.db(),
      {.create = true,
       .load_index = false,
       .untrusted_callers =
           std::ranges::any_of(access.keys, [](auto& key) { return key.role != Role::admin; }),
       .maintain = true,
       .log = !is_stateless(arguments) || arguments.has("--pubsub"),
       .on_trouble = [](const Error& error) { server::log_event("warning", "background", error.what()); },
       .onnx_runtime = onnx_runtime(),
       .on_migration = migration_reporter(
           arguments.db(), [](std::string_view text) { server::log_event("info", "migration", text); }),
       .exits_after_closing = true});
  access.had_keys_at_start = !access.keys.empty() || has_had_keys(engine);
  if (!access.had_keys_at_start && !access.is_on_loopback) {
    throw Error("open_server", {{"host", host}});
  }
  if (is_stateless(arguments)) {
    share_cursor_secret(engine, access.keys);
  } else if (is_in_memory(arguments)) {
    engine.configure({R"({"log": {"max_mb": 64}})"});
    server::log_event("warning", "scratch",
                      "this store is in memory: all that is written goes when it stops");
  }
  load_from_flags(engine, arguments);
  return engine;
}

void answer_until_stopped(server::HttpServer& http_server, const std::string& host, Engine& engine,
                          const server::AccessOptions& access, server::Deployment deployment) {
  // Unless it is given a probe, Cloud Run sends requests as soon as the port is open.
  while (is_on_cloud_run() && deployment.firestore != nullptr && !deployment.firestore->has_providers())
    std::this_thread::sleep_for(10ms);
  const std::size_t providers = status_of(engine).providers;
  server::Api api(engine, access, deployment);
  const std::jthread retraining([&](const std::stop_token& stop) {
    if (!deployment.is_stateless) retrain_on_schedule(engine, stop);
  });
  http_server.run(api, [&] {
    server::log_event(
        "info", "listening",
        fmt::format(
            "http://{}:{} with {} providers{}", host.contains(':') ? "[" + host + "]" : host,
            http_server.port(), providers,
            access.had_keys_at_start ? "" : "; no keys, so only this machine is served, as an admin"));
  });
  // While `api` is there, as events may be waiting for Pub/Sub. Cloud Run kills ten seconds after it asks.
  flush_log(engine);
  if (deployment.pubsub == nullptr) return;
  if (const std::uint64_t left = deployment.pubsub->finish(http_server.asked_to_stop_at() + 9s); left > 0)
    server::log_event("error", "pubsub", fmt::format("{} messages could not be published in time", left));
}

int serve(const Arguments& arguments) {
  // A closed log must not end the server.
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
  // Left to tune itself, the allocator keeps up to 64 MB for each thread that has trained or made a report.
  mallopt(M_TRIM_THRESHOLD, 1 << 20);
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  check_serve_options(arguments);
  const server::HttpOptions http = http_options(arguments);
  server::AccessOptions access = access_options(arguments);
  std::optional<FirestoreOptions> source;
  if (arguments.has("--firestore")) source = firestore_options(arguments, arguments.text("--firestore"));
  // Made before the engine, so that it outlasts the log's thread.
  const std::unique_ptr<PubSub> pubsub = publisher_for(arguments);
  server::HttpServer http_server(http);
  access.is_on_loopback = http_server.is_on_loopback();

  Engine engine = open_store(arguments, access, http.host);
  engine.load_index();
  if (pubsub)
    forward_log(engine, [&](LogBatch batch) { pubsub->push(std::move(batch)); }, !is_in_memory(arguments));
  std::optional<Firestore> firestore;
  if (source) {
    source->notify = server::log_event;
    firestore.emplace(engine, *std::move(source));
  }
  answer_until_stopped(http_server, http.host, engine, access,
                       {firestore ? &*firestore : nullptr, pubsub.get(), is_stateless(arguments)});

  server::log_event(
      "info", "stopped",
      is_in_memory(arguments) ? "its store was in memory" : "every acknowledged write is on disk");
  return 0;
}

}  // namespace

Command serve_command() {
  Command command{
      .name = "serve",
      .summary = "Serve the HTTP API and the console",
      .example = "cerca serve --port 8080",
      .options = {{"--host", "ADDRESS", "The address to listen on (127.0.0.1); any but loopback needs a key"},
                  {"--port", "N", "The port (PORT, or 8080); 0 takes any that is free"},
                  {"--threads", "N", "Threads that answer searches (one for each core)"},
                  {"--cors-origin", "ORIGIN", "A web origin that may call with a key, or *",
                   Option::Count::repeated},
                  {"--proxy-header", "NAME",
                   "Where the proxy in front puts the client's address, such as X-Forwarded-For"},
                  {"--rate-limit", "N",
                   "Requests a second from one address with a search key (50); 0 is no limit"},
                  {"--max-connections", "N", "Open connections (4096)"},
                  {"--idle-seconds", "N", "How long a connection may wait between requests (65)"},
                  {"--request-seconds", "N", "How long a request may take to arrive (15)"},
                  {"--pubsub", "TOPIC",
                   "Publish searches, events and ratings to projects/PROJECT/topics/TOPIC"},
                  {"--firestore", "PROJECT", "Follow the providers and weights in this project's Firestore"}},
      .run = serve,
      .reads_environment = true};
  command.options.append_range(firestore_flags());
  command.options.append_range(stateless_flags());
  return command;
}

}  // namespace cerca::cli
