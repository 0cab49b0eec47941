#pragma once

#include "cli/command.h"
#include "google/firestore.h"

// The options that say how to reach Google, and how to read Firestore.
namespace cerca::cli {

// Those besides the project.
std::vector<Option> firestore_flags();
google::FirestoreOptions firestore_options(const Arguments& arguments, const std::string& project);

// The emulator that `variable` names, or else Google itself, if --google-credentials allows it.
google::Endpoint endpoint_of(const Arguments& arguments, const char* variable, const std::string& service);

// Whether it can be a part of a resource's name, which goes in a header.
bool is_resource_id(std::string_view id);

}  // namespace cerca::cli
