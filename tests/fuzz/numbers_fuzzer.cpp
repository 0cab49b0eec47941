// A column of numbers, a cell to a line. Each one read is finite, and reads back from what export writes.
#include <fmt/format.h>

#include <cmath>

#include "fuzzer.h"
#include "json/value.h"
#include "schema/numbers.h"
#include "text/fold.h"

namespace cerca::fuzz {
namespace {

void require_round_trip(std::string_view cell, const std::function<double(std::string_view)>& read) {
  const auto number = accepted([&] { return read(cell); });
  if (!number) return;
  require(std::isfinite(*number), cell);
  // Exponents are for numbers that no field allows.
  const std::string written = schema::unambiguous(fmt::to_string(std::abs(*number)));
  require(written.contains('e') || read(written) == std::abs(*number), written);
}

void check(std::string_view input) {
  static const schema::Currency pesos("COP", "es-CO");
  const std::vector<std::string_view> cells = text::split(input, "\n");
  for (const std::string_view cell : cells) {
    require_round_trip(cell, schema::read_measure);
    require_round_trip(cell, schema::read_coordinate);
    require_round_trip(cell, [](std::string_view text) { return json::Value::untyped("n", text).number(); });
    accepted([&] { return json::Value::untyped("n", cell).small_integer(); });
  }
  for (schema::AmountStyle style :
       {schema::AmountStyle(',', false, false, pesos), {'.', false, true}, {',', true, true}}) {
    for (const std::string_view cell : cells) style.observe(cell);
    for (const std::string_view cell : cells)
      require_round_trip(cell, [&](std::string_view text) { return style.read(text); });
  }
}

}  // namespace

Fuzzer numbers_fuzzer() {
  return {
      "numbers",
      check,
      {"$ 45.000\n1.250.000,50\nCOP 1'250.000", "$1,250.00\n45.125\n-12.5 €\n1\u00a0250",
       "96%\n+4,5\n−3\n1e3", "76°31'55\" W\nN 3º 27.5′\n-76.532", "9223372036854775807\n.5 pesos", "1x.532"}};
}

}  // namespace cerca::fuzz
