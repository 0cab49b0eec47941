// The bytes of a request. It reads the same however they are divided, and no header gets past the want of a
// key.
#include <fmt/format.h>

#include "fuzzer.h"
#include "server/http_parser.h"
#include "server/problem.h"
#include "server/rate_limiter.h"

namespace cerca::fuzz {
namespace {

std::optional<server::Request> parse(std::string_view input, std::size_t bytes_per_read) {
  server::Request request;
  server::RequestParser parser(request, "X-Forwarded-For");
  for (std::size_t used = 0, arrived = 0; !parser.is_done() && arrived < input.size();) {
    arrived = std::min(input.size(), arrived + bytes_per_read);
    boost::beast::error_code error;
    while (!error && !parser.is_done() && used < arrived)
      used += parser.put(boost::asio::buffer(input.substr(used, arrived - used)), error);
    if (error && error != boost::beast::http::error::need_more) return std::nullopt;
  }
  return parser.is_done() ? std::optional(request) : std::nullopt;
}

std::string head_of(const server::Request& r) {
  return fmt::format("{}|{}|{}|{}|{}|{}|{}|{}|{}|{}", r.method, r.path(), r.query(), r.authorization, r.host,
                     r.origin, r.if_match, r.proxied_for, r.is_forwarded, r.is_cross_site);
}

bool is_admitted(const server::Access& access, const server::Request& request) {
  try {
    static const server::RateLimiter limiter(50);
    limiter.client_of(request, {});
    access.identify(request, {});
    return true;
  } catch (const server::Problem&) {
    return false;
  }
}

void check(std::string_view input) {
  auto request = parse(input, input.size());
  const auto trickled = parse(input, 1 + input.size() % 7);
  require(request.has_value() == trickled.has_value());
  if (!request) return;
  const std::string head = head_of(*request);
  require(head == head_of(*trickled) && request->body == trickled->body, head);
  // The origin is sent back in a header.
  require(head.find_first_of("\r\n") == std::string::npos, head);

  request->peer = "127.0.0.1";
  request->peer_is_loopback = true;
  request->peer_is_owner = [] { return true; };
  static server::Access locked({.searches_per_second = 1e8, .had_keys_at_start = true});
  static server::Access keyless({.searches_per_second = 0});
  require(!is_admitted(locked, *request), head);
  if (is_admitted(keyless, *request))
    require(!request->is_forwarded &&
                !request->host.substr(0, request->host.find_first_of(":]")).contains("example"),
            head);
}

}  // namespace

Fuzzer http_fuzzer() {
  return {
      "http",
      check,
      {"GET /v1/search?lat=3 HTTP/1.1\r\nHost: localhost:8080\r\nOrigin: http://localhost:8080\r\n\r\n",
       "GET / HTTP/1.0\r\nHost: [::1]\r\nSec-Fetch-Site: cross-site\r\nConnection: keep-alive\r\n\r\n",
       "GET / HTTP/1.1\r\nHost: 127.0.0.1.example\r\nAuthorization: Bearer key\r\n\r\n",
       "PUT /v1/config HTTP/1.1\r\nIf-Match: W/\"1\"\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\n{}",
       "POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n2;a=b\r\n{}\r\n0\r\nVia: x\r\n\r\n",
       "GET / HTTP/1.1\r\nX-Forwarded-For: 192.0.2.1:80,\r\n 2001:db8::1\r\nHost: 127.0.0.1\r\n\r\n"}};
}

}  // namespace cerca::fuzz
