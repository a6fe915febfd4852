// Calls, and the choice between overloads.
#include <algorithm>

#include "core/c/check/checker.h"

namespace passlens::c {
namespace {

enum class Fit : uint8_t { Exact, Qualified, Promoted, Converted, Variadic, None };

Fit fitOf(const Expression* argument, const Type* parameter, Types& types) {
  const Type* from = argument->type;
  if (parameter->isReference) {
    parameter = parameter->base;
    if (!parameter->has(kConst)) {
      return argument->isLvalue && areCompatible(from, parameter) ? Fit::Exact : Fit::None;
    }
  }
  if (from->isArray() || from->isFunction()) {
    from = types.pointerTo(from->isArray() ? from->base : from);
  }
  if (areAlike(from, parameter)) {
    return Fit::Exact;
  }
  if (from->isArithmetic() && parameter->isArithmetic()) {
    return areAlike(types.promoted(from, true), parameter) ? Fit::Promoted : Fit::Converted;
  }
  if (from->isPointer() && parameter->isPointer() && (from->base->qualifiers & ~parameter->base->qualifiers) == 0) {
    if (areAlike(from->base, parameter->base)) {
      return Fit::Qualified;
    }
    if (parameter->base->isVoid()) {
      return Fit::Converted;
    }
  }
  const bool converts =
      (parameter->isPointer() && isNullConstant(argument)) || (from->isPointer() && parameter->isBool());
  return converts ? Fit::Converted : Fit::None;
}

struct Candidate {
  Symbol* function;
  SmallVector<Fit, 8> fits;

