#include "files/message_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "codec/secrets.h"
#include "files/table.h"
#include "text/decode.h"
#include "text/fold.h"

namespace cerca::files {
namespace {

using json::Value;
using Type = Value::Type;
using Take = std::function<void(std::string_view json, std::string_view unit, std::size_t number)>;

// How long the object at the start of `text` is. One that was cut short ends where the next line starts
// another, or where a text runs past its line, so that it takes no good ones with it.
std::size_t object_size(std::string_view text) {
  int depth = 0;
  bool is_in_text = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\n' && (is_in_text || (depth > 0 && text.substr(i + 1).starts_with("{\"")))) return i;
    if (is_in_text && text[i] == '\\') {
      ++i;
    } else if (text[i] == '"') {
      is_in_text = !is_in_text;
    } else if (!is_in_text && (text[i] == '{' || text[i] == '}')) {
      depth += text[i] == '{' ? 1 : -1;
      if (depth == 0) return i + 1;
    }
  }
  return text.size();
}

// On lines or in arrays, compact or not, and several files' worth end to end.
void split_json(std::string_view text, const Take& take) {
  for (std::size_t line = 1; !text.empty();) {
    std::size_t size =
        text.starts_with("\ufeff") ? 3 : std::min(text.size(), text.find_first_not_of("[], \t\r\n"));
    if (size == 0) {
      size = text[0] == '{' ? object_size(text) : std::min(text.size(), text.find_first_of("\r\n"));
      take(text.substr(0, size), "line", line);
    }
    line += static_cast<std::size_t>(std::ranges::count(text.substr(0, size), '\n'));
    text.remove_prefix(size);
  }
}

void split_table(std::string_view text, const Take& take, const std::function<void(const Error&)>& on_bad) {
  const auto is_data = [](const std::string& name) { return text::fold(name) == "data"; };
  const Table table = read_delimited(text, [&](auto cells) { return std::ranges::count_if(cells, is_data); });
  const auto column = std::ranges::find_if(table.header, is_data);
  if (column == table.header.end()) {
    throw Error("not_pubsub_file");
  }
  for (const auto& [row, cause] : table.unreadable_rows) on_bad(cause.within("in_row", {{"row", row}}));
  for (std::size_t row = 0; row < table.size(); ++row)
    take(table.cell(row, static_cast<std::size_t>(column - table.header.begin())).value_or(""), "row",
         table.number(row));
}

// Text, or Base64 in either alphabet.
std::string payload_of(std::string_view data) {
  if (text::trim(data).starts_with('{')) return std::string(data);
  return codec::from_base64url(data.substr(0, data.find('='))).value_or(std::string(data));
}

// What is inside, each as JSON text; nothing if it is no wrapper.
std::optional<std::vector<std::string>> unwrapped(const Value& value) {
  if (value.find("type")) return std::nullopt;
  std::vector<std::string> contents;
  if (const auto received = value.find("receivedMessages")) {
    received->for_each_item([&](const Value& item) { contents.push_back(item.json()); });
  } else if (const auto inner = value.find("message").or_else([&] { return value.find("data"); })) {
    contents.push_back(inner->type() == Type::string ? payload_of(inner->text()) : inner->json());
  } else if (value.json() != "{}") {  // As a pull answers when nothing waits.
    return std::nullopt;
  }
  return contents;
}

}  // namespace

void for_each_message(std::string bytes, const std::function<void(const Value&)>& visit,
                      const std::function<void(const Error&)>& on_bad) {
  if (bytes.starts_with("\x1f\x8b")) throw Error("compressed_file");
  if (bytes.starts_with("Obj\x01") || bytes.starts_with("PAR1")) throw Error("avro_or_parquet");
  const std::string text = text::decode(std::move(bytes)).text;

  const Take take = [&](std::string_view json, std::string_view unit, std::size_t number) {
    constexpr int kMostWrappers = 4;
    for (std::vector<std::pair<std::string, int>> pending{{payload_of(json), 0}}; !pending.empty();) {
      const auto [content, wrappers] = std::move(pending.back());
      pending.pop_back();
      try {
        const Value value = Value::parse_json(content);
        auto contents = wrappers < kMostWrappers ? unwrapped(value) : std::nullopt;
        if (!contents) visit(value);
        for (std::string& inner :
             std::move(contents).value_or(std::vector<std::string>()) | std::views::reverse)
          pending.emplace_back(std::move(inner), wrappers + 1);
      } catch (const Error& error) {
        on_bad(unit == "row" ? error.within("in_row", {{"row", number}})
                             : error.within("in_line", {{"line", number}}));
      }
    }
  };
  // JSON under a stray line is still JSON.
  const std::string start = "\n" + std::string(text::trim(text).substr(0, 1 << 16));
  const bool is_json = start == "\n" || start.contains("\n{") || start.contains("\n[");
  is_json ? split_json(text, take) : split_table(text, take, on_bad);
}

}  // namespace cerca::files
