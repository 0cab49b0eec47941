#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace cerca {

enum class Language { english, spanish };

// A sentence that is not yet in any language: a code from cerca's catalog, and the values that it mentions.
class Message {
 public:
  // A text, a number or another message.
  struct Parameter {
    Parameter(const char* its_name, std::string_view value) : name(its_name), text(value) {}
    Parameter(const char* its_name, double value);
    Parameter(const char* its_name, std::integral auto value) : name(its_name), text(std::to_string(value)) {}
    Parameter(const char* its_name, const std::optional<Message>& value);

    std::string name;
    std::string text;
    std::shared_ptr<const Message> message;
  };
  using Parameters = std::vector<Parameter>;

  explicit Message(std::string_view code, Parameters parameters = {});

  const std::string& code() const { return code_; }
  const Parameters& parameters() const { return parameters_; }
  std::string text(Language language = Language::english) const;

 private:
  std::string code_;
  Parameters parameters_;
};

// The one exception that cerca throws. Branch on `kind` or `code`, which stay the same from release to
// release. `what` is an English sentence that names the cause and, where there is one, the remedy.
class Error : public std::runtime_error {
 public:
  enum class Kind {
    invalid,      // The input is wrong, and will be wrong again.
    not_found,    // What it names does not exist.
    conflict,     // It was based on something that has since changed.
    unavailable,  // The store cannot do it now; the same call may work later.
  };

  // The catalog gives each code its kind. The parameter "field", if there is one, is the field at fault.
  explicit Error(std::string_view code, Message::Parameters parameters = {});
  explicit Error(const Message& message);

  // For a program's own failures, such as one in a ProviderSource. Their code is "other".
  Error(Kind kind, const std::string& message, const std::string& field = {});
  static Error invalid(const std::string& field, const std::string& problem) {
    return {Kind::invalid, field + " " + problem, field};
  }

  Kind kind() const { return cause_->kind; }
  const std::string& code() const { return cause_->code; }
  // The field or setting at fault, or empty.
  const std::string& field() const { return cause_->field; }
  // `message().text(Language::spanish)` is `what` in Spanish.
  const Message& message() const { return *message_; }

  // The same error, blaming another field.
  Error about(std::string_view field) const;
  // The same kind, code and field, in a longer sentence: the catalog's `context`, whose "cause" is this one.
  Error within(std::string_view context, Message::Parameters parameters = {}) const;

 private:
  struct Cause {
    Kind kind;
    std::string code;
    std::string field;
  };
  Error(const Message& message, Cause cause);

  // Shared, so that copying an exception cannot throw.
  std::shared_ptr<const Message> message_;
  std::shared_ptr<const Cause> cause_;
};

}  // namespace cerca
