#pragma once

#include <exception>
#include <string>

#include "server/http.h"

namespace cerca::server {

// A refusal that only HTTP has. Thrown.
struct Problem {
  int status;
  std::string detail;
  std::string field;
};

Problem problem_of(const std::exception_ptr& failure);

// As RFC 9457 has it. Whatever was written before is dropped, but not the headers.
void write_problem(Response& response, const Problem& problem);

}  // namespace cerca::server
