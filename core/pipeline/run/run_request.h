// What a host asks of a run, besides the compiler's options.
#pragma once

#include "core/interpret/interpreter.h"
#include "core/schema/options.h"

namespace passlens {

struct RunRequest {
  std::vector<RunArgument> arguments;
  RunLimits limits;
  bool checkEach = false;
  // The pipeline fills it in.
  IntrinsicTables intrinsics;
  Surroundings surroundings;
};

inline RunRequest makeRunRequest(std::vector<RunArgument> arguments, const RunSettings& settings,
                                 Surroundings surroundings = {}) {
  surroundings.clockFollowsSteps = !settings.checkEach;
  // Which of the checker's runs is reported is known only at the end.
  surroundings.listener = settings.checkEach ? nullptr : surroundings.listener;
  return {std::move(arguments),
          {settings.stepLimit.value_or(RunLimits().steps), settings.memoryLimit},
          settings.checkEach,
          {},
          surroundings};
}

}  // namespace passlens
