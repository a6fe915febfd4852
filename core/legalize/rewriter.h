// The state of one function's legalization: what is done with each type, what replaced each value, and the making of
// legal instructions, of which identical ones in a block are shared.
#pragma once

#include "core/description/machine_description.h"
#include "core/ir/builder.h"
#include "core/legalize/legal_ir.h"
#include "core/legalize/piece_store.h"
#include "core/legalize/value.h"
#include "core/transform/pass_context.h"

namespace passlens::legalize {

enum class TypeAction : uint8_t {
  Unknown,
  Legal,
  PromoteInteger,
  ExpandInteger,
  SoftenFloat,
  ExpandFloat,
  PromoteFloat,
  ScalarizeVector,
  SplitVector,
  WidenVector,
  SplitAggregate,
};

// What a promoted integer has above its own bits.
enum class Upper : uint8_t { Garbage, Zeros, Sign };

// The pieces, each of which may be a compound in its turn, are: a promoted integer's wider value; an expanded one's
// words, lowest first; the bits of a softened or promoted float; the two doubles of an expanded one, larger first; an
// aggregate's parts; a vector's lanes, or else the registers that hold it, of which the last may have spare lanes.
struct Compound {
  TypeId type;
  PieceList pieces;
  Upper upper;
  // The argument or result that it was split from, if any.
  ValueId whole;
};

class Rewriter {
 public:
  Rewriter(Function& subject, const MachineDescription& description, PassContext& passContext);

  TypeAction actionOf(TypeId type) {
    const TypeAction known = actions_.lookup(type);
    return known != TypeAction::Unknown ? known : classify(type);
  }
  bool isLegal(TypeId type) { return actionOf(type) == TypeAction::Legal; }
  bool isLegalElement(TypeId type) const { return (machine.legalVectorElements & typeBit(type)) != 0; }
  // A vector that is held in vector registers with its own element type.
  bool isInRegisters(TypeId type) {
    return types.isVector(type) && types.lanes(type) > 1 && isLegalElement(types.element(type));
  }
  // An integer that the glue forms let an instruction have, though no register does.
  bool isNarrow(TypeId type) { return actionOf(type) == TypeAction::PromoteInteger && types.bits(type) - 1 < wordBits; }
  Helper findHelper(const HelperRequest& request) const { return machine.library.find(request); }
  bool hasQuadHelpers() const { return static_cast<bool>(findHelper({Opcode::FAdd, kFp128, kFp128})); }
  // An `i1` that stays one, in a register of its own.
  bool isPredicate(TypeId type) const { return type == kI1 && machine.hasPredicateRegisters; }
  // The most bytes that one access with this alignment may cover.
  uint32_t widestAccess(uint64_t alignment) const {
    return machine.needsAlignment && alignment < wordBits / 8 ? static_cast<uint32_t>(alignment) : wordBits / 8;
  }
  bool isAligned(TypeId type, uint64_t alignment) const {
    return !machine.needsAlignment || alignment >= function.layout().storeSize(type);
  }
  // What an integer, or a vector of them, is promoted to.
  TypeId containerOf(TypeId type);
  TypeId registerOf(TypeId element, uint32_t bits = kNarrowVectorBits) {
    return types.vector(element, bits / types.bits(element));
  }
  uint32_t sizeOf(TypeId vector) const { return types.lanes(vector) * types.bits(types.scalar(vector)); }
  // The type of the registers that hold a vector.
  TypeId registerFor(TypeId vector) {
    return registerOf(types.element(vector),
                      sizeOf(vector) > kNarrowVectorBits ? machine.vectorBits : kNarrowVectorBits);
  }
  // Whether the target does this to some vectors with that element.
  bool takes(OperationKind kind, TypeId element) const { return machine.selections.takes(kind, element); }

