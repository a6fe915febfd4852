// Atomic objects and builtins. An object of 1, 2, 4, 8 or 16 bytes is one word to IR, and any other is the library's.
#include <bit>

#include "core/c/lower/function_lowering.h"

namespace passlens::c {
namespace {

constexpr uint64_t kMostOrdered = 5;

// An order that makes no sense for the access gives the strongest.
const char* spellOrder(uint64_t order, bool reads, bool writes) {
  constexpr const char* kOrders[] = {"monotonic", "acquire", "acquire", "release", "acq_rel", "seq_cst"};
  const bool isSound = order <= kMostOrdered && (reads || order == 0 || order == 3) && (writes || order <= 2);
  return kOrders[isSound ? order : kMostOrdered];
}

uint64_t orderOf(const Expression* expression) {
  return expression->isNumber() ? expression->bits[0] : kMostOrdered;
}

bool isOneWord(const Type* type) {
  return std::has_single_bit(type->size()) && type->size() <= 16;
}

bool isOwnWord(const Type* type) {
  return type->isPointer() || (type->isInteger() && type->bits == type->size() * 8);
}

const char* volatility(const Place& object) {
  return object.type->has(kVolatile) ? "volatile " : "";
}

}  // namespace

Value FunctionLowering::toAtomicWord(const Value& value, const Type* type) {
  return isOwnWord(type) ? value : reinterpret(value, type, types_.integerOfSize(type->size(), false));
}

Value FunctionLowering::fromAtomicWord(const Value& bits, const Type* type) {
  return isOwnWord(type) ? bits
                         : reinterpret(bits,
                                       types_.aliased(types_.integerOfSize(type->size(), false), {},
                                                      static_cast<uint32_t>(type->size())),
                                       type);
}

Value FunctionLowering::callAtomicLibrary(std::string_view name, const Place& object, const Values& addresses,
                                          std::initializer_list<uint64_t> orders) {
  SmallVector<const Type*, 6> types{types_.size()};
  Values arguments{word(object.type->size()), object.address};
  arguments.append(addresses);
  types.resize(arguments.size(), types_.voidPointer());
  for (const uint64_t order : orders) {
    arguments.push_back(writer_.number("i32", static_cast<int64_t>(order)));
    types.push_back(types_.integer());
  }
  return callLibrary(name, types_.of(orders.size() == 2 ? Basic::Bool : Basic::Void), types, arguments);
}

Value FunctionLowering::loadAtomic(const Place& object, uint64_t order) {
  const Type* type = object.type;
  if (!isOneWord(type)) {
    const Place copy = temporary("atomic-temp", type);
    callAtomicLibrary("__atomic_load", object, {copy.address}, {order});
    return load(copy);
  }
  const std::string_view bits = type->isPointer() ? "ptr" : writer_.integerType(type->size() * 8);
  return fromAtomicWord(writer_.compute("atomic.load", bits, "load atomic {}{}, {} {}, align {}",
                                        {volatility(object), bits, object.address, spellOrder(order, true, false),
                                         object.address.alignment}),
                        type);
}

void FunctionLowering::storeAtomic(const Value& value, const Place& object, uint64_t order) {
  if (!isOneWord(object.type)) {
    callAtomicLibrary("__atomic_store", object, {spill(value, object.type, 0)}, {order});
    return;
  }
  writer_.emit("store atomic {}{}, {} {}, align {}",
               {volatility(object), toAtomicWord(value, object.type), object.address, spellOrder(order, false, true),
                object.address.alignment});
}

Value FunctionLowering::modifyAtomic(std::string_view operation, const Place& object, const Value& operand,
                                     uint64_t order) {
  const Type* type = object.type;
  const bool exchanges = operation == "xchg";
  if (!isOneWord(type)) {
    const Place old = temporary("atomic-temp", type);
    callAtomicLibrary("__atomic_exchange", object, {spill(operand, type, 0), old.address}, {order});
    return load(old);
  }
  const bool isOrdering = operation == "min" || operation == "max";
  const char* prefix = type->isFloat() && !exchanges ? "f" : isOrdering && !type->isSigned ? "u" : "";
  const Value given = exchanges ? toAtomicWord(operand, type) : operand;
  const Value old = writer_.compute("atomic.old", given.type, "atomicrmw {}{}{} {}, {} {}, align {}",
                                    {volatility(object), prefix, operation, object.address, given,
                                     spellOrder(order, true, true), object.address.alignment});
  return exchanges ? fromAtomicWord(old, type) : type->isPointer() ? convert(old, types_.size(), type) : old;
}

Value FunctionLowering::exchangeIfEqual(const Place& object, const Place& expected, const Value& desired,
                                        uint64_t order, uint64_t failureOrder) {
  const Type* type = object.type;
  if (!isOneWord(type)) {
    return callAtomicLibrary("__atomic_compare_exchange", object, {expected.address, spill(desired, type, 0)},
                             {order, failureOrder});
  }
  const Value wanted = toAtomicWord(desired, type);
  const Value guess = writer_.load("expected", wanted.type, expected.address);
  const Value pair =
      writer_.compute({}, arena_.fill("{ {}, i1 }", {wanted.type}), "cmpxchg {}{}, {}, {} {} {}, align {}",
                      {volatility(object), object.address, guess, wanted, spellOrder(order, true, true),
                       spellOrder(failureOrder, true, false), object.address.alignment});
  const Value found = writer_.compute("found", wanted.type, "extractvalue {}, 0", {pair});
  const Value isDone = writer_.compute("success", "i1", "extractvalue {}, 1", {pair});
  if (expected.isUntyped) {
    writer_.store(found, expected.address);
    return isDone;
  }
  // The program's own object must not be written if the exchange is made.
  Block* failed = writer_.newBlock("cmpxchg.store_expected");
  Block* end = writer_.newBlock("cmpxchg.continue");
  writer_.branch(isDone, end, failed);
  writer_.place(failed);
  writer_.store(found, expected.address);
  writer_.place(end);
  return isDone;
}

Value FunctionLowering::updateAtomic(const Expression* update, const Place& object, bool isUsed) {
  constexpr const char* kNames[] = {"", "", "", "add", "sub", "", "", "and", "xor", "or"};
  const std::string_view operation = kNames[static_cast<size_t>(update->operation)];
  const Type* type = update->type;
  const Expression* computation = update->right->is(ExpressionKind::Convert) ? update->right->left : update->right;
  if (!operation.empty() && isOwnWord(type) && computation->type->isInteger()) {
    const Value amount = convert(value(computation->right), computation->right->type, type);
    const Value previous = modifyAtomic(operation, object, amount, kMostOrdered);
    // It wraps, even where it is signed.
    return !isUsed || update->isPostfix
               ? previous
               : writer_.compute(operation, previous.type, "{} {}, {}", {operation, previous, amount.text});
  }
  const Place expected = temporary("atomic-temp", type);
  if (type->size() * 8 != type->bits) {
    setMemory(expected.address, {{"i8", "0"}}, word(type->size()));
  }
  store(loadAtomic(object, 0), expected);
  Block* retry = writer_.newBlock("atomic_op");
  Block* end = writer_.newBlock("atomic_cont");
  writer_.place(retry);
  const Value previous = load(expected);
  update->third->bound = arena_.make(previous);
  const Value result = value(update->right);
  writer_.branch(exchangeIfEqual(object, expected, result, kMostOrdered, kMostOrdered), end, retry);
  writer_.place(end);
  return update->isPostfix ? previous : result;
}

Value FunctionLowering::lowerAtomicBuiltin(const Builtin& builtin, const Expression* call, const Values& arguments) {
  const uint64_t order = arguments.empty() ? kMostOrdered : orderOf(call->arguments().back());
  if (builtin.kind == BuiltinKind::AtomicFence) {
    if (order != 0) {
      writer_.emit("fence {}{}",
                   {builtin.detail.empty() ? "" : "syncscope(\"singlethread\") ", spellOrder(order, true, true)});
    }
    return {};
  }
  const Type* type = call->arguments()[0]->type->base;
  const Place object{.address = pointerValue(arguments[0].text, type->alignment()), .type = type};
  switch (builtin.kind) {
    case BuiltinKind::AtomicLoad:
      return loadAtomic(object, order);
    case BuiltinKind::AtomicStore:
      storeAtomic(arguments[1], object, order);
      return {};
    case BuiltinKind::AtomicCompareExchange:
      return exchangeIfEqual(object, {.address = pointerValue(arguments[1].text, type->unqualified->alignment())},
                             arguments[2], orderOf(call->arguments()[3]), order);
    case BuiltinKind::AtomicSwapIfEqual: {
      const Place expected = temporary("atomic-temp", type);
      store(arguments[1], expected);
      const Value isDone = exchangeIfEqual(object, expected, arguments[2], order, order);
      return builtin.name == "__sync_bool_compare_and_swap" ? isDone : load(expected);
    }
    default:
      break;
  }
  const Value old = modifyAtomic(builtin.detail, object, arguments[1], order);
  if (builtin.kind == BuiltinKind::AtomicFetchThenApply) {
    return old;
  }
  const Type* computed = type->isPointer() ? types_.size() : type;
  const bool isNand = builtin.detail == "nand";
  Value result = writer_.compute(
      "atomic.new", arguments[1].type, "{}{} {}, {}",
      {type->isFloat() ? "f" : "", isNand ? "and" : builtin.detail, convert(old, type, computed), arguments[1].text});
  result = isNand ? writer_.compute("atomic.new", result.type, "xor {}, -1", {result}) : result;
  return convert(result, computed, type);
}

}  // namespace passlens::c
