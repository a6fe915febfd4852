// Calls, with each value put in the form that the ABI gives it.
#include <algorithm>

#include "core/c/lower/function_lowering.h"
#include "core/support/bits.h"

namespace passlens::c {
namespace {

uint64_t coveredBytes(const Passing& passing) {
  return passing.pieceCount == 0 ? 0 : passing.pieces().back().offset + passing.pieces().back().bytes;
}

Symbol* calleeOf(const Expression* call) {
  const Expression* pointer = call->left;
  return pointer->is(ExpressionKind::Address) && pointer->left->is(ExpressionKind::Name) ? pointer->left->symbol
                                                                                         : nullptr;
}

// The `return` that ends a body, if it has no other.
const Statement* lastStatementOf(const FunctionBody& body) {
  const Statement* last = body.block->body;
  while (last != nullptr && last->next != nullptr) {
    last = last->next;
  }
  return last != nullptr && last->kind == StatementKind::Return ? last : nullptr;
}

}  // namespace

Value FunctionLowering::intrinsic(std::string_view hint, std::string_view name, std::string_view result,
                                  const Values& arguments) {
  if (!writer_.isOpen()) {
    return {{result, "poison"}};
  }
  std::string list;
  for (const Value& argument : arguments) {
    appendFilled(list, "{}{}", {list.empty() ? "" : ", ", argument});
  }
  const std::string_view callee = module_.declareIntrinsic(name, result, arguments);
  if (result == "void") {
    writer_.emit("call void {}({})", {callee, list});
    return {};
  }
  const bool isFloat = result == "float" || result == "double";
  return writer_.compute(hint, result, "call {}{} {}({})", {isFloat ? floatFlags_ : "", result, callee, list});
}

// The address of a copy, in at least so many bytes.
Value FunctionLowering::spill(const Value& value, const Type* type, uint64_t bytes) {
  Place copy{.type = type->unqualified, .isUntyped = true};
  copy.address =
      writer_.allocate("coerce", bytes > type->size() ? ir_.bytes(bytes) : ir_.inMemory(type), type->alignment());
  store(value, copy);
  return copy.address;
}

FunctionLowering::Values FunctionLowering::takeApart(const Value& value, const Type* type, const Passing& passing) {
  const uint64_t bytes = coveredBytes(passing);
  const Value address = type->isRecord() && bytes <= type->size() ? value : spill(value, type, bytes);
  Values pieces;
  for (const Passing::Piece& piece : passing.pieces()) {
    pieces.push_back(writer_.load({}, piece.type, writer_.offset({}, address, piece.offset)));
  }
  return pieces;
}

void FunctionLowering::putTogether(std::span<const Value> pieces, const Passing& passing, const Place& object) {
  const uint64_t size = object.type->size();
  const bool fits = coveredBytes(passing) <= size;
  const Value address = fits ? object.address : writer_.allocate("coerce", ir_.bytes(coveredBytes(passing)), 8);
  for (size_t index = 0; index < pieces.size(); ++index) {
    writer_.store(pieces[index], writer_.offset({}, address, passing.storage[index].offset));
  }
  if (!fits) {
    copyMemory(object.address, address, word(size));
  }
}

Value FunctionLowering::emitCall(Symbol* callee, std::string_view address, const Type* type,
                                 std::span<const Type* const> argumentTypes, std::span<const Value> arguments,
                                 const Place* destination) {
  const Type* resultType = type->base;
  const Signature signature = module_.abi.classify(ir_, resultType, argumentTypes, type->isVariadic);
  const Passing::Kind resultKind = signature.result.kind;
  Place result;
  if (resultKind != Passing::Kind::Direct) {
    result = destination != nullptr ? *destination : temporary("tmp", resultType);
  }
  std::string list;
  const auto add = [&](std::string_view spelled, const Value& value) {
    appendFilled(list, "{}{} {}", {list.empty() ? "" : ", ", spelled, value.text});
  };
  if (signature.result.isIndirect()) {
    add(module_.resultParameterType(resultType), result.address);
  }
  for (uint32_t index = 0; index < arguments.size(); ++index) {
    const Passing& passing = signature.arguments[index];
    const Type* own = argumentTypes[index];
    const Value& argument = arguments[index];
    if (passing.kind == Passing::Kind::Coerced) {
      const Values pieces = takeApart(argument, own, passing);
      for (uint32_t piece = 0; piece < pieces.size(); ++piece) {
        add(module_.parameterType(passing, own, piece), pieces[piece]);
      }
    } else if (passing.kind != Passing::Kind::Ignored) {
      const bool isReady =
          passing.kind == Passing::Kind::Direct ||
          (passing.kind == Passing::Kind::OnStack && own->isRecord() && argument.alignment >= passing.alignment);
      const Type* aligned = isReady ? own : types_.aliased(own, {}, std::max(passing.alignment, own->alignment()));
      add(module_.parameterType(passing, own, 0), isReady ? argument : spill(argument, aligned, 0));
    }
  }
  const std::string_view spelled = module_.resultType(signature, resultType);
  const std::string_view bare = resultKind == Passing::Kind::Direct ? ir_.ofValue(resultType) : spelled;
  const std::string whole = type->isVariadic ? filled(" ({})", {module_.parameterList(signature, type, false)}) : "";
  const char* attributes = module_.abi.isGpu && callee == nullptr ? " convergent" : "";
  Value returned;
  if (bare == "void") {
    writer_.emit("call void{} {}({}){}", {whole, address, list, attributes});
  } else {
    const bool isFast = body_.settings.hasFastMath && resultKind == Passing::Kind::Direct && resultType->isFloat();
    returned = writer_.compute("call", bare, "call {}{}{} {}({}){}",
                               {isFast ? floatFlags_ : "", spelled, whole, address, list, attributes});
  }
  if (callee != nullptr &&
      (callee->has(Attribute::NoReturn) ||
       (callee->builtin != nullptr && callee->builtin->detail == "noreturn" && !callee->isDefined))) {
    writer_.terminate("unreachable");
  }
  if (resultKind == Passing::Kind::Coerced) {
    Values pieces;
    for (const Passing::Piece& piece : signature.result.pieces()) {
      pieces.push_back(piece.type == bare
                           ? returned
                           : writer_.compute({}, piece.type, "extractvalue {}, {}", {returned, pieces.size()}));
    }
    putTogether(pieces, signature.result, result);
  }
  return resultKind == Passing::Kind::Direct ? returned : resultType->isRecord() ? result.address : load(result);
}

Value FunctionLowering::callLibrary(std::string_view name, const Type* result, std::span<const Type* const> types,
                                    std::span<const Value> arguments) {
  const Type* type = types_.function(result, types, false, true);
  Symbol* callee = module_.libraryFunction(name, type);
  return emitCall(callee, module_.addressOf(callee), type, types, arguments, nullptr);
}

Value FunctionLowering::printOnGpu(std::span<const Type* const> types, std::span<const Value> arguments) {
  uint64_t size = 0;
  for (const Type* type : types.subspan(1)) {
    size = alignUp(size, type->alignment()) + type->size();
  }
  const Value buffer = size == 0 ? pointerValue("null") : writer_.allocate("printf_args", ir_.bytes(size), 8);
  uint64_t offset = 0;
  for (size_t index = 1; index < types.size(); offset += types[index++]->size()) {
    offset = alignUp(offset, types[index]->alignment());
    store(arguments[index], {.address = writer_.offset({}, buffer, offset), .type = types[index], .isUntyped = true});
  }
  const Type* const pointers[] = {types[0], types[0]};
  const Value both[] = {arguments[0], buffer};
  return callLibrary("vprintf", types_.integer(), pointers, both);
}

// The small functions of CUDA's header are written where they are called, so that their code has the caller's span.
Value FunctionLowering::callInPlace(Symbol& callee, std::span<const Value> arguments) {
  const FunctionBody& body = *callee.body;
  ++inlinedDepth_;
  callee.isBeingInlined = true;
  for (Symbol* variable : body.locals) {
    variable->address = {};
  }
  for (size_t index = 0; index < arguments.size(); ++index) {
    Symbol* parameter = body.parameters[index];
    parameter->address = {};
    if (parameter->type->isScalar() && !parameter->type->isComplex() && !parameter->isChanged &&
        !parameter->isAddressed) {
      parameter->bound = &arguments[index];
    } else {
      initializeScalar(arguments[index], placeOfVariable(parameter));
    }
  }
  const Statement* last = lastStatementOf(body);
  for (const Statement* statement = body.block->body; statement != last; statement = statement->next) {
    lowerStatement(*statement);
  }
  Value result;
  if (last != nullptr && last->value != nullptr) {
    result = value(last->value);
    result = last->value->type->isRecord() ? spill(result, last->value->type, 0) : result;
  }
  leave(body.block->innerExtent, nullptr, true);
  for (Symbol* parameter : body.parameters) {
    parameter->bound = nullptr;
    parameter->address = {};
  }
  for (Symbol* variable : body.locals) {
    variable->address = {};
  }
  callee.isBeingInlined = false;
  --inlinedDepth_;
  return result;
}

Value FunctionLowering::lowerCall(const Expression* call, const Place* destination) {
  Symbol* callee = calleeOf(call);
  const bool isLibrary = callee != nullptr && !callee->isDefined;
  if (call->builtin != nullptr) {
    if (const std::optional<Value> result = lowerBuiltin(*call->builtin, call)) {
      return *result;
    }
  }
  const std::string_view pointer = callee == nullptr ? value(call->left).text : "";
  SmallVector<const Type*, 8> types;
  Values arguments;
  for (const Expression* argument : call->arguments()) {
    types.push_back(argument->type);
    arguments.push_back(value(argument));
  }
  const Type* type = call->left->type->base;
  if (isLibrary && callee->linkName.starts_with("llvm.")) {
    return intrinsic("call", callee->linkName, ir_.ofValue(type->base), arguments);
  }
  if (isLibrary && module_.abi.isGpu && callee->name == "printf" && !arguments.empty()) {
    return printOnGpu(types, arguments);
  }
  const FunctionBody* body = callee != nullptr ? callee->body : nullptr;
  if (body != nullptr && callee->isPartOfLanguage && !callee->isBeingInlined && inlinedDepth_ < 8 &&
      body->labels == nullptr && !type->isVariadic &&
      body->returnCount == (lastStatementOf(*body) != nullptr ? 1 : 0) &&
      (body->returnCount == 1 || type->base->isVoid())) {
    return callInPlace(*callee, arguments);
  }
  if (!type->hasPrototype) {
    const bool isKnownFixed =
        callee != nullptr &&
        (body != nullptr ? !body->type->isVariadic : callee->type->hasPrototype && !callee->type->isVariadic);
    type = types_.function(type->base, types, module_.abi.countsVectorArguments && !isKnownFixed, true);
  }
  const std::string_view address = callee == nullptr  ? pointer
                                   : writer_.isOpen() ? module_.addressOf(callee)
                                                      : "poison";
  return emitCall(callee, address, type, types, arguments, destination);
}

}  // namespace passlens::c
