// Promises that take two accesses to break: `noalias`, alias scopes, and invariant memory. Each byte remembers its last
// write and its last read.
#pragma once

#include "core/interpret/promises/call_promises.h"

namespace passlens::interpreter {

class AccessHistory {
 public:
  AccessHistory(const Module& module, CallPromiseChecker& calls);

  // `frame` tells one run of the instruction's function from another.
  void check(const Access& access, const Instruction& header, uint32_t frame);
  // From here on the scopes say nothing of earlier accesses.
  void declareScopes(MetadataId list);
  // The line is 0 to end it.
  void setInvariant(const Object& object, uint64_t address, uint64_t bytes, uint32_t line);

 private:
  struct Visit {
    // 0 if there was none.
    uint32_t time = 0;
    Origin origin = 0;
    uint32_t line = 0;
    uint32_t frame = 0;
    AttachmentsId attachments;
  };

  struct Byte {
    Visit write;
    Visit read;
    // A `noalias` loan through which it was read, and not only through that. Any write then breaks the promise.
    Origin sharedLoan = 0;
    uint32_t invariantLine = 0;
    bool isInvariantLoad = false;
  };

  Byte& byteAt(const Object& object, uint64_t address);
  Origin findDividingLoan(const Visit& earlier, const Visit& later) const;
  bool excludes(const Visit& scoped, const Visit& other) const;
  void checkPair(const Access& access, const Visit& earlier, const Visit& later, const char* deed) const;

  const Module& module_;
  CallPromiseChecker& calls_;
  bool hasInvariants_;
  IntegerMap<Byte> bytes_;
  IntegerMap<uint32_t> scopeTimes_;
};

}  // namespace passlens::interpreter
