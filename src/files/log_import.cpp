#include "cerca/files.h"
#include "files/message_file.h"
#include "search_log/messages.h"

namespace cerca::files {

LogImportSummary import_log(Engine& engine, std::span<const std::string> paths,
                            const std::function<void(const Error&)>& on_bad) {
  LogImporter importer(engine);
  const auto add = [&](const json::Value& message) {
    std::visit(
        [&](const auto& content) {
          if constexpr (requires { content.first; }) {
            importer.add(content.first, content.second);
          } else {
            importer.add(content);
          }
        },
        search_log::read_message(message));
  };
  std::size_t bad = 0;
  for (const std::string& path : paths) {
    std::string bytes = read_file(path);
    const auto in_file = [&](const Error& error) { return error.within("in_source", {{"source", path}}); };
    try {
      for_each_message(std::move(bytes), add, [&](const Error& error) {
        if (!on_bad) throw error.within("or_skip_bad");
        ++bad;
        on_bad(in_file(error));
      });
    } catch (const Error& error) {
      throw in_file(error).within("nothing_stored");
    }
  }
  LogImportSummary summary = importer.commit();
  summary.bad = bad;
  return summary;
}

}  // namespace cerca::files
