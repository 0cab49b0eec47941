#include "server/problem.h"

#include <map>

#include "server/http.h"
#include "server/process_log.h"
#include "text/fold.h"

namespace cerca::server {
namespace {

std::string_view title_of(int status) {
  switch (status) {
    case 400: return "Bad Request";
    case 401: return "Unauthorized";
    case 403: return "Forbidden";
    case 404: return "Not Found";
    case 405: return "Method Not Allowed";
    case 408: return "Request Timeout";
    case 409: return "Conflict";
    case 412: return "Precondition Failed";
    case 413: return "Content Too Large";
    case 429: return "Too Many Requests";
    case 431: return "Request Header Fields Too Large";
    case 503: return "Service Unavailable";
    default: return "Internal Server Error";
  }
}

// With those of the messages inside it. A value may be as long as the request that it came from.
void collect_parameters(const Message& message, std::map<std::string, std::string>& values) {
  for (const Message::Parameter& parameter : message.parameters()) {
    if (parameter.message) collect_parameters(*parameter.message, values);
    if (parameter.message && parameter.name != "cause" && parameter.name != "hint")
      values[parameter.name] = parameter.message->code();
    if (!parameter.text.empty() && parameter.name != "field")
      values[parameter.name] = text::excerpt(parameter.text, 1000);
  }
}

}  // namespace

Problem problem_of(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const Problem& problem) {
    return problem;
  } catch (const Error& error) {
    constexpr int kStatusByKind[] = {400, 404, 409, 503};
    return {kStatusByKind[static_cast<int>(error.kind())], error};
  } catch (const std::exception& error) {
    log_event("error", "fault", error.what());
    return {500, Error("server_fault")};
  }
}

void write_problem(Response& response, const Problem& problem) {
  response.status = problem.status;
  response.content_type = "application/problem+json";
  if (problem.status == 401) response.add_header("WWW-Authenticate", "Bearer");
  if (problem.status == 429 || problem.status == 503) response.add_header("Retry-After", "1");
  json::Writer& out = response.json;
  out.clear();
  out.object([&] {
    out.field("type", "about:blank");
    out.field("title", title_of(problem.status));
    out.field("status", problem.status);
    out.field("detail", problem.error.what());
    out.field("code", problem.error.code());
    if (!problem.error.field().empty()) out.field("field", problem.error.field());
    std::map<std::string, std::string> parameters;
    collect_parameters(problem.error.message(), parameters);
    out.key("parameters").object([&] {
      for (const auto& [name, value] : parameters) out.field(name, value);
    });
  });
}

}  // namespace cerca::server
