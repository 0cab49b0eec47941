// The console's three files. They hold no data, so they need no key; the console then asks for one.

#include <fmt/format.h>

#include <span>

#include "cerca/marketplace.h"
#include "server/route.h"

namespace cerca::server {
namespace {

constexpr unsigned char kPage[] = {
#embed "console/index.html"
};
constexpr unsigned char kScript[] = {
#embed "console/console.js"
};
constexpr unsigned char kStyles[] = {
#embed "console/console.css"
};

void send_file(Call& call, std::string_view content_type, std::span<const unsigned char> bytes) {
  Response& response = call.response();
  response.content_type = content_type;
  response.add_header("X-Content-Type-Options", "nosniff");
  // The names stay the same from one version of cerca to the next.
  response.add_header("Cache-Control", "no-cache");
  response.other_body.assign(reinterpret_cast<const char*>(bytes.data()), bytes.size());
}

void page(Call& call) {
  const std::string tiles_origin = status_of(call.engine).tiles_origin;
  call.response().add_header(
      "Content-Security-Policy",
      fmt::format("default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
                  "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; img-src data:{}{}",
                  tiles_origin.empty() ? "" : " ", tiles_origin));
  send_file(call, "text/html; charset=utf-8", kPage);
}

void script(Call& call) { send_file(call, "text/javascript; charset=utf-8", kScript); }
void styles(Call& call) { send_file(call, "text/css; charset=utf-8", kStyles); }

}  // namespace

Routes console_routes() {
  return {{"GET", "/", std::nullopt, page},
          {"GET", "/console.js", std::nullopt, script},
          {"GET", "/console.css", std::nullopt, styles}};
}

}  // namespace cerca::server
