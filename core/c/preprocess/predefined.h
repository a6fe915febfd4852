// The macros that follow from the language and the data model. Each is worked out from its name when that name is first
// met, so the hundreds that a program does not use cost nothing.
#pragma once

#include <optional>
#include <string>

#include "core/c/source/data_model.h"
#include "core/c/source/request.h"

namespace passlens::c {

// What follows the name in its `#define`: any parameters, a space and the body.
std::optional<std::string> findPredefined(std::string_view name, const Request& request, const DataModel& model);

}  // namespace passlens::c
