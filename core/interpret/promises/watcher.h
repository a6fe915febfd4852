// Watches a run for the promises that the program breaks. A plain run has no watcher, and so pays nothing.
//
// It shares nothing with the optimizer's analyses, so that a fault there is not laid on the program. And where it has
// lost track of a pointer it says nothing, since a fault that it makes up would excuse a wrong pass.
#pragma once

#include "core/interpret/promises/access_history.h"
#include "core/interpret/promises/stored_types.h"
#include "core/interpret/promises/value_promises.h"

namespace passlens::interpreter {

class Watcher {
 public:
  Watcher(Machine& machine, Strictness strictness);

  // Such as ", since line 3 breaks 'nsw'"; empty if no cause is known.
  std::string explainPoison(Origin origin) const { return values_.explain(origin); }

  // The machine tells of what it does. Accesses between a pause and the next instruction are not the program's.
  void pause();
  void startInstruction(const Function& function, ValueId instruction, Data operands);
  void finishInstruction(const Instruction& header, std::span<Scalar> result);
  void noteResult(const Instruction& header, Data operands, std::span<Scalar> result);
  // Gives the arguments as the callee gets them.
  Data startCall(GlobalId callee, Data arguments);
  void finishCall(std::span<Scalar> result);
  void noteOutput();
  void noteExit();

  // So does the memory.
  void noteAllocation(Object& object);
  void noteAccess(Object& object, uint64_t address, uint64_t bytes, bool isWrite);
  void noteRelease(Object& object);

  // That of a pointer which is made for the object at this address.
  Origin objectOrigin(uint64_t address);
  // These take bytes that have just been accessed.
  Origin storedOrigin(uint64_t address, uint64_t bytes);
  void storeOrigin(uint64_t address, uint64_t bytes, Origin origin);
  std::vector<Origin> storedOrigins(uint64_t address, uint64_t bytes);
  void spoilByte(uint64_t address, const std::string& deed);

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
