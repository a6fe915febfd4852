// What a function's attributes, and its module's flags, ask of its machine code.
#pragma once

#include "core/ir/function.h"

namespace passlens {

// Which functions get a frame pointer, or sign their return address.
enum class Reach : uint8_t { None, NonLeaf, All };
// Which locals call for a stack guard.
enum class Protection : uint8_t { None, Buffers, Strong, Always };

struct CodeRules {
  // The code is linked into an executable, and not into a shared library.
  bool isExecutable = false;
  // Library helpers are called through the global offset table.
  bool bindsHelpersEagerly = false;
  bool isNaked = false;
  bool allowsTailCalls = true;
  bool keepsAllRegisters = false;
  // Unwinding may start at any instruction.
  bool unwindsAnywhere = false;
  bool probesStack = false;
  // The caller's stack pointer may be less aligned than the ABI says.
  bool distrustsStack = false;
  // What the stack pointer must be aligned to after the prologue; 0 for the ABI's.
  uint32_t stackAlignment = 0;
  Reach framePointer = Reach::None;
  // Where there is no frame pointer, its register is still left alone.
  bool reservesFramePointer = false;
  Protection protection = Protection::None;
  uint32_t smallestBuffer = 8;
  // The global that holds the guard; empty for the C library's own place.
  std::string guardName;
  // "cf-protection-branch" and "branch-target-enforcement".
  bool tracksIndirectBranches = false;
  bool enforcesBranchTargets = false;
  Reach signing = Reach::None;
  bool signsWithSecondKey = false;
  std::optional<uint32_t> largestQuietFrame;
};

// A helper that the back end added has no attributes, and follows the module's flags.
inline bool isRuntimeHelper(const Function& function) {
  return function.global().line == 0;
}

CodeRules readCodeRules(const Function& function);

}  // namespace passlens
