// Reads a function's blocks and instructions. It checks what it needs to give each result a type; the verifier checks
// the rest. Calls and debug records are in call_reader.cpp.
#pragma once

#include "core/text/read/local_reader.h"

namespace passlens {

class BodyReader : public LocalReader {
 protected:
  using LocalReader::LocalReader;

  // From the opening brace.
  void readBody(Function& function, std::span<const LocalName> arguments);
  void skipUseListOrder();
  // Gives an intrinsic's declaration its present name and type, and says which global now stands for it.
  GlobalId settleIntrinsic(GlobalId global, SourcePlace place);
  // Makes a global that the text never defines into a declaration of this function type, or else of a variable.
  void assumeDeclaration(GlobalId global, TypeId functionType);

  struct LabelledBlock {
    uint64_t key;
    BlockId block;
  };

  // Every block, for `blockaddress` to find.
  std::vector<LabelledBlock> labelledBlocks_;

 private:
  void readBlock();
  // False when the statement made no instruction.
  bool readOperation();
  void readAttachments();
  ValueId addOperand(TypeId type) { return operands_.emplace_back(readValue(type)); }
  TypeId addTypedOperand();
  void addLabel();
  void addLabelList();
  // Takes a comma, unless it is the one before the attachments.
  bool acceptOperandComma();

  void readPure(SourcePlace place);
  TypeId readAccessedTypeAndPointer();
  void readPhi();
  void readAlloca();
  void readMemoryAccess();
  void readOrderings();
  void readAccessAlignment(TypeId type);
  void readTerminator();
  void readExceptionPad();
  void readUnwindDestination();

  bool readCall();
  ValueId readInlineAssembly();
  void readArguments(bool& usesDroppedMetadata);
  void readBundles(CallInfo& info);
  TypeId checkArguments(SourcePlace place, TypeId stated);
  GlobalId assumeOverload(GlobalId global, SourcePlace place, TypeId functionType);
  ValueId resolveCallee(GlobalId global, SourcePlace place, TypeId pointerType, CallInfo& info);
  void readDebugRecord();
  void readDebugCall(std::string_view kind);
  // False for an old call that no record can stand for.
  bool readDebugOperands(DebugRecord& record, bool asCall);
  void readDebugValues(DebugRecord& record);
  ValueId readDebugValue();
  void keepDebugRecord(DebugRecord record);

  // The instruction being read.
  Instruction header_;
  std::vector<ValueId> operands_;
  SmallVector<TypeId, 8> operandTypes_;
  AttributeList callAttributes_;
  // The comma before the attachments is taken already.
  bool tookTrailingComma_ = false;
  std::vector<DebugRecord> pendingRecords_;
  bool hasOldLifetimeMarkers_ = false;
  bool warnedOfDebugCall_ = false;
};

}  // namespace passlens
