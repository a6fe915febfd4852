// Reads constants, and keeps the table of global names, which may be used before they are defined.
#pragma once

#include "core/ir/typing.h"
#include "core/support/bit_set.h"
#include "core/text/read/attribute_reader.h"

namespace passlens {

class ConstantReader : public AttributeReader {
 protected:
  explicit ConstantReader(const ReaderInput& input)
      : AttributeReader(input), constants_(input.module.constants), firstNewGlobal_(input.module.globals.size()) {}

  ValueId readConstant(TypeId type);
  // For a place where no instruction can compute it.
  ValueId readStaticConstant(TypeId type);
  ValueId readTypedStaticConstant() { return readStaticConstant(readType()); }
  bool atExpression() const { return words_.opcodes.find(word()) != WordTable::kAbsent; }
  ValueId readExpression();
  // It is or holds an expression that LLVM 22 no longer has.
  bool isRetired(ValueId value) const { return isConstant(value) && retired_.contains(constantIndex(value)); }
  const BitSet& retired() const { return retired_; }
  uint32_t readFlags(Opcode opcode);
  Predicate readPredicate(Opcode opcode);
  TypeId typeOrFail(SourcePlace place, const PureOperation& operation);

  struct GlobalSymbol {
    SourcePlace firstUse;
    bool defined = false;
    // The declaration that stands for an old intrinsic's name.
    GlobalId replacement;
    // For an assumed intrinsic: its last call, and the name that this used.
    SourcePlace lastCall;
    GlobalId calledAs;
  };

  bool atGlobal() const { return at(TokenKind::GlobalName) || at(TokenKind::GlobalNumber); }
  // The global that the current token names, which is made if it is new.
  GlobalId findOrAddGlobal();
  GlobalId numberedGlobal(uint64_t number);
  GlobalSymbol& symbol(GlobalId global) { return symbols_.grownTo(global); }
  bool isPreexisting(GlobalId global) const { return global.index < firstNewGlobal_; }
  ValueId useGlobal(GlobalId global, SourcePlace place, TypeId type);

  struct BlockReference {
    ValueId constant;
    SourcePlace place;
  };

  // A block's name in one function.
  static uint64_t blockKey(GlobalId function, uint64_t nameKey) { return (uint64_t{function.index} << 33) | nameKey; }

  ConstantStore& constants_;
  // Each `blockaddress` waits here until the bodies are read.
  std::vector<BlockReference> blockReferences_;
  IntegerMap<ValueId> blockAddresses_;
  uint32_t retiredUses_ = 0;

 private:
  ValueId readUncheckedConstant(TypeId type);
  ValueId readWordConstant(TypeId type);
  ValueId readInteger(TypeId type);
  ValueId readFloat(TypeId type);
  ValueId readAggregate(TypeId type);
  ValueId readSplat(TypeId type);
  ValueId readBlockAddress(TypeId type);
  ValueId readPointerAuthentication();
  ValueId readTypedConstant() { return readConstant(readType()); }
  void readExpressionOperands(CompositeConstant& expression);
  ValueId inheritRetirement(ValueId whole, std::span<const ValueId> parts, bool retired = false);
  // Short text can stand for a large constant, so their total size has a limit.
  void spend(uint64_t bytes);

  uint32_t firstNewGlobal_;
  IdVector<GlobalId, GlobalSymbol> symbols_;
  IntegerMap<GlobalId> numberedGlobals_;
  BitSet retired_;
  uint64_t spentBytes_ = 0;
};

}  // namespace passlens
