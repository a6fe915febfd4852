// The front end: C or CUDA C in, and one target's IR out, as text.
#pragma once

#include "core/c/source/problems.h"
#include "core/c/source/request.h"

namespace passlens::c {

class Abi;

struct Translation {
  Status status = Status::Ok;
  std::vector<Problem> problems;
  Sources sources;
  // Empty unless the status is `Ok`.
  std::string ir;
  // For each line of the IR, from its first: the expression or statement of an instruction, the statement of a block's
  // label, the name of a function or a variable, or nowhere.
  List<Span> spans;
};

// It never throws.
Translation translate(const Request& request, const Abi& abi);

}  // namespace passlens::c
