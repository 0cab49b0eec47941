#include "cli/stateless.h"

#include "cerca/files.h"
#include "cerca/learning.h"
#include "cli/input_files.h"
#include "text/fold.h"

namespace cerca::cli {

std::vector<Option> stateless_flags() {
  return {{"--config", "FILE", "With --db :memory:, a configuration patch: a file, or the JSON itself",
           Option::Count::repeated},
          {"--model", "FILE", "With --db :memory:, an ONNX model to rank with"},
          {"--neighborhoods", "FILE", "With --db :memory:, the neighbourhoods' shapes, as GeoJSON"}};
}

void load_from_flags(Engine& engine, const Arguments& arguments) {
  const auto load = [&](const std::string& flag, const std::function<void(const std::string&)>& take) {
    try {
      std::ranges::for_each(arguments.all(flag), take);
    } catch (const Error& error) {
      throw error.within("in_source", {{"source", flag}});
    }
  };
  load("--model",
       [&](const std::string& path) { promote_model(engine, import_model(engine, read_model(path))); });
  load("--config", [&](const std::string& given) {
    engine.configure({text::trim(given).starts_with('{') ? given : read_patch(given)});
  });
  load("--neighborhoods", [&](const std::string& path) {
    engine.set_neighborhoods(files::read_neighborhoods(files::read_file(path), ""));
  });
}

void share_cursor_secret(Engine& engine, const std::vector<Key>& keys) {
  // Anyone has the search key. With no keys at all, every caller is an admin.
  const auto highest = std::ranges::max_element(keys, {}, &Key::role);
  if (!keys.empty() && highest->role == Role::search) throw UsageError("stateless_needs_admin_key");
  set_signing_secret(engine, hash_key("cursors " + (keys.empty() ? "" : highest->sha256)));
}

}  // namespace cerca::cli
