// Turns a file, with all that it includes, into tokens.
#pragma once

#include "core/c/source/data_model.h"
#include "core/c/source/problems.h"
#include "core/c/source/request.h"

namespace passlens::c {

// For `__has_builtin`, `__has_attribute` and `__has_c_attribute`.
struct KnownNames {
  bool (*isBuiltin)(std::string_view name);
  bool (*isAttribute)(std::string_view name);
};

// The request's text becomes file 0. It throws `Abandoned` where it cannot go on, as for a missing file or at a limit.
void preprocess(const Request& request, const DataModel& model, const KnownNames& known, Sources& sources,
                Problems& problems, TokenList& output);

}  // namespace passlens::c
