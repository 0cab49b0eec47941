#pragma once

#include <exception>
#include <string_view>

#include "cerca/error.h"

// Failures that did not start as a cerca::Error.
namespace cerca::text {

// Another library's own words, which the catalog cannot translate.
Message untranslated(std::string_view words);

// Any other exception becomes an Error of the kind `unavailable`.
Error error_of(const std::exception_ptr& failure);

}  // namespace cerca::text
