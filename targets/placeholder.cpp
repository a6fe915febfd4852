// The x86-64 target without a code generator: it refuses every function.
#include "targets/target_list.h"

namespace passlens {
namespace {

bool isX86(std::string_view triple) {
  return triple.starts_with("x86_64");
}

}  // namespace

struct BackEndState {};

std::span<const TargetInfo> targetList() {
  static constexpr TargetInfo kTargets[] = {
      {"x86-64", "x86-64 on the System V ABI", "x86_64-unknown-linux-gnu",
       "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128", isX86, 6, nullptr}};
  return kTargets;
}

std::span<const MachinePass> machinePasses() {
  return {};
}

BackEnd::BackEnd(Module&, const TargetInfo&, const BackEndOptions&, PassContext&) {}
BackEnd::~BackEnd() = default;

void BackEnd::startFunction(Function& function) {
  failUnsupported("this build has no code generator", function.global().line);
}

bool BackEnd::run(const MachinePass&) {
  PASSLENS_UNREACHABLE();
}

uint32_t BackEnd::instructionCount() const {
  PASSLENS_UNREACHABLE();
}

std::vector<MachineBlockView> BackEnd::view() const {
  PASSLENS_UNREACHABLE();
}

void BackEnd::printFunction() {
  PASSLENS_UNREACHABLE();
}

Assembly BackEnd::finish(bool) {
  return {};
}

}  // namespace passlens