  bool isBetterThan(const Candidate& other) const {
    return std::ranges::equal(fits, other.fits, std::less_equal()) && !std::ranges::equal(fits, other.fits);
  }
};

// As <cmath> has it, mixed and integer arguments of a function of floats are doubles.
Symbol* findDoubleVariant(const std::vector<Candidate>& candidates) {
  Symbol* found = nullptr;
  for (const Candidate& candidate : candidates) {
    const std::span<const Type* const> parameters = candidate.function->type->parameters;
    if (parameters.empty() || !parameters[0]->isFloat()) {
      return nullptr;
    }
    if (std::ranges::all_of(parameters,
                            [](const Type* type) { return !type->isFloat() || type->basic == Basic::Double; })) {
      found = candidate.function;
    }
  }
  return found;
}

}  // namespace

Symbol* Checker::chooseOverload(Symbol* first, const Arguments& arguments, TokenRange range) {
  std::vector<Candidate> candidates;
  for (Symbol* overload = first; overload != nullptr; overload = overload->nextOverload) {
    const std::span<const Type* const> parameters = overload->type->parameters;
    Candidate candidate{overload};
    for (uint32_t index = 0; index < arguments.size(); ++index) {
      const Fit beyond = overload->type->isVariadic ? Fit::Variadic : Fit::None;
      candidate.fits.push_back(index < parameters.size() ? fitOf(arguments[index], parameters[index], types_) : beyond);
    }
    if (arguments.size() + overload->defaults.size() >= parameters.size() && !candidate.fits.contains(Fit::None)) {
      candidates.push_back(candidate);
    }
  }
  const Candidate* best = candidates.data();
  for (const Candidate& candidate : candidates) {
    best = candidate.isBetterThan(*best) ? &candidate : best;
  }
  const auto isBeaten = [&](const Candidate& other) { return &other == best || best->isBetterThan(other); };
  const bool isClear = !candidates.empty() && std::ranges::all_of(candidates, isBeaten);
  const auto isFloat = [](const Expression* argument) { return argument->type->basic == Basic::Float; };
  Symbol* forDoubles = findDoubleVariant(candidates);
  const bool isMixed =
      forDoubles != nullptr && program_.isInSystemHeader(first->token) && !std::ranges::all_of(arguments, isFloat) &&
      std::ranges::all_of(forDoubles->type->parameters, &Type::isFloat) && best->fits.contains(Fit::Converted);
  if (isClear && !isMixed) {
    return best->function;
  }
  if (forDoubles == nullptr) {
    std::string list;
    for (Expression* argument : arguments) {
      appendFilled(list, "{}{}", {list.empty() ? "" : ", ", quote(value(argument))});
    }
    program_.error(
        range,
        candidates.empty() ? "no '{}' takes ({})" : "more than one '{}' takes ({}); cast the arguments to one type",
        {first->name, list});
  }
  return forDoubles;
}

void Checker::recognize(Symbol* callee) {
  if (callee->linkage != Linkage::External || !callee->linkName.empty() || callee->isMangled) {
    return;
  }
  const std::optional<Builtin> builtin = findBuiltin(callee->name);
  const Type* type = builtin && !builtin->header.empty() ? typeOfBuiltin(*builtin, types_) : nullptr;
  if (type != nullptr && callee->type->hasPrototype && areAlike(type, callee->type)) {
    callee->builtin = program_.arena.make(*builtin);
  }
}

bool Checker::checkArgumentCount(const Symbol* callee, size_t count, size_t least, size_t most, TokenRange range) {
  if (count >= least && count <= most) {
    return true;
  }
  const size_t wanted = count < least ? least : most;
  const char* bound = count < least ? "at least " : "at most ";
  program_.error(range, "{} takes {}{} argument{}, but is given {}",
                 {callee != nullptr ? filled("'{}'", {callee->name}) : "this function", least == most ? "" : bound,
                  wanted, wanted == 1 ? "" : "s", count});
  if (callee != nullptr && callee->builtin == nullptr) {
    program_.note(callee->token, "it is declared here");
  }
  return false;
}

Expression* Checker::makeCall(ExpressionKind kind, const Type* type, Expression* callee, const Arguments& arguments,
                              TokenRange range) {
  Expression* node = make(kind, type->unqualified, range, callee);
  for (const Expression* argument : arguments) {
    if (argument->type->isError()) {
      return failure(range);
    }
    node->height = std::max<uint16_t>(node->height, argument->height + 2);
  }
  node->firstArgument = program_.arena.copy(arguments.data(), arguments.size()).data();
  node->count = arguments.size();
  node->hasEffects = true;
  return node;
}

Expression* Checker::call(Expression* callee, Arguments& arguments, TokenRange range) {
  Symbol* symbol = callee->is(ExpressionKind::Name) && callee->symbol->isFunction() ? callee->symbol : nullptr;
  if (callee->type->isError() || std::ranges::any_of(arguments, &Type::isError, &Expression::type)) {
    return failure(range);
  }
  if (symbol != nullptr) {
    if (symbol->nextOverload != nullptr && (symbol = chooseOverload(symbol, arguments, range)) == nullptr) {
      return failure(range);
    }
    if (!symbol->isUsed && symbol->builtin == nullptr) {
      recognize(symbol);
    }
    symbol->isUsed = true;
    if (symbol->builtin != nullptr && symbol->builtin->signature.empty()) {
      return callBuiltin(symbol, arguments, range);
    }
    if (symbol->has(Attribute::Global)) {
      return fail(range, "'{}' is a kernel, which device code cannot call", {symbol->name});
    }
    callee = refer(symbol, callee->range);
  }
  callee = value(callee);
  if (!callee->type->isPointer() || !callee->type->base->isFunction()) {
    return callee->type->isError() ? callee
                                   : fail(callee->range, "only a function can be called, not {}", {quote(callee)});
  }
  const Type* type = callee->type->base;
  const size_t count = type->parameters.size();
  const std::span<Expression*> defaults = symbol != nullptr ? symbol->defaults : std::span<Expression*>();
  const size_t most = type->isVariadic || !type->hasPrototype ? SIZE_MAX : count;
  if (!checkArgumentCount(symbol, arguments.size(), count - defaults.size(), most, range) ||
      (!type->base->isVoid() && !requireComplete(type->base, range, "the result of this call"))) {
    return failure(range);
  }
  arguments.append(defaults.last(count - std::min<size_t>(count, arguments.size())));
  for (uint32_t index = 0; index < arguments.size(); ++index) {
    Expression*& argument = arguments[index];
    argument =
        index < count ? convertFor(Purpose::Passing, argument, type->parameters[index]) : promote(argument, true);
    if (!requireComplete(argument->type, argument->range, "this argument")) {
      return failure(range);
    }
  }
  if (symbol != nullptr && type->isVariadic) {
    checkFormat(*symbol, arguments);
  }
  if (symbol != nullptr && symbol->builtin != nullptr && !symbol->isDefined) {
    if (Expression* folded = foldBuiltin(*symbol->builtin, type->base, arguments, range)) {
      return folded;
    }
  }
  Expression* node = makeCall(ExpressionKind::Call, type->base, callee, arguments, range);
  // As in gcc and clang, a name of the library means the library's function until the program has defined its own.
  node->builtin = symbol != nullptr && !symbol->isDefined && !node->isNumber() ? symbol->builtin : nullptr;
  return type->base->isReference ? dereference(node, range) : node;
}

}  // namespace passlens::c
