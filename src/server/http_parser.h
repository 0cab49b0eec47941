#pragma once

#include <boost/beast/core/string.hpp>
#include <boost/beast/http/basic_parser.hpp>

#include "server/http.h"

namespace cerca::server {

// Beast's parser, keeping only the headers that cerca reads. It is slow to compile: include it sparingly.
class RequestParser final : public boost::beast::http::basic_parser<true> {
 public:
  RequestParser(Request& request, std::string_view proxy_header)
      : request_(request), proxy_header_(proxy_header) {
    for (std::string* text : {&request.body, &request.authorization, &request.host, &request.origin,
                              &request.if_match, &request.proxied_for})
      text->clear();
    request.is_forwarded = request.is_cross_site = false;
    header_limit(kMaxHeaderBytes);
    body_limit(boost::none);
  }

  bool expects_continue = false;
  bool is_http_1_0 = false;

 private:
  using Code = boost::beast::error_code;
  using Text = boost::beast::string_view;
  using Name = boost::beast::http::field;

  void on_request_impl(boost::beast::http::verb, Text method, Text target, int version, Code&) override {
    request_.method = method;
    request_.target = target;
    is_http_1_0 = version < 11;
    // Left to its defaults, nginx adds no header, and only this gives it away.
    request_.is_forwarded = is_http_1_0;
  }

  void on_field_impl(Name name, Text spelled, Text value, Code&) override {
    using boost::beast::iequals;
    switch (name) {
      case Name::authorization: request_.authorization = value; return;
      case Name::host: request_.host = value; return;
      case Name::origin: request_.origin = value; return;
      case Name::if_match: request_.if_match = value; return;
      case Name::expect: expects_continue = true; return;
      default: break;
    }
    if (iequals(spelled, proxy_header_)) request_.proxied_for = value;
    if (iequals(spelled, "Sec-Fetch-Site")) request_.is_cross_site = value == "cross-site";
    for (const Text start :
         {"X-Forwarded", "Forwarded", "Via", "X-Real-IP", "CF-Connecting-IP", "True-Client-IP"}) {
      request_.is_forwarded = request_.is_forwarded || iequals(spelled.substr(0, start.size()), start);
    }
  }

  std::size_t on_body_impl(Text part, Code&) override {
    request_.body.append(part);
    return part.size();
  }
  std::size_t on_chunk_body_impl(std::uint64_t, Text part, Code& error) override {
    return on_body_impl(part, error);
  }

  void on_response_impl(int, Text, int, Code&) override {}
  void on_trailer_field_impl(Name, Text, Text, Code&) override {}
  void on_header_impl(Code&) override {}
  void on_body_init_impl(const boost::optional<std::uint64_t>&, Code&) override {}
  void on_chunk_header_impl(std::uint64_t, Text, Code&) override {}
  void on_finish_impl(Code&) override {}

  Request& request_;
  Text proxy_header_;
};

}  // namespace cerca::server
