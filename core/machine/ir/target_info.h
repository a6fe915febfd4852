// A target as the pipeline sees it: its names, and a list of steps that take one function from IR to assembly.
#pragma once

#include <memory>
#include <span>

#include "core/schema/options.h"
#include "core/transform/pass_context.h"

namespace passlens {

class Target;
struct BackEndState;
struct CpuRequest;
struct IntrinsicTable;

// What a function is after a step.
enum class CodeForm : uint8_t { Ir, LegalIr, Machine };

struct MachinePass {
  std::string_view name;
  std::string_view help;
  CodeForm form;
  // An optional pass is skipped when it is turned off, or below its level.
  bool optional;
  uint32_t leastLevel;
  bool (*run)(BackEndState& state);
};

// A way from IR to assembly, which several targets may share.
struct BackEndKind {
  // Every step, in the order in which they must run.
  std::span<const MachinePass> (*passes)();
  std::unique_ptr<BackEndState> (*start)(Module& module, const Target& target, const CompileOptions& options,
                                         PassContext& context);
  // The code of an atomic depends on what all the other functions do once they are optimized.
  bool atomicsDependOnModule = false;
};

// It allocates registers, and writes GNU assembly for ELF.
extern const BackEndKind kCpuBackEnd;

struct CpuChoice {
  std::string_view name;
  std::string_view help;
};

struct TargetInfo {
  std::string_view name;
  std::string_view help;
  std::string_view triple;
  std::string_view dataLayout;
  bool (*matchesTriple)(std::string_view triple);
  // The least that `--registers` may be.
  uint32_t minimumRegisters;
  const Target& (*target)();
  // Of the triples that match, those whose processor runs our code, and those whose `va_list` is ours. Null for all.
  bool (*runsOn)(std::string_view triple) = nullptr;
  bool (*sharesVariadicList)(std::string_view triple) = nullptr;
  // The processors that the page offers, the baseline first. Each gives other code than the one before.
  std::span<const CpuChoice> cpus;
  // Throws OptionError if `--cpu` or `--features` has a name that it does not know.
  void (*checkCpu)(const CpuRequest& request) = nullptr;
  const BackEndKind* backEnd = &kCpuBackEnd;
  // Throws OptionError for a wrong value of an option that is its own. It is asked whichever target is chosen.
  void (*checkOptions)(const CompileOptions& options) = nullptr;
  // The functions that are launched on it, and not called.
  std::vector<GlobalId> (*findKernels)(const Module& module) = nullptr;
  // What the names of its own intrinsics start with.
  std::string_view intrinsicPrefix;
};

// What the pipeline is handed, since it knows no target of its own.
struct TargetSet {
  // The first is the default.
  std::span<const TargetInfo> targets;
  Platform (*describePlatform)(std::string_view triple, uint32_t pointerBits);
  // Those of all the targets, for the interpreter.
  std::span<const IntrinsicTable* const> intrinsics;

  // Null if no target matches.
  const TargetInfo* findByTriple(std::string_view triple) const {
    for (const TargetInfo& target : targets) {
      if (target.matchesTriple(triple)) {
        return &target;
      }
    }
    return nullptr;
  }
  // By its triple; or, if it has none, by its kernels or its intrinsics.
  const TargetInfo* findForModule(const Module& module) const;
};

}  // namespace passlens
