#pragma once

#include "store/store.h"

// A location is what --db takes: a file's path, a postgres:// URL or ":memory:".
namespace cerca::store {

bool is_postgres(std::string_view location);
// For messages: a URL in `text`, which is taken to run to its end, loses its user, password and parameters.
std::string without_passwords(std::string_view text);
// False if it has an @ out of place, as an unencoded password gives: any part may then be the password.
bool is_plain_url(std::string_view url);

// Whether there is anything at `location` to open. Never so for ":memory:".
bool exists(const std::string& location);
// What is not a store of a known version is refused untouched.
std::unique_ptr<Backend> open(const std::string& location, bool create);
// Makes a new store at `location` with all of `source`'s records and log. On SQLite, it is one file.
void copy(Backend& source, const std::string& location);

}  // namespace cerca::store
