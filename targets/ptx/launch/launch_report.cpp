#include "targets/ptx/launch/launch_report.h"

namespace passlens {
namespace {

using ptx::simulator::AccessCounts;
using ptx::simulator::Dimensions;
using ptx::simulator::FaultKind;
using ptx::simulator::Finding;
using ptx::simulator::Whereabouts;

// Each is in the order of its enumeration.
constexpr const char* kFaultNames[] = {"out-of-bounds", "misaligned", "deadlock",   "trap",
                                       "race",          "limit",      "unsupported"};
constexpr const char* kAccessNames[] = {"load", "store", "atomic"};
constexpr const char* kCounterNames[] = {"warpInstructions", "threadInstructions", "globalAccesses", "sharedAccesses",
                                         "localAccesses",    "genericAccesses",    "barriers"};

std::string nameThread(const Whereabouts& whereabouts) {
  const auto spell = [](const Dimensions& point) {
    return "(" + std::to_string(point[0]) + ", " + std::to_string(point[1]) + ", " + std::to_string(point[2]) + ")";
  };
  return "thread " + spell(whereabouts.thread) + " of block " + spell(whereabouts.block);
}

}  // namespace

uint32_t LaunchReporter::inputLineOf(uint32_t ptxLine) const {
  return ptxLine - 1 < report_.outputLines.size() ? report_.outputLines[ptxLine - 1] : 0;
}

Diagnostic LaunchReporter::place(Severity severity, const std::string& message, uint32_t ptxLine) const {
  return {severity, "PTX line " + std::to_string(ptxLine) + ": " + message, isFromIr_ ? inputLineOf(ptxLine) : ptxLine};
}

std::string LaunchReporter::messageOf(const Finding& finding) const {
  if (!finding.other) {
    return finding.message;
  }
  const std::string inPtx = "PTX line " + std::to_string(finding.other->line);
  const uint32_t line = inputLineOf(finding.other->line);
  return finding.message + nameThread(*finding.other) + " on " +
         (line != 0 ? "line " + std::to_string(line) + " (" + inPtx + ")" : inPtx);
}

Diagnostic LaunchReporter::explain(Severity severity, const Finding& finding) const {
  return place(severity, "in " + nameThread(finding) + ", " + messageOf(finding), finding.line);
}

void LaunchReporter::writePlace(uint32_t ptxLine) {
  json_.number("ptxLine", ptxLine).line("line", inputLineOf(ptxLine), "span");
}

void LaunchReporter::writeWhereabouts(const Whereabouts& whereabouts) {
  writePlace(whereabouts.line);
  for (const auto& [key, point] : {std::pair("block", whereabouts.block), std::pair("thread", whereabouts.thread)}) {
    json_.array(key).number({}, point[0]).number({}, point[1]).number({}, point[2]).end();
  }
}

void LaunchReporter::writeError(const Finding& error) {
  json_.object("error")
      .string("kind", kFaultNames[static_cast<size_t>(error.kind)])
      .wording("message", messageOf(error));
  writeWhereabouts(error);
  if (error.other) {
    json_.object("other");
    writeWhereabouts(*error.other);
    json_.end();
  }
  json_.end();
}

void LaunchReporter::writeAccess(const AccessCounts& access) {
  json_.object();
  writePlace(access.line);
  json_.string("space", access.space == ptx::kShared ? "shared" : "global");
  json_.string("kind", kAccessNames[static_cast<size_t>(access.kind)]).number("bytes", access.bytes);
  json_.number("requests", access.requests).number("transactions", access.transactions);
  json_.number("leastTransactions", access.leastTransactions);
  if (access.sample.lanes != 0) {
    json_.object("sample").number("warp", access.sample.warp).number("lanes", access.sample.lanes).array("addresses");
    ptx::simulator::forEachLane(access.sample.lanes, [&](uint32_t lane) { json_.number({}, access.addresses[lane]); });
    json_.end().end();
  }
  json_.end();
}

void LaunchReporter::describe(const ptx::simulator::Outcome& outcome) {
  for (const Finding& warning : outcome.warnings) {
    report_.diagnostics.push_back(explain(Severity::Warning, warning));
  }
  for (const Finding& error : outcome.errors) {
    report_.addError(
        {error.kind >= FaultKind::Limit ? Status::Unsupported : Status::Invalid, explain(Severity::Error, error)});
  }
  if (!outcome.errors.empty()) {
    writeError(outcome.errors[0]);
  }
  json_.array("divergentBranches");
  for (const auto& [line, executions, divergences, sample, leaving] : outcome.divergentBranches) {
    json_.object().number("executions", executions).number("divergences", divergences);
    writePlace(line);
    if (sample.lanes != 0) {
      json_.object("sample").number("warp", sample.warp).number("lanes", sample.lanes).number("leaving", leaving).end();
    }
    json_.end();
  }
  json_.end().array("accesses");
  for (const AccessCounts& access : outcome.accesses) {
    writeAccess(access);
  }
  json_.end().object("counts");
  for (size_t counter = 0; counter < outcome.counts.size(); ++counter) {
    json_.number(kCounterNames[counter], outcome.counts[counter]);
  }
  json_.end();
}

}  // namespace passlens
