// Local variables: their slots, lifetimes and first values.
#include <algorithm>

#include "core/c/lower/function_lowering.h"

namespace passlens::c {
namespace {

bool staysInMemory(const Symbol& variable) {
  return variable.isAddressed || variable.type->isAggregate();
}

// A scalar that no pointer leads to becomes a register, where a lifetime says nothing unless it has no first value.
bool hasLifetime(const Symbol& variable) {
  return (staysInMemory(variable) || variable.startsEmptyInLoop) && !variable.isBypassed &&
         !variable.type->hasVariableSize();
}

bool isComplete(const Initializer& initializer, const Type* type) {
  if (initializer.whole != nullptr) {
    return !initializer.whole->is(ExpressionKind::String) || initializer.whole->count >= type->size();
  }
  if (type->isRecord() && (type->isUnion() || std::ranges::any_of(type->tag->members, &Member::isBitField))) {
    return false;
  }
  return !type->isScalar() && initializer.partCount == (type->isRecord() ? type->tag->members.size() : type->count) &&
         std::ranges::all_of(initializer.parts(), [&](const Initializer::Part& part) {
           return isComplete(*part.value, typeOfPart(type, part.index));
         });
}

uint64_t countValues(const Initializer& initializer) {
  uint64_t count = initializer.whole != nullptr && !initializer.whole->isZero() ? 1 : 0;
  for (const Initializer::Part& part : initializer.parts()) {
    count += countValues(*part.value);
  }
  return count;
}

}  // namespace

Place FunctionLowering::temporary(std::string_view hint, const Type* type) {
  return {.address = writer_.allocate(hint, ir_.inMemory(type), type->alignment()),
          .type = type->unqualified,
          .isUntyped = true};
}

Place FunctionLowering::placeOfVariable(Symbol* variable) {
  const Type* type = variable->type;
  const uint32_t alignment = variable->isFunction() ? 1 : module_.alignmentOf(*variable);
  if (variable->isAutomatic()) {
    if (variable->address.empty()) {
      const Spanned spanned(*this, at(variable->token));
      const bool hasTwin = variable->isParameter && !type->isAggregate() && !type->isComplex();
      const std::string_view hint =
          hasTwin || variable->name.empty() ? arena_.fill("{}.addr", {variable->name}) : variable->name;
      variable->address = writer_.allocate(hint, ir_.inMemory(type), alignment).text;
    }
    return {
        .address = pointerValue(variable->address, alignment), .type = type, .isUntyped = !staysInMemory(*variable)};
  }
  if (variable->has(Attribute::FieldsFrom) && type->isRecord()) {
    const Place copy = temporary(variable->name, type);
    for (const Member& member : type->tag->members) {
      store(readSpecialField(*variable, member), placeOfMember(copy, member));
    }
    return copy;
  }
  Value address = pointerValue(writer_.isOpen() ? module_.addressOf(variable) : "poison");
  if (variable->isThreadLocal) {
    address = intrinsic({}, "llvm.threadlocal.address.p0", "ptr", {address});
  }
  return {.address = pointerValue(address.text, alignment), .type = type};
}

Value FunctionLowering::readSpecialField(const Symbol& variable, const Member& member) {
  const std::string_view field = program_.tokens().texts[member.name];
  return intrinsic(arena_.fill("{}.{}", {variable.name, field}),
                   arena_.fill("{}.{}", {variable.attributes.referent, field}), ir_.ofValue(member.type), {});
}

void FunctionLowering::declare(Symbol* variable) {
  const Type* type = variable->type;
  if (type->hasVariableSize()) {
    const Value size = sizeOf(type);
    variable->savedStack = intrinsic("saved_stack", "llvm.stacksave.p0", "ptr", {}).text;
    const uint32_t alignment = module_.alignmentOf(*variable);
    variable->address = writer_.compute(variable->name, "ptr", "alloca i8, {}, align {}", {size, alignment}).text;
    if (variable->initializer != nullptr) {
      setMemory(pointerValue(variable->address, alignment), {{"i8", "0"}}, size);
    }
    return;
  }
  const Place object = placeOfVariable(variable);
  if (hasLifetime(*variable)) {
    intrinsic({}, "llvm.lifetime.start.p0", "void", {object.address});
  }
  if (variable->initializer != nullptr) {
    initialize(object, *variable->initializer, variable->name);
  }
}

void FunctionLowering::leave(const Extent* from, const Extent* to, bool endsLifetimes) {
  // Each of many jumps out of many scopes would else repeat them all. A lifetime that is not ended only lasts longer.
  constexpr uint32_t kMostEnded = 32;
  uint32_t endedCount = 0;
  for (; writer_.isOpen() && from != nullptr && from != to; from = from->outer) {
    while (to != nullptr && to->depth >= from->depth && to != from) {
      to = to->outer;
    }
    if (to == from) {
      return;
    }
    Symbol* variable = from->variable;
    if (variable == nullptr) {
      continue;
    }
    if (variable->cleanupCall != nullptr) {
      value(variable->cleanupCall, false);
    }
    if (variable->type->hasVariableSize()) {
      intrinsic({}, "llvm.stackrestore.p0", "void", {pointerValue(variable->savedStack)});
    } else if (endsLifetimes && hasLifetime(*variable) && endedCount++ < kMostEnded) {
      intrinsic({}, "llvm.lifetime.end.p0", "void", {placeOfVariable(variable).address});
    }
  }
}

void FunctionLowering::initializeScalar(const Value& value, Place object) {
  object.type = types_.qualified(object.type->unqualified, object.type->qualifiers & ~kAtomic);
  store(value, object);
}

void FunctionLowering::evaluateInto(const Expression* expression, const Place& object) {
  if (expression->is(ExpressionKind::Call) && expression->type->isRecord() && !object.type->has(kVolatile) &&
      object.address.alignment >= expression->type->alignment()) {
    const Spanned spanned(*this, expression->range);
    const Value result = lowerCall(expression, &object);
    if (result.text != object.address.text) {
      initializeScalar(result, object);
    }
  } else if (expression->is(ExpressionKind::String)) {
    copyMemory(object.address, place(expression).address,
               word(std::min<uint64_t>(expression->count, object.type->size())));
  } else {
    initializeScalar(value(expression), object);
  }
}

void FunctionLowering::initializeParts(const Place& object, const Initializer& initializer, bool isZeroed) {
  const Type* type = object.type;
  if (type->isVector() && initializer.whole == nullptr) {
    Value vector{{ir_.ofValue(type), "zeroinitializer"}};
    for (const Initializer::Part& part : initializer.parts()) {
      if (part.value->whole != nullptr) {
        const Value lane = value(part.value->whole);
        vector = writer_.compute("vecinit", vector.type, "insertelement {}, {}, i32 {}", {vector, lane, part.index});
      }
    }
    initializeScalar(vector, object);
    return;
  }
  if (type->isScalar() && initializer.whole == nullptr) {
    if (!isZeroed) {
      initializeScalar({{ir_.ofValue(type), "zeroinitializer"}, type->isComplex() ? "zeroinitializer" : ""}, object);
    }
    return;
  }
  if (!isZeroed && !isComplete(initializer, type)) {
    setMemory(object.address, {{"i8", "0"}}, word(type->size()), type->has(kVolatile));
    isZeroed = true;
  }
  if (initializer.whole != nullptr && !(isZeroed && initializer.whole->isZero())) {
    evaluateInto(initializer.whole, object);
    isZeroed = false;
  }
  for (const Initializer::Part& part : initializer.parts()) {
    if (!isZeroed || countValues(*part.value) != 0) {
      const Place inner =
          type->isRecord() ? placeOfMember(object, type->tag->members[static_cast<size_t>(part.index)])
                           : placeOfElement({object.address, type->base}, word(part.index), types_.size(), part.index);
      Place reached = inner;
      reached.isUntyped |= object.isUntyped;
      initializeParts(reached, *part.value, isZeroed);
    }
  }
}

void FunctionLowering::initialize(const Place& object, const Initializer& initializer, std::string_view name) {
  constexpr uint64_t kMostStored = 4;
  const Type* type = object.type;
  const uint64_t count = type->isAggregate() ? countValues(initializer) : 0;
  const bool isDense = count > kMostStored && type->size() <= 32 * count;
  if ((isDense || (type->isVector() && initializer.whole == nullptr)) && writer_.isOpen() &&
      findVaryingPart(initializer, type) == nullptr) {
    const Value constant = module_.constantFor(&initializer, type);
    if (type->isVector()) {
      initializeScalar(constant, object);
      return;
    }
    const std::string_view source = module_.addressOfConstant(arena_.fill("__const.{}.{}", {function_.name, name}),
                                                              constant, object.address.alignment, writer_.span);
    copyMemory(object.address, pointerValue(source, object.address.alignment), word(type->size()),
               type->has(kVolatile));
  } else {
    initializeParts(object, initializer, false);
  }
}

}  // namespace passlens::c
