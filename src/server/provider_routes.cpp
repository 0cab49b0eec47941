#include <fmt/format.h>

#include "api/requests.h"
#include "api/responses.h"
#include "json/fields.h"
#include "server/route.h"
#include "text/check.h"
#include "text/fold.h"

namespace cerca::server {
namespace {

void get_provider(Call& call) {
  const auto provider = call.engine.provider(call.parameter);
  if (!provider) text::refuse_unknown_provider("id", call.parameter);
  call.out().value(*provider);
}

template <class PutOrPatch>
void change_provider(Call& call) {
  PutOrPatch change{api::read_provider(call.input())};
  call.take_id_from_path(change.provider.id);
  call.write(std::move(change), call.parameter);
}

void delete_provider(Call& call) {
  Delete deletion{.id = call.parameter};
  read_object(call.query(), json::Field{"version", deletion.version});
  call.write(std::move(deletion), call.parameter);
}

void put_listing(Call& call) {
  PutListing put{call.parameter, api::read_listing(call.input())};
  if (!put.listing.id.value_or("").empty() && put.listing.id != call.second_parameter)
    throw Error("id_differs_from_path", {{"field", "id"}});
  put.listing.id = call.second_parameter;
  read_object(call.query(), json::Field{"version", put.version});
  call.write(std::move(put), call.second_parameter);
}

void delete_listing(Call& call) {
  DeleteListing deletion{call.parameter, call.second_parameter};
  read_object(call.query(), json::Field{"version", deletion.version});
  call.write(std::move(deletion), call.second_parameter);
}

void list_providers(Call& call) {
  ProviderListRequest request;
  read_object(call.query(), json::Field{"filter", request.filter}, json::Field{"cursor", request.cursor},
              json::Field{"limit", request.limit}, json::Field{"q", request.text});
  const ProviderPage page = call.engine.list_providers(request);
  call.out().object([&] {
    call.out().field("providers", page.providers);
    call.out().text_or_null("next_cursor", page.next_cursor);
  });
}

void put_many(Call& call) {
  std::string_view rest = call.request().body;
  if (rest.starts_with("\ufeff")) rest.remove_prefix(3);
  std::size_t line_number = 0;
  const auto next = [&]() -> std::optional<ProviderUpdate> {
    while (!rest.empty()) {
      const std::string_view line = rest.substr(0, rest.find('\n'));
      rest.remove_prefix(std::min(rest.size(), line.size() + 1));
      ++line_number;
      if (!text::trim(line).empty()) return api::read_provider(json::Value::parse_json(line));
    }
    return std::nullopt;
  };
  try {
    const ImportSummary summary = call.engine.import(next, {.mode = ImportOptions::Mode::put});
    call.out().object([&] { write_fields(call.out(), summary); });
  } catch (const Error& error) {
    if (error.kind() == Error::Kind::unavailable) throw;
    throw error.within("in_line", {{"line", line_number}}).within("so_nothing_stored");
  }
}

}  // namespace

Routes provider_routes() {
  using enum Route::Runs;
  constexpr std::string_view kListing = "/v1/providers/{id}/listings/{listing_id}";
  return {{"PATCH", "/v1/providers/{id}", Role::write, change_provider<Patch>},
          {"PUT", "/v1/providers/{id}", Role::write, change_provider<Put>},
          {"GET", "/v1/providers/{id}", Role::write, get_provider, on_worker},
          {.method = "DELETE",
           .pattern = "/v1/providers/{id}",
           .role = Role::write,
           .answer = delete_provider,
           .reads_query = true},
          {"PUT", kListing, Role::write, put_listing, at_once, Route::kSmallBody, true},
          {"DELETE", kListing, Role::write, delete_listing, at_once, Route::kSmallBody, true},
          {"GET", "/v1/providers", Role::write, list_providers, at_length, Route::kSmallBody, true},
          {"POST", "/v1/providers", Role::write, put_many, at_length, Route::kLargeBody}};
}

}  // namespace cerca::server
