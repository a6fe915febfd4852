// Watches a run for the promises that the program breaks.
//
// It shares nothing with the optimizer's analyses, so that a fault there is not laid on the program. And where it has
// lost track of a pointer it says nothing, since a fault that it makes up would excuse a wrong pass.
#pragma once

#include "core/interpret/machine/watcher.h"
#include "core/interpret/promises/access_history.h"
#include "core/interpret/promises/stored_types.h"
#include "core/interpret/promises/value_promises.h"

namespace passlens::interpreter {

class PromiseWatcher final : public Watcher {
 public:
  PromiseWatcher(Machine& machine, Strictness strictness);

  std::string explainPoison(Origin origin) const override { return values_.explain(origin); }
  void pause() override;
  void startInstruction(const Function& function, ValueId instruction, Data operands) override;
  void finishInstruction(const Instruction& header, std::span<Scalar> result) override;
  void noteResult(const Instruction& header, Data operands, std::span<Scalar> result) override;
  Data startCall(GlobalId callee, Data arguments) override;
  void finishCall(std::span<Scalar> result) override;
  size_t callCount() const override { return calls_.count(); }
  void abandonCalls(size_t keptCount) override;
  void noteOutput() override;
  void noteExit() override;
  void noteAllocation(Object& object) override;
  void noteAccess(Object& object, uint64_t address, uint64_t bytes, bool isWrite) override;
  void noteRelease(Object& object) override;
  Origin objectOrigin(uint64_t address) override;
  Origin storedOrigin(uint64_t address, uint64_t bytes) override;
  void storeOrigin(uint64_t address, uint64_t bytes, Origin origin) override;
  std::vector<Origin> storedOrigins(uint64_t address, uint64_t bytes) override;
  void spoilByte(uint64_t address, const std::string& deed) override;

 private:
  bool checksPromises() const { return strictness_ >= Strictness::Promises; }
  Origin originAt(const Object& object, uint64_t address) const;
  Origin combineOrigins(Data operands, uint32_t lane, const Scalar& result);
  void noteIntrinsic(Data arguments);

  Machine& machine_;
  Strictness strictness_;
  ValuePromises values_;
  CallPromiseChecker calls_;
  AccessHistory history_;
  StoredTypes storedTypes_;
  uint32_t objectCount_ = 0;

  // The instruction that is running, and the operands through which it may access memory.
  const Function* function_ = nullptr;
  ValueId instruction_;
  Data pointers_;
  uint32_t frame_ = 0;
  uint32_t firstObject_ = 0;
  std::vector<Scalars> argumentValues_;
  std::vector<Datum> arguments_;
};

}  // namespace passlens::interpreter
