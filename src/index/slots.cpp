#include "index/slots.h"

#include "schema/declared.h"

namespace cerca::index {

FieldTable::FieldTable(std::vector<config::DeclaredField> declared)
    : declared_(std::move(declared)), all_(std::from_range, kBuiltInFields.all) {
  for (const schema::Field& field : schema::fields_of(declared_))
    all_.push_back(stored_.place(field.name, field.type));
}

}  // namespace cerca::index
