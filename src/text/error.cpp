// Errors and their sentences. messages.json is the catalog: each code's kind, and its text in each language.
// In a text, {name} stands for a parameter, and {name:q} for the same in quotes. An entry with a "code" is
// another way to say that error, and callers see that code.
#include "cerca/error.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "text/assert.h"
#include "text/failure.h"
#include "text/hash.h"
#include "text/names.h"

namespace cerca {
namespace {

constexpr unsigned char kCatalog[] = {
#embed "messages.json"
};

constexpr text::Names<Error::Kind, 4> kKindNames{"invalid", "not_found", "conflict", "unavailable"};

struct CatalogEntry {
  std::optional<Error::Kind> kind;   // Absent from what is only ever a part of an error.
  std::array<std::string, 2> texts;  // By Language.
  std::string code;
};

const CatalogEntry& look_up(std::string_view code) {
  static const text::Map<CatalogEntry> catalog = [] {
    text::Map<CatalogEntry> entries;
    const auto document = nlohmann::json::parse(std::begin(kCatalog), std::end(kCatalog));
    for (const auto& [name, entry] : document.items()) {
      entries[name].texts = {entry.at("en"), entry.at("es")};
      entries[name].code = entry.value("code", name);
      if (entry.contains("kind"))
        entries[name].kind = kKindNames.parse(entry["kind"].get<std::string>(), "kind");
    }
    return entries;
  }();
  const auto found = catalog.find(code);
  if (found == catalog.end()) throw std::out_of_range(fmt::format("no message has the code {}", code));
  return found->second;
}

const Message::Parameter* find_parameter(const Message& message, std::string_view name) {
  const auto found = std::ranges::find(message.parameters(), name, &Message::Parameter::name);
  return found == message.parameters().end() ? nullptr : &*found;
}

std::string fill_in(const Message& message, std::string_view placeholder, Language language) {
  const bool is_quoted = placeholder.ends_with(":q");
  const std::string_view name = placeholder.substr(0, placeholder.size() - (is_quoted ? 2 : 0));
  const Message::Parameter* parameter = find_parameter(message, name);
  // A reader of numbers or dates does not know which field it is reading.
  if (parameter == nullptr && name == "field") return Message("the_value").text(language);
  if (parameter == nullptr) return fmt::format("{{{}}}", placeholder);
  if (parameter->message) return parameter->message->text(language);
  return is_quoted ? text::quote(parameter->text) : parameter->text;
}

std::string field_of(const Message& message) {
  const Message::Parameter* field = find_parameter(message, "field");
  return field == nullptr ? "" : field->text;
}

Error::Kind kind_of(const Message& message) {
  const std::optional<Error::Kind> kind = look_up(message.code()).kind;
  CERCA_ASSERT(kind.has_value());
  return *kind;
}

// Contexts pass the field on to their cause.
Message with_field(const Message& message, std::string_view field) {
  Message::Parameters parameters = message.parameters();
  std::erase_if(parameters, [](const Message::Parameter& parameter) { return parameter.name == "field"; });
  for (Message::Parameter& parameter : parameters) {
    if (parameter.name == "cause" && parameter.message)
      parameter = {"cause", with_field(*parameter.message, field)};
  }
  parameters.emplace_back("field", field);
  return Message(message.code(), std::move(parameters));
}

}  // namespace

Message::Parameter::Parameter(const char* its_name, double value)
    : name(its_name), text(fmt::to_string(value)) {}

Message::Parameter::Parameter(const char* its_name, const std::optional<Message>& value)
    : name(its_name), message(value ? std::make_shared<Message>(*value) : nullptr) {}

Message::Message(std::string_view code, Parameters parameters)
    : code_(code), parameters_(std::move(parameters)) {}

std::string Message::text(Language language) const {
  std::string sentence;
  std::string_view rest = look_up(code_).texts[static_cast<std::size_t>(language)];
  for (std::size_t open = 0; (open = rest.find('{')) != std::string_view::npos;) {
    const std::size_t close = rest.find('}', open);
    sentence.append(rest.substr(0, open))
        .append(fill_in(*this, rest.substr(open + 1, close - open - 1), language));
    rest.remove_prefix(close + 1);
  }
  return sentence.append(rest);
}

Error::Error(const Message& message, Cause cause)
    : std::runtime_error(message.text()),
      message_(std::make_shared<Message>(message)),
      cause_(std::make_shared<Cause>(std::move(cause))) {}

Error::Error(const Message& message)
    : Error(message, {kind_of(message), look_up(message.code()).code, field_of(message)}) {}

Error::Error(std::string_view code, Message::Parameters parameters)
    : Error(Message(code, std::move(parameters))) {}

Error::Error(Kind kind, const std::string& message, const std::string& field)
    : Error(text::untranslated(message), {kind, "other", field}) {}

Error Error::about(std::string_view field) const {
  return {with_field(*message_, field), {kind(), code(), std::string(field)}};
}

Error Error::within(std::string_view context, Message::Parameters parameters) const {
  parameters.emplace_back("cause", *message_);
  return {Message(context, std::move(parameters)), *cause_};
}

Message text::untranslated(std::string_view words) { return Message("other", {{"detail", words}}); }

Error text::error_of(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const Error& error) {
    return error;
  } catch (const std::exception& error) {
    return Error(untranslated(error.what()));
  }
}

}  // namespace cerca
