// Three families of atomic builtins become one form: the address, any values, and the orders as numbers.
#include "core/c/check/checker.h"

namespace passlens::c {
namespace {

constexpr uint64_t kRelaxed = 0;
constexpr uint64_t kAcquire = 2;
constexpr uint64_t kRelease = 3;
constexpr uint64_t kSequential = 5;

// The order of a builtin that takes none.
std::optional<uint64_t> impliedOrder(std::string_view name) {
  if (name.ends_with("_init") || name.ends_with("_wrap")) {
    return kRelaxed;
  }
  if (name.starts_with("__sync_lock")) {
    return name.ends_with("release") ? kRelease : kAcquire;
  }
  return name.starts_with("__sync") ? std::optional(kSequential) : std::nullopt;
}

}  // namespace

Expression* Checker::callAtomic(const Symbol* callee, Arguments& arguments, TokenRange range) {
  const Builtin* builtin = callee->builtin;
  const std::string_view name = builtin->name;
  const BuiltinKind kind = builtin->kind;
  const bool isFlag = name == "__atomic_clear" || name == "__atomic_test_and_set";
  const bool isIndirect = name == "__atomic_load" || name == "__atomic_store" || name == "__atomic_exchange" ||
                          name == "__atomic_compare_exchange";
  const bool compares = kind == BuiltinKind::AtomicCompareExchange;
  const bool givesThroughPointer = isIndirect && !compares && kind != BuiltinKind::AtomicStore;
  const bool hasFixedValue = isFlag || name == "__sync_lock_release";
  const uint32_t valueCount = kind == BuiltinKind::AtomicLoad                      ? 0
                              : compares || kind == BuiltinKind::AtomicSwapIfEqual ? 2
                                                                                   : 1;
  const std::optional<uint64_t> implied = impliedOrder(name);
  const uint32_t orderCount = implied ? 0 : compares ? 2 : 1;
  const uint32_t count = 1 + (hasFixedValue ? 0 : valueCount) + (givesThroughPointer ? 1 : 0) +
                         (compares && name.starts_with("__atomic") ? 1 : 0) + orderCount;
  if (!checkArgumentCount(callee, arguments.size(), count, count, range)) {
    return failure(range);
  }
  const Type* pointer = arguments[0]->type;
  if (isFlag && pointer->isPointer()) {
    pointer = types_.pointerTo(types_.of(Basic::UnsignedChar));
  }
  const Type* type = pointer->isPointer() ? pointer->base->unqualified : types_.of(Basic::Void);
  const bool computes = (kind == BuiltinKind::AtomicFetchThenApply || kind == BuiltinKind::AtomicApplyThenFetch) &&
                        builtin->detail != "xchg";
  const bool adds = builtin->detail == "add" || builtin->detail == "sub";
  const bool takesFloats = adds || builtin->detail == "min" || builtin->detail == "max";
  const bool canCompute =
      (type->isInteger() && !type->isBool()) || type->isPointer() || (type->isFloat() && takesFloats);
  if (!type->isComplete() || type->isArray() || type->isFunction() || (computes && !canCompute)) {
    return fail(arguments[0]->range, "'{}' cannot work through {}", {name, quote(arguments[0])});
  }
  Arguments operands{convert(arguments[0], pointer)};
  for (uint32_t index = 1; index <= valueCount; ++index) {
    Expression* operand =
        hasFixedValue ? integer(types_.integer(), kind == BuiltinKind::AtomicStore ? 0 : 1, range) : arguments[index];
    if (compares && index == 1) {
      operand = convertFor(Purpose::Passing, operand, types_.pointerTo(type));
    } else if (computes && type->isPointer()) {
      const uint64_t scale = name.starts_with("__c11") ? type->base->size() : 1;
      operand = binary(Operator::Multiply, cast(types_.size(), operand, range), integer(types_.size(), scale, range));
    } else {
      operand = convertFor(Purpose::Passing, isIndirect ? dereference(operand, range) : operand, type);
    }
    operands.push_back(operand);
  }
  for (uint32_t index = count - orderCount; index < count; ++index) {
    operands.push_back(fold(convertFor(Purpose::Passing, arguments[index], types_.integer())));
  }
  if (implied) {
    operands.push_back(integer(types_.integer(), *implied, range));
  }
  const bool givesTruth = compares || name == "__sync_bool_compare_and_swap";
  const Type* result = kind == BuiltinKind::AtomicStore ? types_.of(Basic::Void)
                       : givesTruth                     ? types_.of(Basic::Bool)
                                                        : type;
  Expression* operation = makeBuiltinCall(builtin, result, operands, range);
  if (givesThroughPointer) {
    return cast(types_.of(Basic::Void), assign(dereference(arguments[count - 2], range), operation), range);
  }
  return name == "__atomic_test_and_set" ? convert(operation, types_.of(Basic::Bool)) : operation;
}

}  // namespace passlens::c
