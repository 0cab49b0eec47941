#include "json/value.h"

#include <simdjson.h>

#include <algorithm>
#include <bit>
#include <boost/url/pct_string_view.hpp>
#include <charconv>
#include <climits>

#include "cerca/error.h"
#include "text/fold.h"
#include "text/similar.h"
#include "text/time.h"

namespace cerca::json {

namespace dom = simdjson::dom;

struct Value::Element {
  static dom::element of(const Value& value) { return std::bit_cast<dom::element>(value.element_); }

  static Value wrap(std::string_view name, dom::element element) {
    Value value(name, {}, Source::json);
    value.element_ = std::bit_cast<decltype(value.element_)>(element);
    return value;
  }

  template <class T>
  static T get(const Value& value, const char* code) {
    T result;
    if (value.source_ != Source::json || of(value).get(result) != simdjson::SUCCESS) value.refuse(code);
    return result;
  }

  static Value parse(std::string_view json, dom::parser& parser) {
    dom::element root;
    const simdjson::error_code error = parser.parse(json.data(), json.size()).get(root);
    if (error == simdjson::DEPTH_ERROR) throw Error("json_too_deep");
    if (error != simdjson::SUCCESS) {
      const std::string_view cause = simdjson::error_message(error);
      throw Error("not_json", {{"detail", cause.substr(cause.find(':') + 1)}});
    }
    return wrap("the JSON", root);
  }
};

Value Value::parse_json(std::string_view json) {
  constexpr std::size_t kKeptCapacity = 1 << 20;
  thread_local dom::parser parser;
  if (parser.capacity() == 0 || parser.capacity() > kKeptCapacity) {
    parser = dom::parser();
    if (parser.allocate(4096, kMaxDepth + 1) != simdjson::SUCCESS) throw std::bad_alloc();
  }
  return Element::parse(json, parser);
}

// Files are mostly numbers, which need no parser.
Value Value::kept_json(std::string_view json) {
  return json.starts_with('-') || text::is_digit(json.front()) ? Value("", json, Source::number)
                                                               : parse_json(json);
}

std::vector<std::string> Value::parse_texts(std::string_view json) {
  dom::parser parser;
  return Element::parse(json, parser).texts();
}

Value::Type Value::type() const {
  if (source_ == Source::query || source_ == Source::pairs) return Type::object;
  if (source_ == Source::text) return text_.empty() ? Type::null : Type::untyped;
  if (source_ == Source::number) return Type::number;
  switch (Element::of(*this).type()) {
    case dom::element_type::NULL_VALUE: return Type::null;
    case dom::element_type::BOOL: return Type::boolean;
    case dom::element_type::STRING: return Type::string;
    case dom::element_type::ARRAY: return Type::array;
    case dom::element_type::OBJECT: return Type::object;
    default: return Type::number;
  }
}

bool Value::boolean() const {
  if (text_ == "true" || text_ == "1" || text_ == "True") return true;
  if (text_ == "false" || text_ == "0" || text_ == "False") return false;
  return Element::get<bool>(*this, "not_boolean");
}

double Value::number() const {
  if (source_ != Source::text && source_ != Source::number) return Element::get<double>(*this, "not_number");
  const std::string_view digits = text::trim(text_);
  double number = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
  if (error != std::errc() || end != digits.end() || !std::isfinite(number))
    refuse("not_decimal", {{"value", text_}});
  return number;
}

std::int64_t Value::integer() const {
  std::int64_t whole = 0;
  if (source_ == Source::json && Element::of(*this).get(whole) == simdjson::SUCCESS) return whole;
  if (const auto [end, error] = std::from_chars(text_.begin(), text_.end(), whole);
      error == std::errc() && end == text_.end())
    return whole;
  const double real = number();
  if (real != std::floor(real) || std::abs(real) > 0x1p53) refuse("not_integer");
  return static_cast<std::int64_t>(real);
}

int Value::small_integer() const {
  return static_cast<int>(std::clamp<std::int64_t>(integer(), INT_MIN, INT_MAX));
}

std::string_view Value::text() const {
  return source_ == Source::text ? text_ : Element::get<std::string_view>(*this, "not_quoted_text");
}

Time Value::time() const {
  std::string written(text());
  // In a query string, the + of an offset arrives as a space unless it was escaped.
  if (const std::size_t space = written.rfind(' ');
      source_ == Source::text && space != std::string::npos && space > 10)
    written[space] = '+';
  return text::parse_time(written, std::string(name_));
}

std::vector<std::string> Value::texts() const {
  std::vector<std::string> items;
  if (type() == Type::array) {
    for_each_item([&](const Value& item) { items.emplace_back(item.text()); });
  } else if (source_ == Source::text) {
    for (const std::string_view item : text::split(text_, ",")) items.emplace_back(item);
  } else {
    refuse("not_list_of_texts");
  }
  return items;
}

std::string Value::json() const {
  return source_ == Source::number ? std::string(text_) : simdjson::minify(Element::of(*this));
}

void Value::for_each_field(const Visitor& visit) const {
  if (source_ == Source::pairs) {
    for (const auto& [name, text] : *pairs_) visit(untyped(name, text));
    return;
  }
  if (source_ != Source::query) {
    for (const auto [key, element] : Element::get<dom::object>(*this, "not_object"))
      visit(Element::wrap(key, element));
    return;
  }
  std::string decoded[2];
  const auto decode = [&](std::string_view part, std::string& storage) -> std::string_view {
    const bool is_plain =
        std::ranges::none_of(part, [](char c) { return c == '%' || c == '+' || (c & 0x80) != 0; });
    return is_plain ? part : storage = decode_url_part(part, true);
  };
  for (std::string_view rest = text_; !rest.empty();) {
    const std::string_view pair = rest.substr(0, rest.find('&'));
    rest.remove_prefix(std::min(rest.size(), pair.size() + 1));
    if (pair.empty()) continue;
    const std::size_t equals = pair.find('=');
    // A bare name, as in ?explain, turns something on.
    visit(untyped(decode(pair.substr(0, equals), decoded[0]),
                  equals == std::string_view::npos ? "true" : decode(pair.substr(equals + 1), decoded[1])));
  }
}

void Value::for_each_item(const Visitor& visit) const {
  for (const dom::element element : Element::get<dom::array>(*this, "not_list"))
    visit(Element::wrap(name_, element));
}

std::optional<Value> Value::find(std::string_view key) const {
  dom::element element;
  if (source_ != Source::json || Element::of(*this).at_key(key).get(element) != simdjson::SUCCESS ||
      element.is_null())
    return std::nullopt;
  return Element::wrap(key, element);
}

void Value::refuse(std::string_view code, Message::Parameters parameters) const {
  throw Error(code, std::move(parameters)).about(name_);
}

void Value::refuse_as_unknown(std::string_view known) const {
  const std::optional<Message> hint = text::did_you_mean(name_, text::split(known, " "));
  const Message fields =
      known.empty() ? Message("takes_no_fields") : Message("known_fields", {{"fields", known}});
  throw Error("unknown_field", {{"field", name_}, {"hint", hint.value_or(fields)}});
}

std::string decode_url_part(std::string_view encoded, bool plus_is_space) {
  const auto checked = boost::urls::make_pct_string_view(encoded);
  if (!checked) throw Error("bad_percent_escape");
  std::string decoded = checked->decode(boost::urls::encoding_opts(plus_is_space));
  if (!text::is_utf8(decoded)) throw Error("url_not_utf8");
  return decoded;
}

}  // namespace cerca::json
