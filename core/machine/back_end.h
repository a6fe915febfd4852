// The back end as the pipeline sees it: a list of steps that take one function at a time from IR to assembly.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/machine/emit/assembly_text.h"
#include "core/transform/pass_context.h"

namespace passlens {

class Target;
struct BackEndOptions;
struct BackEndState;
struct MachinePass;

// A way from IR to assembly, which several targets may share.
struct BackEndKind {
  // Every step, in the order in which they must run.
  std::span<const MachinePass> (*passes)();
  std::unique_ptr<BackEndState> (*start)(Module& module, const Target& target, const BackEndOptions& options,
                                         PassContext& context);
};

// It allocates registers, and writes GNU assembly for ELF.
extern const BackEndKind kCpuBackEnd;

bool isAppleTriple(std::string_view triple);
bool isWindowsTriple(std::string_view triple);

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
  const BackEndKind* backEnd = &kCpuBackEnd;
};

struct BackEndOptions {
  uint32_t optLevel = 2;
  // The budget of each class of registers; 0 for all that the target has.
  uint32_t registers = 0;
  bool attSyntax = false;
  // The NN of sm_NN, for PTX; 0 for the module's own.
  uint32_t gpu = 0;
  // Each function, or variable, gets a section of its own, which the linker can drop.
  bool functionSections = false;
  bool dataSections = false;
  bool verifyEach = false;
};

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

// What register allocation has made of an instruction.
struct AllocatorWork {
  // How many stack slots it writes, and how many it only reads.
  uint32_t spills = 0;
  uint32_t reloads = 0;
  bool isAdded = false;
  bool isCopy = false;
};

struct MachineInstructionView {
  uint32_t serial;
  uint32_t line;
  std::string text;
  AllocatorWork work;
};

struct MachineBlockView {
  uint32_t serial;
  std::string name;
  std::vector<MachineInstructionView> instructions;
  // Positions in the list of blocks.
  std::vector<uint32_t> successors;
};

struct PieceView {
  // A register's name, "stack" or "recomputed".
  std::string location;
  // The serial numbers of the first and last instruction of each stretch, in the layout that `select` leaves.
  std::vector<std::pair<uint32_t, uint32_t>> ranges;
};

struct IntervalView {
  std::string name;
  uint32_t line;
  std::vector<PieceView> pieces;
};

struct AllocationStatistics {
  uint32_t spills = 0;
  uint32_t reloads = 0;
  uint32_t copies = 0;
  // The same, each counted as often as its block is thought to run.
  double weightedSpills = 0;
  double weightedReloads = 0;
  double weightedCopies = 0;
};

struct Assembly {
  std::string text;
  // For each line of the text, the input line that it came from, or 0.
  std::vector<uint32_t> inputLines;
  // Those of a function whose provenance is logged.
  std::vector<PrintedInstruction> instructions;
  AllocationStatistics statistics;
};

// The module must have the target's data layout. Steps may add runtime helpers to it, as new functions that must be
// compiled in their turn. If a step throws, the function leaves nothing in the assembly, and the next can be started.
class BackEnd {
 public:
  BackEnd(Module& module, const TargetInfo& target, const BackEndOptions& options, PassContext& context);
  BackEnd(const BackEnd&) = delete;
  BackEnd& operator=(const BackEnd&) = delete;
  ~BackEnd();

  // The steps change the function's IR too.
  void startFunction(Function& function);
  // Returns whether it changed anything. Under `verifyEach` it checks the machine code.
  bool run(const MachinePass& pass);
  // These two are for a function in machine form.
  uint32_t instructionCount() const;
  uint32_t blockCount() const;
  std::vector<MachineBlockView> view() const;
  // Empty until registers are assigned.
  std::vector<IntervalView> intervals() const;
  // After the last step. Functions may come in any order, and stand in the assembly in the module's.
  void printFunction();
  // Adds the module's data, unless only the printed functions are wanted.
  Assembly finish(bool withData = true);

 private:
  std::unique_ptr<BackEndState> state_;
};

}  // namespace passlens
