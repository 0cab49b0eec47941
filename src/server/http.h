#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "json/writer.h"
#include "server/problem.h"

// HTTP/1.1 with limits and time-outs. It knows nothing of cerca's routes.
namespace cerca::server {

inline constexpr std::size_t kMaxHeaderBytes = 16 << 10;

struct Request {
  std::string method;
  std::string target;
  std::string body;
  std::string authorization;
  std::string host;
  std::string origin;
  std::string if_match;
  std::string proxied_for;  // The value of the configured proxy header.
  bool is_forwarded = false;
  bool is_cross_site = false;  // So a browser says.
  std::string peer;
  bool peer_is_loopback = false;
  // Whether the peer runs as this process's account, or as root. The kernel is asked once for a connection.
  std::function<bool()> peer_is_owner;

  std::string_view path() const { return std::string_view(target).substr(0, target.find('?')); }
  std::string_view query() const {
    return std::string_view(target).substr(std::min(target.size(), path().size() + 1));
  }
};

struct Response {
  int status = 200;
  std::string_view content_type = "application/json";
  std::string headers;
  json::Writer json;
  std::string other_body;  // Sent when `json` is empty.

  std::string_view body() const { return json.text().empty() ? other_body : json.text(); }
  void add_header(std::string_view name, std::string_view value) {
    headers.append(name).append(": ").append(value).append("\r\n");
  }
};

// One request on its way to an answer. A connection has one, and reuses it.
class Exchange : public std::enable_shared_from_this<Exchange> {
 public:
  virtual ~Exchange() = default;
  // Exactly once for each request, from any thread.
  virtual void send() = 0;

  Request request;
  Response response;
  std::chrono::steady_clock::time_point started;
  // The most that the connection has shown. When there are too many, those that have shown least go first.
  enum class Credential { none, public_key, secret_key };
  Credential credential = Credential::none;
};

class Handler {
 public:
  virtual ~Handler() = default;
  // Asked, once the header is in, of a request that has a body.
  virtual std::size_t body_limit(const Request& request) = 0;
  virtual void handle(Exchange& exchange) = 0;
  // Fills in the answer to a request that broke the protocol or a limit.
  virtual void refuse(Exchange& exchange, const Problem& problem) = 0;
};

struct HttpOptions {
  std::string host = "127.0.0.1";
  int port = 8080;  // 0 takes any that is free.
  int threads = 1;
  int max_connections = 4096;
  std::chrono::seconds idle_timeout{65};  // Between requests.
  // To send a request or take a response, plus a second for each 64 kB.
  std::chrono::seconds request_timeout{15};
  std::string proxy_header;
};

class HttpServer {
 public:
  // Binds the address, and serves nothing yet.
  explicit HttpServer(const HttpOptions& options);
  ~HttpServer();

  int port() const;
  bool is_on_loopback() const;

  // Until SIGTERM or SIGINT, and then until the requests under way are answered.
  void run(Handler& handler, const std::function<void()>& on_start);
  // Once `run` has returned: when the signal came.
  std::chrono::steady_clock::time_point asked_to_stop_at() const;

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace cerca::server
