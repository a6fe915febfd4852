#include "core/pipeline/run_checker.h"

#include <algorithm>

#include "core/pipeline/options.h"
#include "core/support/diagnostics.h"

namespace passlens {
namespace {

// A right pass may make a program take more steps or more stack.
uint32_t withHeadroom(uint32_t limit) {
  return static_cast<uint32_t>(std::min<uint64_t>(uint64_t{limit} * 4, UINT32_MAX));
}

std::string lineAt(const std::string& text, size_t position) {
  const size_t start = position == 0 ? 0 : text.rfind('\n', position - 1) + 1;
  return quoted(text.substr(start, std::min<size_t>(text.find('\n', start) - start, 200)));
}

}  // namespace

RunChecker::RunChecker(Module& module, GlobalId function, const RunRequest& request)
    : module_(module),
      function_(function),
      request_(request),
      expected_(interpret(module, function, request.arguments, request.limits)) {
  request_.limits = {withHeadroom(request.limits.steps), withHeadroom(request.limits.memoryBytes)};
  noteReached(expected_);
}

void RunChecker::noteReached(const Execution& execution) {
  for (const BlockCount& block : execution.blocks) {
    isReached_.grownTo(block.function) = 1;
  }
}

Execution RunChecker::check(GlobalId changed) {
  if (changed && isReached_.lookup(changed) == 0) {
    return {};
  }
  Execution found = interpret(module_, function_, request_.arguments, request_.limits);
  noteReached(found);
  if (found.ending == Ending::Unsupported) {
    failUnsupported(found.message, found.line);
  }
  if (found.ending != expected_.ending) {
    failInternal("the program ends differently after it" + (found.message.empty() ? "" : ": " + found.message),
                 found.line);
  }
  if (found.output != expected_.output) {
    const auto position = static_cast<size_t>(
        std::mismatch(found.output.begin(), found.output.end(), expected_.output.begin(), expected_.output.end())
            .first -
        found.output.begin());
    failInternal("it changed the output from " + lineAt(expected_.output, position) + " to " +
                 lineAt(found.output, position));
  }
  // Poison may become anything.
  for (size_t index = 0; index < expected_.value.size(); ++index) {
    if (expected_.value[index] != "poison" && expected_.value[index] != found.value[index]) {
      failInternal("it changed the result from " + expected_.value[index] + " to " + found.value[index]);
    }
  }
  return found;
}

}  // namespace passlens
