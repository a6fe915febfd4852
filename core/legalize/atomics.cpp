// Atomics that the target lacks: floats go as their bits, updates as compare-and-swap loops, and what is too wide or
// misaligned as calls to libatomic.
#include "core/ir/atomic_step.h"
#include "core/ir/typing.h"
#include "core/legalize/lowering.h"

namespace passlens::legalize {
namespace {

bool fitsHardware(Rewriter& rewriter, ValueId instruction) {
  const uint64_t bits = rewriter.function.layout().sizeInBits(accessedType(rewriter.function, instruction));
  const bool isExchange = rewriter.function.opcode(instruction) == Opcode::CompareExchange;
  return (!isExchange || bits >= rewriter.machine.narrowestExchangeBits) && bits <= rewriter.machine.widestAtomicBits &&
         rewriter.function[instruction].alignment() * 8 >= bits;
}

// The first guess is a plain load: if it is torn, the exchange fails and brings the true value.
void expandToLoop(Function& function, ValueId update) {
  const Instruction original = function[update];
  const ValueId pointer = function.operand(update, 0);
  const bool isPointer = function.types().isPointer(original.type);
  const TypeId bitsType =
      isPointer ? original.type
                : function.types().integer(static_cast<uint32_t>(function.layout().sizeInBits(original.type)));
  const BlockId loop = function.createBlock({}, original.block);
  const BlockId rest = function.createBlock({}, loop);
  function.moveTail(original.next, rest);
  for (const BlockId successor : function.successors(rest)) {
    for (const ValueId phi : function.phis(successor)) {
      function.setIncomingBlock(phi, function.findIncoming(phi, original.block), rest);
    }
  }
  Builder builder(function, update);
  const ValueId guess = builder.unary(Opcode::Freeze, builder.load(bitsType, pointer, original.alignment()));
  builder.jump(loop);
  builder.setPosition(Function::atEnd(loop));
  const ValueId expected = builder.phi(loop, bitsType);
  const ValueId old = builder.cast(Opcode::Bitcast, expected, original.type);
  const ValueId updated = buildUpdatedValue(builder, original.atomicOperation(), old, function.operand(update, 1));
  const ValueId exchange = builder.emit({.opcode = Opcode::CompareExchange,
                                         .alignmentLog2 = original.alignmentLog2,
                                         .ordering = original.ordering,
                                         .failureOrdering = Ordering::Monotonic,
                                         .flags = original.flags & kVolatile,
                                         .type = function.types().structure(SmallVector<TypeId>{bitsType, kI1}),
                                         .detail = original.detail},
                                        {pointer, expected, builder.cast(Opcode::Bitcast, updated, bitsType)});
  function.addIncoming(expected, guess, original.block);
  function.addIncoming(expected, builder.extractValue(exchange, 0), loop);
  builder.branch(builder.extractValue(exchange, 1), rest, loop);
  function.replaceAndErase(update, old);
}

Value callLibrary(const Node& node, TypeId type, const Instruction& header) {
  Rewriter& rewriter = node.rewriter();
  const uint64_t bytes = rewriter.function.layout().storeSize(type);
  if (bytes * 8 < rewriter.machine.narrowestExchangeBits) {
    const Value old = rewriter.callHelper("exchange_byte", kI8, node.operands);
    return rewriter.makePair(node.type, {old, old.compare(Predicate::Eq, node[1])});
  }
  const auto order = [&](Ordering ordering) {
    constexpr int kNumbers[] = {0, 0, 0, 2, 3, 4, 5};
    return rewriter.integer(kI32, kNumbers[static_cast<uint8_t>(ordering)]);
  };
  const Value size = rewriter.integer(rewriter.word, static_cast<int64_t>(bytes));
  const Access buffer{rewriter.stackSlot(bytes * 2), rewriter.wordBits / 8};
  if (node.opcode == Opcode::Load) {
    rewriter.callHelper("__atomic_load", kVoid, {size, node[0], buffer.pointer, order(header.ordering)});
    return load(type, buffer);
  }
  if (node.opcode == Opcode::Store) {
    store(node[0], buffer);
    rewriter.callHelper("__atomic_store", kVoid, {size, node[1], buffer.pointer, order(header.ordering)});
    return {};
  }
  store(node[1], buffer);
  store(node[2], buffer.at(bytes));
  const Value succeeded = rewriter.callHelper(
      "__atomic_compare_exchange", kI8,
      {size, node[0], buffer.pointer, buffer.at(bytes).pointer, order(header.ordering), order(header.failureOrdering)});
  return rewriter.makePair(node.type, {load(type, buffer), succeeded.resize(kI1)});
}

}  // namespace

// Going backwards, each split moves only the instructions up to the next one.
void expandAtomicUpdates(Rewriter& rewriter) {
  for (uint32_t index = rewriter.firstNew; index-- > 0;) {
    const ValueId value(index);
    if (rewriter.function[value].opcode == Opcode::AtomicUpdate &&
        (!isNativeAtomic(rewriter, value) || !rewriter.isSelectable(value))) {
      expandToLoop(rewriter.function, value);
    }
  }
}

bool isNativeAtomic(Rewriter& rewriter, ValueId instruction) {
  const TypeId type = accessedType(rewriter.function, instruction);
  const bool takesFloats =
      rewriter.machine.hasFloatAtomics && rewriter.function.opcode(instruction) == Opcode::AtomicUpdate;
  return (rewriter.types.isInteger(type) || rewriter.types.isPointer(type) ||
          (takesFloats && rewriter.isLegal(type))) &&
         fitsHardware(rewriter, instruction);
}

Value lowerAtomic(const Node& node, ValueId instruction) {
  Rewriter& rewriter = node.rewriter();
  const TypeId type = accessedType(rewriter.function, instruction);
  Instruction header = rewriter.function[instruction];
  if (!fitsHardware(rewriter, instruction)) {
    return callLibrary(node, type, header);
  }
  const TypeId bitsType = rewriter.types.integer(static_cast<uint32_t>(rewriter.function.layout().sizeInBits(type)));
  const TypeId plain =
      rewriter.types.isPointer(rewriter.types.scalar(type)) ? rewriter.types.withElement(type, rewriter.word) : type;
  header.attachments = {};
  if (node.opcode == Opcode::Store) {
    rewriter.emit(header, Values{join(node[0].cast(Opcode::PtrToInt, plain).bitcast(bitsType)), node[1]});
    return {};
  }
  header.type = bitsType;
  return split(rewriter.emit(header, node.operands)).bitcast(plain).cast(Opcode::IntToPtr, type);
}

}  // namespace passlens::legalize
