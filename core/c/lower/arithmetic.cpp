// The operators on numbers, pointers, vectors and complex numbers.
#include "core/c/lower/function_lowering.h"

namespace passlens::c {
namespace {

Value realOf(const Value& value) {
  return {{value.type, value.text}};
}

Value imaginaryOf(const Value& value) {
  return {{value.type, value.imaginary.empty() ? "zeroinitializer" : value.imaginary}};
}

Value complexOf(const Value& real, const Value& imaginary) {
  return {{real.type, real.text}, imaginary.text};
}

}  // namespace

Value FunctionLowering::negate(const Value& value, const Type* type) {
  if (type->element()->isFloat()) {
    return writer_.compute("fneg", value.type, "fneg {}{}", {floatFlags_, value});
  }
  return arithmetic(Operator::Subtract, type, {{value.type, type->isVector() ? "zeroinitializer" : "0"}}, value);
}

Value FunctionLowering::lowerUnary(const Expression* expression) {
  const Type* type = expression->type;
  if (expression->is(ExpressionKind::Member)) {
    return place(expression).address;
  }
  const Value operand = value(expression->left);
  switch (expression->kind) {
    case ExpressionKind::RealPart:
      return realOf(operand);
    case ExpressionKind::ImaginaryPart:
      return imaginaryOf(operand);
    case ExpressionKind::MakeComplex:
      return complexOf(operand, value(expression->right));
    case ExpressionKind::Lane:
      return writer_.compute("vecext", ir_.ofValue(type), "extractelement {}, {}", {operand, value(expression->right)});
    default:
      break;
  }
  if (type->isComplex()) {
    const Value real = expression->is(ExpressionKind::Negate) ? negate(realOf(operand), type->base) : operand;
    return complexOf(real, negate(imaginaryOf(operand), type->base));
  }
  if (expression->is(ExpressionKind::Negate)) {
    return negate(operand, type);
  }
  const std::string_view ones = type->isVector() ? arena_.fill("splat ({} -1)", {ir_.ofValue(type->base)}) : "-1";
  return writer_.compute("not", operand.type, "xor {}, {}", {operand, ones});
}

Value FunctionLowering::arithmetic(Operator operation, const Type* type, const Value& left, const Value& right) {
  constexpr const char* kNames[] = {"mul", "div", "rem", "add", "sub", "shl", "shr", "and", "xor", "or"};
  const char* name = kNames[static_cast<size_t>(operation)];
  const Type* element = type->element();
  if (element->isFloat()) {
    return writer_.compute(name, left.type, "f{} {}{}, {}", {name, floatFlags_, left, right.text});
  }
  const char* prefix = "";
  if (operation == Operator::Divide || operation == Operator::Remainder) {
    prefix = element->isSigned ? "s" : "u";
  } else if (operation == Operator::ShiftRight) {
    prefix = element->isSigned ? "a" : "l";
  }
  const bool cannotWrap =
      (operation == Operator::Multiply || operation == Operator::Add || operation == Operator::Subtract) &&
      type->isInteger() && type->isSigned && (type->bits >= 32 || type->isBitInteger()) && !body_.settings.wraps;
  return writer_.compute(name, left.type, "{}{} {}{}, {}", {prefix, name, cannotWrap ? "nsw " : "", left, right.text});
}

// C lets a product and a sum within one expression be rounded once.
bool FunctionLowering::isFusableProduct(const Expression* product, const Expression* sum) const {
  return sum != nullptr && product->is(ExpressionKind::Binary) && product->operation == Operator::Multiply &&
         (sum->operation == Operator::Add || sum->operation == Operator::Subtract) && !sum->type->isComplex() &&
         sum->type->element()->isFloat() && body_.settings.contracts && floatFlags_.empty();
}

Value FunctionLowering::fuse(const Expression* sum, Value first, const Value& second, Value addend,
                             bool isProductFirst) {
  const Spanned spanned(*this, sum->range);
  const Type* type = sum->type;
  if (sum->operation == Operator::Subtract) {
    Value& negated = isProductFirst ? addend : first;
    negated = negate(negated, type);
  }
  const std::string_view lanes = type->isVector() ? arena_.fill("v{}", {type->count}) : "";
  return intrinsic("fmuladd", arena_.fill("llvm.fmuladd.{}{}", {lanes, ir_.suffix(type->element())}), first.type,
                   {first, second, addend});
}

Value FunctionLowering::callComplexHelper(const char* operation, const Type* type, const Value& left,
                                          const Value& right) {
  const Type* part = type->base;
  const char* size = part->bits == 32 ? "s" : part->bits == 64 ? "d" : part->bits == 80 ? "x" : "t";
  const Type* const parts[] = {part, part, part, part};
  const Value arguments[] = {realOf(left), imaginaryOf(left), realOf(right), imaginaryOf(right)};
  return callLibrary(arena_.fill("__{}{}c3", {operation, size}), type, parts, arguments);
}

Value FunctionLowering::combineComplex(Operator operation, const Type* type, const Value& left, const Value& right) {
  const Type* part = type->base;
  const auto apply = [&](Operator step, const Value& first, const Value& second) {
    return arithmetic(step, part, first, second);
  };
  const bool isLeftReal = left.imaginary.empty();
  const bool isRightReal = right.imaginary.empty();
  if (operation == Operator::Add || operation == Operator::Subtract) {
    const Value real = apply(operation, realOf(left), realOf(right));
    if (isLeftReal) {
      return complexOf(real, operation == Operator::Add ? imaginaryOf(right) : negate(imaginaryOf(right), part));
    }
    return complexOf(real, isRightReal ? imaginaryOf(left) : apply(operation, imaginaryOf(left), imaginaryOf(right)));
  }
  if (isRightReal || (isLeftReal && operation == Operator::Multiply)) {
    const Value real = apply(operation, realOf(left), realOf(right));
    return complexOf(real, apply(operation, isLeftReal ? realOf(left) : imaginaryOf(left),
                                 isLeftReal ? imaginaryOf(right) : realOf(right)));
  }
  // The library's functions get infinities right, and avoid needless overflow.
  const bool hasHelpers = part->isFloat() && part->bits >= 32 && !module_.abi.isGpu && !body_.settings.hasFastMath;
  const bool divides = operation == Operator::Divide;
  if (divides && hasHelpers) {
    return callComplexHelper("div", type, left, right);
  }
  const auto sumOfProducts = [&](Operator step, const Value& first, const Value& second, const Value& third,
                                 const Value& fourth) {
    const Value product = apply(Operator::Multiply, first, second);
    return apply(step, product, apply(Operator::Multiply, third, fourth));
  };
  const Value real = sumOfProducts(divides ? Operator::Add : Operator::Subtract, realOf(left), realOf(right),
                                   imaginaryOf(left), imaginaryOf(right));
  const Value imaginary = sumOfProducts(divides ? Operator::Subtract : Operator::Add, imaginaryOf(left), realOf(right),
                                        realOf(left), imaginaryOf(right));
  if (divides) {
    const Value norm =
        sumOfProducts(Operator::Add, realOf(right), realOf(right), imaginaryOf(right), imaginaryOf(right));
    const Value quotient = apply(operation, real, norm);
    return complexOf(quotient, apply(operation, imaginary, norm));
  }
  if (!hasHelpers) {
    return complexOf(real, imaginary);
  }
  Block* careful = writer_.newBlock("complex_mul_libcall");
  Block* end = writer_.newBlock("complex_mul_cont");
  const Value isNan = writer_.compute("isnan_cmp", "i1", "fcmp uno {}, {}", {real, real.text});
  Incoming incoming[2] = {writer_.handOn(complexOf(real, imaginary))};
  writer_.branch(isNan, careful, end,
                 arena_.fill(", !prof !{}", {module_.metadata.node("!\"branch_weights\", i32 1, i32 1048575")}));
  writer_.place(careful);
  incoming[1] = writer_.handOn(callComplexHelper("mul", type, left, right));
  writer_.place(end);
  return writer_.merge("mul_phi", real.type, incoming);
}

Value FunctionLowering::combine(const Expression* binary, const Value& left, const Value& right) {
  const Operator operation = binary->operation;
  const Type* type = binary->type;
  const Type* leftType = binary->left->type;
  const Type* rightType = binary->right->type;
  if (isComparison(operation)) {
    const Value truth = compare(binary, left, right);
    return type->isVector() ? writer_.compute("sext", ir_.ofValue(type), "sext {} to {}", {truth, ir_.ofValue(type)})
                            : writer_.resize("conv", truth, 1, type->bits, false);
  }
  if (type->isPointer()) {
    return advance("add.ptr", left, type->base, right, rightType, operation == Operator::Subtract);
  }
  if (leftType->isPointer()) {
    const Value first = convert(left, leftType, type);
    const Value bytes =
        writer_.compute("sub.ptr.sub", first.type, "sub {}, {}", {first, convert(right, rightType, type).text});
    const Value size = sizeOf(leftType->base);
    return size.text == "1" ? bytes
                            : writer_.compute("sub.ptr.div", first.type, "sdiv exact {}, {}", {bytes, size.text});
  }
  if (type->isComplex()) {
    return combineComplex(operation, type, left, right);
  }
  const bool isScalarShift = isShift(operation) && !type->isVector();
  return arithmetic(operation, type, left,
                    isScalarShift ? writer_.resize("sh_prom", right, rightType->bits, type->bits, false) : right);
}

}  // namespace passlens::c
