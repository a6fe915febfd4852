// The value of each kind of expression.
#include "core/c/lower/function_lowering.h"

namespace passlens::c {

Value FunctionLowering::convert(const Value& value, const Type* from, const Type* to) {
  if (to->isVoid() || to->isRecord() || from->unqualified == to->unqualified ||
      (from->isPointer() && to->isPointer())) {
    return value;
  }
  if (to->isBool()) {
    return isNonzero(value, from);
  }
  if (from->isComplex() || to->isComplex()) {
    Value parts = convert({{value.type, value.text}}, from->element(), to->element());
    if (to->isComplex()) {
      parts.imaginary =
          from->isComplex() ? convert({{value.type, value.imaginary}}, from->base, to->base).text : "zeroinitializer";
    }
    return parts;
  }
  const std::string_view type = ir_.ofValue(to);
  if (type == value.type) {
    return value;
  }
  if (from->isVector() || to->isVector()) {
    return reinterpret(value, from, to);
  }
  const char* operation = nullptr;
  if (from->isPointer() || to->isPointer()) {
    if (to->isPointer()) {
      return writer_.compute({}, type, "inttoptr {} to ptr",
                             {writer_.resize("conv", value, from->bits, to->bits, from->isSigned)});
    }
    operation = "ptrtoint";
  } else if (from->isInteger() && to->isInteger()) {
    return writer_.resize("conv", value, from->bits, to->bits, from->isSigned);
  } else if (from->isFloat() && to->isFloat()) {
    if (from->bits == to->bits) {
      return convert(convert(value, from, types_.of(Basic::Float)), types_.of(Basic::Float), to);
    }
    operation = from->bits < to->bits ? "fpext" : "fptrunc";
  } else {
    operation = to->isFloat() ? (from->isSigned ? "sitofp" : "uitofp") : to->isSigned ? "fptosi" : "fptoui";
  }
  return writer_.compute("conv", type, "{} {} to {}", {operation, value, type});
}

Value FunctionLowering::splat(const Value& lane, const Type* type) {
  const std::string_view vector = ir_.ofValue(type);
  if (lane.text[0] != '%') {
    return {{vector, arena_.fill("splat ({})", {lane})}};
  }
  const Value first =
      writer_.compute("splat.splatinsert", vector, "insertelement {} poison, {}, i64 0", {vector, lane});
  return writer_.compute("splat.splat", vector, "shufflevector {}, {} poison, <{} x i32> zeroinitializer",
                         {first, vector, type->count});
}

// A chain of binary operators, or of commas, from its first operand up.
Value FunctionLowering::lowerChain(const Expression* last, bool isUsed) {
  SmallVector<const Expression*, 8> chain;
  const Expression* first = last;
  for (; first->kind == last->kind; first = first->left) {
    chain.push_back(first);
  }
  const bool isComma = last->is(ExpressionKind::Comma);
  Value result = value(first, !isComma);
  for (; !chain.empty(); chain.pop_back()) {
    const Expression* link = chain.back();
    const Expression* right = link->right;
    const Spanned spanned(*this, link->range);
    if (isComma) {
      result = value(right, isUsed && link == last);
    } else if (const Expression* sum = chain.size() > 1 ? chain[chain.size() - 2] : nullptr;
               isFusableProduct(link, sum)) {
      const Value factor = value(right);
      chain.pop_back();
      result = fuse(sum, result, factor, value(sum->right), true);
    } else if (isFusableProduct(right, link)) {
      const Value factor = value(right->left);
      result = fuse(link, factor, value(right->right), result, false);
    } else {
      result = combine(link, result, value(right));
    }
  }
  return result;
}

Value FunctionLowering::lowerConditional(const Expression* expression, bool isUsed) {
  const Type* type = expression->type;
  const Expression* choices[] = {expression->right, expression->third};
  if (expression->left->isNumber()) {
    return value(choices[isTrue(expression->left->number(), expression->left->type) ? 0 : 1], isUsed);
  }
  if (choices[0]->isNumber() && choices[1]->isNumber()) {
    const Value condition = truth(expression->left);
    return writer_.compute("cond", ir_.ofValue(type), "select {}, {}, {}",
                           {condition, value(choices[0]), value(choices[1])});
  }
  isUsed &= !type->isVoid();
  const Place copy = isUsed && type->isRecord() ? temporary("cond", type) : Place();
  Block* blocks[] = {writer_.newBlock("cond.true"), writer_.newBlock("cond.false")};
  Block* end = writer_.newBlock("cond.end");
  branch(expression->left, blocks[0], blocks[1]);
  Incoming incoming[2] = {};
  for (size_t side = 0; side < 2; ++side) {
    writer_.place(blocks[side]);
    if (copy.type != nullptr) {
      evaluateInto(choices[side], copy);
    } else {
      incoming[side] = writer_.handOn(value(choices[side], isUsed));
    }
    writer_.jump(end);
  }
  writer_.place(end);
  return !isUsed || copy.type != nullptr ? copy.address : writer_.merge("cond", ir_.ofValue(type), incoming);
}

Value FunctionLowering::lowerUpdate(const Expression* update, bool isUsed) {
  const Place object = place(update->left);
  if (object.type->has(kAtomic) && object.bitField == nullptr && object.vector == nullptr) {
    return updateAtomic(update, object, isUsed);
  }
  const Value previous = load(object);
  update->third->bound = arena_.make(previous);
  const Value result = store(value(update->right), object, isUsed && !update->isPostfix);
  return update->isPostfix ? previous : result;
}

Value FunctionLowering::lowerStatementExpression(const Expression* expression, bool isUsed) {
  const Statement& block = *expression->statements;
  lowerStatements(block.body);
  Value result;
  if (isUsed && expression->type->isRecord()) {
    const Place copy = temporary("tmp", expression->type);
    evaluateInto(expression->left, copy);
    result = copy.address;
  } else if (expression->left != nullptr) {
    result = value(expression->left, isUsed);
  }
  leave(block.innerExtent, block.extent, true);
  return result;
}

Value FunctionLowering::value(const Expression* expression, bool isUsed) {
  const Type* type = expression->type;
  if (expression->isNumber()) {
    return ir_.number(type, expression->number());
  }
  const Spanned spanned(*this, expression->range);
  const Expression* left = expression->left;
  if (expression->isLvalue || type->isFunction()) {
    return place(expression).address;
  }
  switch (expression->kind) {
    case ExpressionKind::Read:
      return read(left);
    case ExpressionKind::Address:
    case ExpressionKind::Decay: {
      const Place object = place(left);
      return object.vector != nullptr ? advance("lane", object.address, left->type, object.lane, types_.size(), false)
                                      : object.address;
    }
    case ExpressionKind::Convert:
      return type->isBool() ? truth(left) : convert(value(left, !type->isVoid()), left->type, type);
    case ExpressionKind::Splat:
      return splat(value(left), type);
    case ExpressionKind::Not:
    case ExpressionKind::LogicalAnd:
    case ExpressionKind::LogicalOr: {
      const Value condition = truth(expression);
      return isUsed ? writer_.resize("conv", condition, 1, type->bits, false) : condition;
    }
    case ExpressionKind::Binary:
    case ExpressionKind::Comma:
      return lowerChain(expression, isUsed);
    case ExpressionKind::Conditional:
      return lowerConditional(expression, isUsed);
    case ExpressionKind::Assign: {
      const Value source = value(expression->right);
      return store(source, place(left), isUsed);
    }
    case ExpressionKind::Update:
      return lowerUpdate(expression, isUsed);
    case ExpressionKind::Shared:
      return *expression->bound;
    case ExpressionKind::Bind:
      expression->third->bound = arena_.make(value(left));
      return value(expression->right, isUsed);
    case ExpressionKind::Call:
      return lowerCall(expression, nullptr);
    case ExpressionKind::BuiltinCall:
      return *lowerBuiltin(*expression->builtin, expression);
    case ExpressionKind::Statements:
      return lowerStatementExpression(expression, isUsed);
    case ExpressionKind::LabelAddress:
      return pointerValue(arena_.fill("blockaddress({}, {})", {function_.linkName, blockOf(expression->label)->name}));
    default:
      return lowerUnary(expression);
  }
}

}  // namespace passlens::c
