#include "cli/search_batch.h"

#include <fmt/format.h>

#include <cstring>
#include <fstream>
#include <iostream>
#include <limits>

#include "api/requests.h"
#include "api/responses.h"
#include "cli/output.h"
#include "text/fold.h"

namespace cerca::cli {
namespace {

constexpr std::size_t kMaxLineBytes = 256 << 10;

// Of a line over the limit, only enough is kept to show that it is.
bool read_line(std::istream& in, std::string_view& line) {
  static std::vector<char> buffer(kMaxLineBytes + 2);
  in.getline(buffer.data(), std::ssize(buffer));
  const auto taken = static_cast<std::size_t>(in.gcount());
  line = {buffer.data(), in.good() ? taken - 1 : taken};
  if (in.rdstate() == std::ios::failbit) {
    in.clear();
    in.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
  }
  return taken > 0;
}

}  // namespace

int answer_batch(const Arguments& arguments) {
  const std::string path = arguments.text("--batch");
  std::ios::sync_with_stdio(false);  // So that std::cin has a buffer, and can say whether more is waiting.
  std::ifstream file;
  if (path != "-") file.open(path);
  std::istream& in = path == "-" ? std::cin : file;
  if (!in) throw Error("cannot_open", {{"path", path}, {"detail", std::strerror(errno)}});
  const Engine engine = arguments.open_to_search();
  engine.load_index();
  json::Writer out;
  std::size_t number = 0;
  std::size_t failures = 0;
  for (std::string_view line; read_line(in, line);) {
    const bool is_too_long = line.size() > kMaxLineBytes;
    if (++number == 1 && line.starts_with("\ufeff")) line.remove_prefix(3);
    if (!is_too_long && text::trim(line).empty()) continue;
    out.clear();
    try {
      if (is_too_long) throw Error("line_too_long");
      out.value(engine.search(api::read_search(json::Value::parse_json(line))));
    } catch (const Error& error) {
      ++failures;
      out.object([&] {
        out.field("line", number);
        out.field("error", error.what());
        out.text_or_null("field", error.field());
      });
    }
    print_raw(out.text());
    // A caller that writes one line and waits must get its answer.
    if (in.rdbuf()->in_avail() <= 0) flush_output();
  }
  if (in.bad()) throw Error("cannot_read", {{"path", path}, {"detail", std::strerror(errno)}});
  if (failures > 0) notice(fmt::format("cerca: {} of the lines could not be answered", grouped(failures)));
  return failures > 0 ? 1 : 0;
}

}  // namespace cerca::cli
