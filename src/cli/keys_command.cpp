#include <fmt/format.h>

#include "api/responses.h"
#include "cerca/keys.h"
#include "cerca/tokens.h"
#include "cli/command.h"
#include "cli/output.h"

namespace cerca::cli {
namespace {

using enum Option::Count;

void write_key(json::Writer& out, const Key& key) {
  out.field("id", key.id());
  out.field("kind", name_of(key.role));
  out.field("name", key.name);
  out.field("created_at", key.created_at);
}

void tell_of_places(const Engine& engine) {
  notice(places_are_coarse(engine)
             ? "Places are coarse: each listing is searched at the centre of its H3 cell, so that distances "
               "give away no home (privacy.places)."
             : "Places are exact. With privacy.places at auto, they become coarse while a search or write "
               "key exists.");
}

int run_create(const Arguments& arguments) {
  const Role role = as_usage([&] { return parse_role(arguments.text("KIND")); });
  Engine engine = arguments.open_to_write();
  const auto [record, key] = create_key(engine, role, arguments.text("--name"));
  const auto as_json = [&](json::Writer& out) {
    write_key(out, record);
    out.field("key", key);
  };
  arguments.wants_json() ? print_json(as_json) : print(key);
  notice(fmt::format(
      "That is the new {} key, with the id {}. Only its hash is stored, so it cannot be shown again.",
      name_of(role), record.id()));
  tell_of_places(engine);
  return 0;
}

int run_list(const Arguments& arguments) {
  const Engine engine = arguments.open_to_read();
  const std::vector<Key> keys = list_keys(engine);
  TextTable table({"Id", "Kind", "Name", "Created"});
  for (const Key& key : keys)
    table.add({key.id(), std::string(name_of(key.role)), key.name, to_the_second(key.created_at)});
  const auto as_json = [&](json::Writer& out) {
    out.objects("keys", keys, [&](const Key& key) { write_key(out, key); });
  };
  arguments.wants_json() ? print_json(as_json) : table.print();
  tell_of_places(engine);
  return 0;
}

int run_revoke(const Arguments& arguments) {
  Engine engine = arguments.open_to_read();
  revoke_key(engine, arguments.text("ID"));
  if (arguments.wants_json()) print_json_field("revoked", arguments.text("ID"));
  notice("The key is revoked.");
  if (list_keys(engine).empty())
    notice("It was the last. Until you create another, servers take only the keys in their environment.");
  tell_of_places(engine);
  return 0;
}

int run_token(const Arguments& arguments) {
  const Engine engine = arguments.open_to_read();
  const std::vector<Key> keys = list_keys(engine);
  const std::string id = arguments.text("ID");
  const auto maker = std::ranges::find(keys, id, &Key::id);
  if (maker == keys.end()) throw Error("unknown_key_id", {{"field", "id"}, {"id", id}});
  if (std::ranges::all_of(keys, [](const Key& key) { return key.role == Role::admin; }))
    throw Error("token_needs_write_key");
  TokenRequest request{arguments.text("USER")};
  if (arguments.has("--ttl-seconds"))
    request.ttl_seconds = json::Value::untyped("ttl_seconds", arguments.text("--ttl-seconds")).integer();
  const Token token = make_token(*maker, request, engine.now());
  arguments.wants_json() ? print_json(token) : print(token.text);
  return 0;
}

}  // namespace

Command keys_command() {
  return {.name = "keys",
          .summary = "Make, list and revoke the server's keys",
          .example = "cerca keys create search --name android",
          .subcommands = {
              {"create",
               "Make a key, and print it once",
               "cerca keys create search --name android",
               {{"KIND", "KIND", "search, write or admin", required}, {"--name", "NAME", "What it is for"}},
               run_create},
              {"list", "List them", "cerca keys list", {}, run_list},
              {"token",
               "Make a token for one user, which ends with the key",
               "cerca keys token 3f9a1c2e ana",
               {{"ID", "ID", "A write key's, from the list", required},
                {"USER", "USER", "The user's id", required},
                {"--ttl-seconds", "N", "How long it lasts (3600)"}},
               run_token},
              {"revoke",
               "Revoke one; running servers follow at once",
               "cerca keys revoke 3f9a1c2e",
               {{"ID", "ID", "From the list", required}},
               run_revoke}}};
}

}  // namespace cerca::cli
