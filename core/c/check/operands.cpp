// Names, and the expressions that designate objects or ask about types.
#include <algorithm>

#include "core/c/check/checker.h"
#include "core/support/bits.h"
#include "core/support/spelling.h"
#include "core/support/text.h"

namespace passlens::c {
namespace {

bool findMemberPath(const Tag& tag, StringId name, SmallVector<uint32_t, 4>& path) {
  for (uint32_t index = 0; index < tag.members.size(); ++index) {
    const Member& member = tag.members[index];
    if (member.name && member.name != name) {
      continue;
    }
    path.push_back(index);
    if (member.name || (member.type->isRecord() && findMemberPath(*member.type->tag, name, path))) {
      return true;
    }
    path.pop_back();
  }
  return false;
}

std::string suggest(std::string_view word, std::span<const std::string_view> known) {
  const std::string_view nearest = word.size() > 2 ? nearestWord(word, known) : "";
  return suggestion(nearest == word ? "" : nearest);
}

std::string_view headerThatDeclares(std::string_view name) {
  constexpr std::pair<const char*, const char*> kHeaders[] = {
      {"stddef.h", "NULL,size_t,ptrdiff_t,offsetof,wchar_t"},
      {"stdio.h", "FILE,EOF,stdin,stdout,stderr"},
      {"stdint.h", "int8_t,int16_t,int32_t,int64_t,uint8_t,uint16_t,uint32_t,uint64_t,intptr_t,uintptr_t,SIZE_MAX"},
      {"limits.h", "CHAR_BIT,INT_MIN,INT_MAX,UINT_MAX,LONG_MIN,LONG_MAX,LLONG_MIN,LLONG_MAX"},
      {"stdlib.h", "EXIT_SUCCESS,EXIT_FAILURE,RAND_MAX,qsort,srand"},
      {"stdarg.h", "va_list,va_start,va_arg,va_end"},
      {"float.h", "FLT_MAX,DBL_MAX,FLT_EPSILON,DBL_EPSILON"},
      {"math.h", "INFINITY,NAN,M_PI,isnan"},
      {"assert.h", "assert"},
      {"errno.h", "errno"}};
  for (const auto& [header, names] : kHeaders) {
    if (isListed(names, name)) {
      return header;
    }
  }
  return {};
}

}  // namespace

Symbol* variableOf(const Expression* object) {
  while (object->kind >= ExpressionKind::Lane && object->kind <= ExpressionKind::ImaginaryPart) {
    object = object->left;
  }
  if (object->is(ExpressionKind::Index) && object->left->is(ExpressionKind::Decay)) {
    return variableOf(object->left->left);
  }
  return object->is(ExpressionKind::Name) ? object->symbol : nullptr;
}

Symbol* Checker::newSymbol(SymbolKind kind, std::string_view name, const Type* type, uint32_t token) {
  return program_.arena.make<Symbol>({.kind = kind, .token = token, .name = name, .type = type});
}

bool Checker::explainSkipped(StringId name, TokenRange range) {
  const auto* found = std::ranges::find(skipped, name, &Skipped::name);
  if (found == skipped.end()) {
    return false;
  }
  (program_.*(found->needsClang ? &Program::refuse : &Program::error))(range, "'{}' {}",
                                                                       {program_.tokens().texts[name], found->reason});
  return true;
}

void Checker::reportUndeclared(uint32_t token, bool wantsType) {
  const StringPool& texts = program_.tokens().texts;
  const StringId id = program_.token(token).text;
  const std::string_view word = texts[id];
  if (explainSkipped(id, at(token))) {
    return;
  }
  std::string advice;
  if (const Tag* tag = scopes[id].tag) {
    advice = filled("; did you mean {}?", {quote(tag->type)});
  } else if (const std::string_view header = headerThatDeclares(word); !header.empty()) {
    advice = filled("; it is in <{}>", {header});
  } else if (!program_.isTrying) {
    List<std::string_view> known;
    if (wantsType) {
      known = {"int",  "char",     "long",   "short", "float",  "double",
               "void", "unsigned", "struct", "const", "static", "return"};
    }
    for (const StringId other : IdRange<StringId>(texts.size())) {
      const Symbol* symbol = scopes[other].symbol;
      if (symbol != nullptr && !symbol->type->isError() && (symbol->kind == SymbolKind::Typedef) == wantsType) {
        known.push_back(texts[other]);
      }
    }
    advice = suggest(word, known);
  }
  program_.error(at(token), wantsType ? "'{}' is not the name of a type{}" : "'{}' is not declared{}", {word, advice});
}

Symbol* Checker::declareImplicitly(uint32_t token, bool isCalled) {
  const StringId id = program_.token(token).text;
  const std::string_view word = program_.textOf(token);
  const std::optional<Builtin> builtin = findBuiltin(word);
  const Type* type = builtin ? typeOfBuiltin(*builtin, types_) : nullptr;
  const Type* unknown = types_.function(types_.integer(), {}, false, false);
  if (builtin && word.starts_with("__")) {
    Symbol*& known = scopes.linked(id);
    if (known == nullptr) {
      known = newSymbol(SymbolKind::Function, builtin->name, type != nullptr ? type : unknown, token);
      known->linkage = Linkage::External;
      known->builtin = program_.arena.make(*builtin);
      program_.unit.globals.push_back(known);
    }
    return known;
  }
  if (isCalled && word.starts_with("__builtin_")) {
    program_.refuse(at(token), "the builtin '{}' is not supported", {word});
  } else if (!isCalled || program_.isCuda() || (!builtin && !headerThatDeclares(word).empty())) {
    reportUndeclared(token, false);
  } else {
    // Old programs call what they never declared. Only the first few get a suggestion, which takes a search.
    List<std::string_view> known;
    const StringPool& texts = program_.tokens().texts;
    for (const StringId other : IdRange<StringId>(!builtin && ++suggestionCount_ < 20 ? texts.size() : 0)) {
      if (scopes[other].symbol != nullptr && scopes[other].symbol->isFunction()) {
        known.push_back(texts[other]);
      }
    }
    const std::string advice = builtin ? filled("; it is in <{}>", {builtin->header}) : suggest(word, known);
    Symbol* symbol = scopes.linked(id);
    if (symbol == nullptr || !symbol->isFunction()) {
      program_.warn(at(token), "the function '{}' is called before it is declared{}", {word, advice});
      symbol = declare({.storage = Storage::Extern, .name = id, .token = token, .type = builtin ? type : unknown});
      symbol->isImplicit = true;
    }
    return symbol;
  }
  Symbol* standIn = newSymbol(SymbolKind::Variable, word, types_.error(), token);
  scopes.bind(id, standIn);
  return standIn;
}

Expression* Checker::name(uint32_t token, bool isCalled) {
  Symbol* symbol = scopes[program_.token(token).text].symbol;
  if (symbol == nullptr) {
    symbol = declareImplicitly(token, isCalled);
  }
  if (symbol->type->isError()) {
    symbol->isUsed = true;
    return failure(at(token));
  }
  if (symbol->kind == SymbolKind::Enumerator) {
    return constant(symbol->type, symbol->value->number(), at(token));
  }
  if (symbol->kind == SymbolKind::Typedef) {
    return fail(at(token), "'{}' is a type, but a value is needed here", {symbol->name});
  }
  if (!isCalled && symbol->builtin != nullptr && symbol->builtin->header.empty()) {
    return fail(at(token), "the builtin '{}' can only be called", {program_.textOf(token)});
  }
  if (symbol->has(Attribute::Deprecated)) {
    program_.warn(at(token), "'{}' is deprecated", {symbol->name});
  }
  if (symbol->has(Attribute::Host) && !symbol->isFunction() && !symbol->isConstant && function != nullptr &&
      unevaluatedDepth == 0) {
    return fail(at(token), "'{}' is a variable of the host, which device code cannot use; make it __device__",
                {symbol->name});
  }
  constantUses += symbol->isConstant ? 1 : 0;
  // Which overload is used is not known yet.
  symbol->isUsed |= !isCalled || !symbol->isFunction();
  Expression* named = refer(symbol, at(token));
  return symbol->type->isReference ? dereference(named, at(token)) : named;
}

Expression* Checker::refer(Symbol* symbol, TokenRange range) {
  Expression* named = make(ExpressionKind::Name, symbol->type, range);
  named->symbol = symbol;
  named->isLvalue = !symbol->isFunction();
  return named;
}

Expression* Checker::index(Expression* base, Expression* subscript, TokenRange range) {
  subscript = value(subscript);
  if (base->type->isVector() && subscript->type->isInteger()) {
    const Type* element = types_.qualified(base->type->base, base->type->qualifiers);
    Expression* lane = make(ExpressionKind::Lane, element, range, base->isLvalue ? base : value(base), subscript);
    lane->isLvalue = base->isLvalue;
    return lane;
  }
  base = value(base);
  if (subscript->type->isPointer()) {
    std::swap(base, subscript);
  }
  if (base->type->isError() || subscript->type->isError()) {
    return failure(range);
  }
  if (!base->type->isPointer() || base->type->base->isFunction()) {
    return fail(base->range, "only an array or a pointer can be indexed, not {}", {quote(base)});
  }
  if (!subscript->type->isInteger()) {
    return fail(subscript->range, "an index must be an integer, not {}", {quote(subscript)});
  }
  if (!base->type->base->isVoid() && !requireComplete(base->type->base, range, "this element")) {
    return failure(range);
  }
  Expression* element = make(ExpressionKind::Index, base->type->base, range, base, subscript);
  element->isLvalue = true;
  return element;
}

SmallVector<uint32_t, 4> Checker::findMember(const Type* record, uint32_t token) {
  SmallVector<uint32_t, 4> path;
  const StringId name = program_.token(token).text;
  if (const Member* own = members_.lookup(pairKey(record->tag->number, name.index))) {
    path.push_back(static_cast<uint32_t>(own - record->tag->members.data()));
  } else if (!findMemberPath(*record->tag, name, path)) {
    List<std::string_view> known;
    for (const Member& member : record->tag->members) {
      known.push_back(program_.tokens().texts[member.name]);
    }
    const std::string_view word = program_.textOf(token);
    program_.error(at(token), "{} has no member '{}'{}", {quote(record->unqualified), word, suggest(word, known)});
  }
  return path;
}

Expression* Checker::member(Expression* base, bool isArrow, uint32_t token) {
  const TokenRange range{base->range.first, token};
  const Type* type = base->type;
  const bool isIndirect = type->isPointer() || type->isArray();
  const Type* record = isIndirect ? type->base : type;
  if (!record->isRecord()) {
    return record->isError() ? failure(range)
                             : fail(base->range, "{} is not a struct or a union, so it has no member '{}'",
                                    {quote(record), program_.textOf(token)});
  }
  if (isArrow != isIndirect) {
    program_.error(at(token - 1),
                   isArrow ? "{} is not a pointer; did you mean '.'?" : "{} is a pointer; did you mean '->'?",
                   {quote(type)});
  }
  if (!requireComplete(record, base->range, isIndirect ? "what this points to" : "this value")) {
    return failure(range);
  }
  const SmallVector<uint32_t, 4> path = findMember(record, token);
  Expression* object = isIndirect ? dereference(base, base->range) : base;
  for (const uint32_t position : path) {
    const Member& found = object->type->tag->members[position];
    Expression* whole = object;
    object =
        make(ExpressionKind::Member, types_.qualified(found.type, whole->type->qualifiers & ~kAtomic), range, whole);
    object->member = &found;
    object->isLvalue = whole->isLvalue;
  }
  return path.empty() ? failure(range) : object;
}

Expression* Checker::addressOf(Expression* operand, TokenRange range) {
  if (operand->type->isError()) {
    return operand;
  }
  if (!operand->isLvalue && !operand->type->isFunction()) {
    return fail(range, "this {} is a value and not an object, so it has no address", {quote(operand)});
  }
  if (bitFieldOf(operand) != nullptr) {
    return fail(range, "a bit-field has no address");
  }
  if (Symbol* variable = variableOf(operand)) {
    if (variable->isRegister && !variable->type->isAggregate()) {
      return fail(range, "'{}' is declared 'register', so it has no address", {variable->name});
    }
    variable->isAddressed = true;
  }
  return make(ExpressionKind::Address, limitNesting(types_.pointerTo(operand->type), range.first), range, operand);
}

Expression* Checker::dereference(Expression* operand, TokenRange range) {
  operand = value(operand);
  if (!operand->type->isPointer()) {
    return operand->type->isError() ? operand
                                    : fail(range, "only a pointer can be dereferenced, not {}", {quote(operand)});
  }
  Expression* object = make(ExpressionKind::Dereference, operand->type->base, range, operand);
  object->isLvalue = !object->type->isFunction();
  return object;
}

Expression* Checker::complexPart(ExpressionKind kind, Expression* operand, TokenRange range) {
  const Type* type = operand->type;
  if (type->isReal()) {
    return kind == ExpressionKind::RealPart ? operand : comma(operand, integer(type->unqualified, 0, range));
  }
  if (!type->isComplex()) {
    return type->isError() ? operand : fail(range, "{} has no real and imaginary parts", {quote(type)});
  }
  if (!operand->isLvalue) {
    return make(kind, type->base, range, value(operand));
  }
  Expression* part = make(kind, types_.qualified(type->base, type->qualifiers & ~kAtomic), range, operand);
  part->isLvalue = true;
  return part;
}

Expression* Checker::sizeOf(const Type* type, Expression* operand, TokenRange range) {
  type = type->isReference ? type->base : type;
  if (operand != nullptr && operand->is(ExpressionKind::Member) && operand->member->isBitField) {
    return fail(range, "a bit-field has no size in bytes");
  }
  if (!type->isVoid() && !requireComplete(type, range, "the operand of 'sizeof'")) {
    return failure(range);
  }
  if (operand != nullptr && operand->is(ExpressionKind::Name) && operand->symbol->wasArrayParameter) {
    program_.warn(range, "the parameter '{}' is a pointer, so this is not the size of the array",
                  {operand->symbol->name});
  }
  if (!type->hasVariableSize()) {
    return integer(types_.size(), type->size(), range);
  }
  Expression* count = type->length != nullptr ? refer(type->length, range) : integer(types_.size(), type->count, range);
  Expression* size = binary(Operator::Multiply, count, sizeOf(type->base, nullptr, range));
  return operand != nullptr && operand->hasEffects ? comma(operand, size) : size;
}

Expression* Checker::alignOf(const Type* type, const Expression* operand, TokenRange range) {
  if (!type->isVoid() && !type->isArray() && !requireComplete(type, range, "the operand of '_Alignof'")) {
    return failure(range);
  }
  uint64_t alignment = type->isFunction() ? 4 : type->alignment();
  if (operand != nullptr && operand->is(ExpressionKind::Name) && operand->symbol->attributes.alignment != 0) {
    alignment = operand->symbol->attributes.alignment;
  } else if (operand != nullptr && operand->is(ExpressionKind::Member)) {
    const Member& found = *operand->member;
    alignment = std::min(std::max<uint64_t>(found.isPacked ? 1 : alignment, found.askedAlignment),
                         alignmentAtOffset(operand->left->type->tag->alignment, found.offset));
  }
  return integer(types_.size(), alignment, range);
}

Expression* Checker::compoundLiteral(const Type* type, Initializer* initializer, TokenRange range) {
  if (type->isError()) {
    return failure(range);
  }
  Symbol* object = newSymbol(SymbolKind::Variable, ".compoundliteral", type, range.first);
  object->isStatic = function == nullptr;
  object->isDefined = true;
  object->initializer = initializer;
  Expression* literal = make(ExpressionKind::CompoundLiteral, type, range);
  literal->symbol = object;
  literal->isLvalue = true;
  if (object->isStatic) {
    program_.unit.globals.push_back(object);
    object->isUsed = true;
    if (unevaluatedDepth == 0) {
      initialize(object, type, initializer, false);
    }
  } else {
    object->attributes.set(Attribute::Unused);
    locals_.push_back(object);
  }
  literal->hasEffects = !object->isStatic;
  return literal;
}

}  // namespace passlens::c
