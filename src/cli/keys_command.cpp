#include <fmt/format.h>

#include "cli/command.h"
#include "cli/output.h"
#include "engine/keys.h"

namespace cerca::cli {
namespace {

using enum Option::Count;
using engine::KeyRecord;

void write_key(json::Writer& out, const KeyRecord& key) {
  out.field("id", id_of(key));
  out.field("kind", name_of(key.role));
  out.field("name", key.name);
  out.field("created_at", key.created_at);
}

void tell_of_places(const Engine& engine) {
  notice(engine::places_are_coarse(engine.core())
             ? "Places are coarse: each listing is searched at the centre of its H3 cell, so that distances "
               "give away no home (privacy.places)."
             : "Places are exact. With privacy.places at auto, they become coarse while a search or write "
               "key exists.");
}

int create_key(const Arguments& arguments) {
  const engine::Role role = as_usage([&] { return engine::parse_role(arguments.text("KIND")); });
  const Engine engine = arguments.open_to_write();
  const auto [record, key] = engine::create_key(engine.core(), role, arguments.text("--name"));
  const auto as_json = [&](json::Writer& out) {
    write_key(out, record);
    out.field("key", key);
  };
  arguments.wants_json() ? print_json(as_json) : print(key);
  notice(fmt::format(
      "That is the new {} key, with the id {}. Only its hash is stored, so it cannot be shown again.",
      name_of(role), id_of(record)));
  tell_of_places(engine);
  return 0;
}

int list_keys(const Arguments& arguments) {
  const Engine engine = arguments.open_to_read();
  const std::vector<KeyRecord> keys = engine::list_keys(engine.core());
  TextTable table({"Id", "Kind", "Name", "Created"});
  for (const KeyRecord& key : keys)
    table.add({id_of(key), std::string(name_of(key.role)), key.name, to_the_second(key.created_at)});
  const auto as_json = [&](json::Writer& out) {
    out.objects("keys", keys, [&](const KeyRecord& key) { write_key(out, key); });
  };
  arguments.wants_json() ? print_json(as_json) : table.print();
  tell_of_places(engine);
  return 0;
}

int revoke_key(const Arguments& arguments) {
  const Engine engine = arguments.open_to_read();
  engine::revoke_key(engine.core(), arguments.text("ID"));
  if (arguments.wants_json()) print_json_field("revoked", arguments.text("ID"));
  notice("The key is revoked.");
  if (engine::list_keys(engine.core()).empty())
    notice("It was the last. Until you create another, servers take only the keys in their environment.");
  tell_of_places(engine);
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
               create_key},
              {"list", "List them", "cerca keys list", {}, list_keys},
              {"revoke",
               "Revoke one; running servers follow at once",
               "cerca keys revoke 3f9a1c2e",
               {{"ID", "ID", "From the list", required}},
               revoke_key}}};
}

}  // namespace cerca::cli
