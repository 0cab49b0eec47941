#include <fmt/format.h>

#include "api/responses.h"
#include "cerca/files.h"
#include "cerca/report.h"
#include "json/fields.h"
#include "server/route.h"
#include "text/fold.h"

namespace cerca::server {
namespace {

using json::Value;

void send_config(Call& call, const ConfigVersion& config) {
  call.response().add_header("ETag", fmt::format("\"{}\"", config.version));
  // It may name a field, and clients read a header's other bytes in different ways.
  std::string notice;
  for (const unsigned char byte : config.notice)
    notice += byte < 0x80 ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
  if (!notice.empty()) call.response().add_header("Cerca-Notice", notice);
  call.out().value(json::Raw{config.json});
}

void save_config(Call& call, std::string json, bool replace) {
  ConfigChange change{std::move(json), replace};
  if (std::string_view tag = text::trim(call.request().if_match); !tag.empty() && tag != "*") {
    // Proxies that compress mark a tag as weak.
    if (tag.starts_with("W/")) tag.remove_prefix(2);
    const auto parts = text::split(tag, "\"");
    const bool is_version =
        parts.size() == 1 && parts[0].size() < 18 && std::ranges::all_of(parts[0], text::is_digit);
    change.if_version = is_version ? Value::untyped("If-Match", parts[0]).integer() : -1;
  }
  try {
    send_config(call, call.engine.configure(change));
  } catch (const Error& error) {
    if (error.code() == "config_version_changed") throw Problem{412, error.about("If-Match")};
    throw;
  }
}

std::int64_t version_in_path(const Call& call) { return Value::untyped("version", call.parameter).integer(); }

void get_config(Call& call) { send_config(call, call.engine.config()); }
void put_config(Call& call) { save_config(call, call.request().body, true); }
void patch_config(Call& call) { save_config(call, call.request().body, false); }
void get_version(Call& call) { send_config(call, call.engine.config(version_in_path(call))); }
void restore_version(Call& call) { save_config(call, call.engine.config(version_in_path(call)).json, true); }

void post_synonym(Call& call) {
  ProposedSynonym synonym;
  read_object(call.input(), json::Field{"words", synonym.words}, json::Field{"category", synonym.category},
              json::Field{"subcategory", synonym.subcategory});
  send_config(call, add_synonym(call.engine, synonym.words, synonym.category, synonym.subcategory));
}

void list_versions(Call& call) { call.answer_field("versions", call.engine.config_history()); }

void get_priors(Call& call) { call.out().value(call.engine.priors()); }

void get_neighborhoods(Call& call) { write_neighborhoods(call.out(), call.engine.neighborhoods()); }

void put_neighborhoods(Call& call) {
  std::string name_property;
  read_object(call.query(), json::Field{"name_property", name_property});
  const auto neighborhoods = files::read_neighborhoods(call.request().body, name_property);
  call.engine.set_neighborhoods(neighborhoods);
  call.answer_field("neighborhoods", neighborhoods.size());
}

}  // namespace

Routes settings_routes() {
  using enum Route::Runs;
  return {{"GET", "/v1/config", Role::admin, get_config, on_worker},
          {"PUT", "/v1/config", Role::admin, put_config, at_length, kMaxConfigBytes},
          {"PATCH", "/v1/config", Role::admin, patch_config, at_length, kMaxConfigBytes},
          {"POST", "/v1/config/synonyms", Role::admin, post_synonym, at_length},
          {"GET", "/v1/config/versions", Role::admin, list_versions, on_worker},
          {"GET", "/v1/config/versions/{version}", Role::admin, get_version, on_worker},
          {"POST", "/v1/config/versions/{version}/restore", Role::admin, restore_version, at_length},
          {"GET", "/v1/priors", Role::admin, get_priors, on_worker},
          {"GET", "/v1/neighborhoods", Role::admin, get_neighborhoods, on_worker},
          {"PUT", "/v1/neighborhoods", Role::admin, put_neighborhoods, at_length, Route::kLargeBody, true}};
}

}  // namespace cerca::server