  Value wrap(ValueId id) { return {*this, id}; }
  Value zero(TypeId type) { return wrap(constants.zero(type)); }
  Value integer(TypeId type, int64_t number) {
    return number == 0 ? zero(type) : wrap(constants.signedInteger(type, number));
  }
  Value makeCompound(TypeId type, std::span<const Value> pieces, Upper upper = Upper::Garbage);
  Value makePair(TypeId type, std::initializer_list<Value> pieces) { return makeCompound(type, pieces); }
  Compound& compound(Value value) { return compounds_[value.id().index & (kBlockValueTag - 1)]; }
  Value piece(Value value, uint32_t index) { return wrap(pieces_.at(compound(value).pieces, index)); }
  Values pieces(Value value);
  // A compound like another, but for one piece.
  Value withPiece(Value value, uint32_t index, Value piece);

  // What stands for an operand of the input.
  Value current(ValueId original) {
    const ValueId replacement = replacements_.lookup(original);
    return wrap(replacement ? replacement : original);
  }
  bool isReplaced(ValueId original) const { return static_cast<bool>(replacements_.lookup(original)); }
  void record(ValueId original, Value replacement);
  // The instruction goes when the walk is over. `replacement` is empty if it has no result.
  void retire(ValueId original, Value replacement);
  // Erases what was retired, and whatever is left without a use. Returns whether the function has changed.
  bool sweep();

  // These make the instruction exactly as it is given.
  Value emit(const Instruction& header, std::span<const Value> operands);
  Value emit(Opcode opcode, TypeId type, std::initializer_list<Value> operands) {
    return emit({.opcode = opcode, .type = type}, operands);
  }
  Value emit(const Node& node) {
    return emit({.opcode = node.opcode, .variant = node.variant, .type = node.type}, node.operands);
  }
  Value extendNarrow(Value narrow, TypeId type, bool isSigned);
  // A load of one half of what a wide register was loaded from.
  Value loadHalf(Value whole, uint32_t index);
  Value offset(Value pointer, Term bytes);
  Value stackSlot(uint64_t bytes);
  // A slot that all expansions share, so each must load what it wants from it before another begins.
  Value scratchSlot(uint64_t bytes);

  // For an instruction whose types are legal.
  bool isSelectable(ValueId instruction) const { return machine.selections.find({function, instruction}) != nullptr; }
  // The operation, whose types are legal, if the target selects it; otherwise nothing. A vector comparison gives its
  // mask.
  Value offer(const Node& node);

  // Calls a function of the platform or, if the name starts with "__passlens_", of our runtime.
  Value callHelper(std::string_view name, TypeId result, const Values& arguments, uint32_t convention = kCConvention);
  // Nothing if the platform has no helper for the operation.
  Value callHelperFor(const Node& node);
  [[noreturn]] void refuse(const std::string& message) const { failUnsupported(message, line); }
  [[noreturn]] void refuse(const Node& node) const;

  Function& function;
  TypeStore& types;
  ConstantStore& constants;
  const MachineDescription& machine;
  PassContext& context;
  const uint32_t wordBits;
  const TypeId word;
  // Values from here up are new.
  const uint32_t firstNew;
  Builder builder;
  uint32_t line = 0;
  // The number of elements in each type that has been found to be within the limits.
  IdVector<TypeId, uint32_t> partCounts;

 private:
  TypeAction classify(TypeId type);
  Value addCompound(TypeId type, PieceList pieces, Upper upper);
  Value callRuntimeInstead(std::string_view name, TypeId result, Values arguments);

  IdVector<TypeId, TypeAction> actions_;
  IdVector<ValueId, ValueId> replacements_;
  std::vector<Compound> compounds_;
  PieceStore pieces_;
  std::vector<ValueId> retired_;
  HashIndex shared_;
  IntegerMap<ValueId> extensions_;
  IntegerMap<ValueId> loadedHalves_;
  IntegerMap<ValueId> scratchSlots_;
};

}  // namespace passlens::legalize
