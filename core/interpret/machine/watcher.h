// What the machine tells one who watches a run. A plain run has no watcher, and so pays nothing.
#pragma once

#include "core/interpret/machine/machine.h"

namespace passlens::interpreter {

class Watcher {
 public:
  virtual ~Watcher() = default;

  // Such as ", since line 3 breaks 'nsw'"; empty if no cause is known.
  virtual std::string explainPoison(Origin origin) const = 0;

  // The machine tells of what it does. Accesses between a pause and the next instruction are not the program's.
  virtual void pause() = 0;
  virtual void startInstruction(const Function& function, ValueId instruction, Data operands) = 0;
  virtual void finishInstruction(const Instruction& header, std::span<Scalar> result) = 0;
  virtual void noteResult(const Instruction& header, Data operands, std::span<Scalar> result) = 0;
  // Gives the arguments as the callee gets them.
  virtual Data startCall(GlobalId callee, Data arguments) = 0;
  virtual void finishCall(std::span<Scalar> result) = 0;
  virtual size_t callCount() const = 0;
  // A jump or an exception leaves all calls but so many.
  virtual void abandonCalls(size_t keptCount) = 0;
  virtual void noteOutput() = 0;
  virtual void noteExit() = 0;

  // So does the memory.
  virtual void noteAllocation(Object& object) = 0;
  virtual void noteAccess(Object& object, uint64_t address, uint64_t bytes, bool isWrite) = 0;
  virtual void noteRelease(Object& object) = 0;

  // That of a pointer which is made for the object at this address.
  virtual Origin objectOrigin(uint64_t address) = 0;
  // These take bytes that have just been accessed.
  virtual Origin storedOrigin(uint64_t address, uint64_t bytes) = 0;
  virtual void storeOrigin(uint64_t address, uint64_t bytes, Origin origin) = 0;
  virtual std::vector<Origin> storedOrigins(uint64_t address, uint64_t bytes) = 0;
  virtual void spoilByte(uint64_t address, const std::string& deed) = 0;
};

}  // namespace passlens::interpreter
