#pragma once

#include <span>

#include "schema/value_reader.h"

// A marketplace's own fields. Their values stay in `attributes` as they were written, so declaring or
// dropping one changes no provider.
namespace cerca::schema {

// A filter takes it for a field, though it depends on who searches.
inline constexpr std::string_view kHiredBefore = "hired_before";

// As rows like those of the table, which decoders take alike. They point into `declared`.
std::vector<Field> fields_of(std::span<const config::DeclaredField> declared);

// Throws if a name is one of cerca's own, or is too like another for a file's header to tell them apart.
void check_declared_names(std::span<const config::DeclaredField> declared);

// A text field's value and a lone keyword are both a string.
using DeclaredValue = std::variant<bool, double, Time, std::string, std::vector<std::string>>;

// As a file's cell is read. The value must not be blank. Errors name no field.
DeclaredValue read_declared(const ValueReader& reader, const Field& field, const json::Value& value);

std::string to_json(const DeclaredValue& value);

// Reads the values that providers have stored.
class DeclaredReader {
 public:
  DeclaredReader(std::vector<config::DeclaredField> declared, const config::Market& market);
  DeclaredReader(const DeclaredReader&) = delete;

  // Visits each declared field that the provider has a value for, with nothing if that cannot be read.
  using Visitor = std::function<void(const Field&, const std::optional<DeclaredValue>&)>;
  void for_each_value(const Provider& provider, const Visitor& visit) const;
  // Older text that is read as a list of keywords. Written anew as it stands, it would be only one.
  std::vector<Attribute> lists_in_text(const Provider& provider) const;

 private:
  const std::vector<config::DeclaredField> declared_;
  const std::vector<Field> fields_;
  const ValueReader reader_;
};

// Holds writes to the types that are declared.
class DeclaredChecker {
 public:
  enum class Writers {
    programs,  // A value must have the JSON type of its field.
    people,    // Any value that can be read as a file's cell will do.
  };
  DeclaredChecker(const config::Config& config, Writers writers) : config_(config), writers_(writers) {}

  // Whether `check` would do anything.
  bool has_work(const ProviderUpdate& update, const Provider& changed) const {
    return (update.attributes || !update.attribute_changes.empty()) &&
           (!config_.fields.empty() || !changed.unsplit_attributes.empty());
  }
  // `changed` is what `update` has made of `before`. A value that was there already is let through, whatever
  // it is. Sets `changed.unsplit_attributes`.
  void check(const ProviderUpdate& update, const Provider& before, Provider& changed);

 private:
  void check_value(const Field& field, const json::Value& value);

  const config::Config& config_;
  const Writers writers_;
  std::optional<ValueReader> reader_;  // Made when first needed.
};

}  // namespace cerca::schema
