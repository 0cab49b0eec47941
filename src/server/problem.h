#pragma once

#include <exception>

#include "cerca/error.h"

namespace cerca::server {

struct Response;

// An error with its HTTP status. It is thrown where no kind of Error stands for that status.
struct Problem {
  int status;
  Error error;
};

Problem problem_of(const std::exception_ptr& failure);

// As RFC 9457 has it. Whatever was written before is dropped, but not the headers.
void write_problem(Response& response, const Problem& problem);

}  // namespace cerca::server
