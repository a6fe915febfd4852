// A function's way in and way out.
#include "core/c/lower/function_lowering.h"

namespace passlens::c {

FunctionLowering::FunctionLowering(ModuleLowering& module, Writer& writer, Symbol& function)
    : module_(module),
      program_(module.program),
      types_(program_.types),
      arena_(program_.arena),
      ir_(module.ir),
      writer_(writer),
      function_(function),
      body_(*function.body),
      signature_(module.classify(body_.type)),
      floatFlags_(body_.settings.hasFastMath                     ? "fast "
                  : module.abi.isGpu && body_.settings.contracts ? "contract "
                                                                 : "") {}

void FunctionLowering::receive(Symbol& parameter, const Passing& passing, const Type* passed, std::string& list) {
  const Spanned spanned(*this, at(parameter.token));
  const std::string_view name = parameter.name.empty() ? "unnamed" : parameter.name;
  const auto add = [&](std::string_view hint, std::string_view type, uint32_t piece) {
    const std::string_view spelled = writer_.newName(hint);
    const bool isRestricted = parameter.type->isPointer() && parameter.type->has(kRestrict);
    appendFilled(list, "{}{}{} {}",
                 {list.empty() ? "" : ", ", module_.parameterType(passing, passed, piece),
                  isRestricted ? " noalias" : "", spelled});
    return Value{{type, spelled}, {}, passing.alignment != 0 ? passing.alignment : passed->alignment()};
  };
  Value arrived;
  if (passing.kind == Passing::Kind::Direct) {
    arrived = add(name, ir_.ofValue(passed), 0);
  } else if (passing.isIndirect()) {
    const Value address = add(name, "ptr", 0);
    if (address.alignment >= module_.alignmentOf(parameter) && areAlike(passed, parameter.type)) {
      parameter.address = address.text;
      return;
    }
    arrived = load({.address = address, .type = passed->unqualified, .isUntyped = true});
  } else {
    Values pieces;
    for (uint32_t piece = 0; piece < passing.pieceCount; ++piece) {
      pieces.push_back(add(arena_.fill("{}.coerce", {name}), passing.storage[piece].type, piece));
    }
    const bool isAsDeclared = areAlike(passed, parameter.type);
    const Place object = isAsDeclared ? placeOfVariable(&parameter) : temporary("coerce", passed);
    putTogether(pieces, passing, object);
    if (isAsDeclared) {
      return;
    }
    arrived = load(object);
  }
  initializeScalar(convert(arrived, passed, parameter.type), placeOfVariable(&parameter));
}

std::string FunctionLowering::receiveParameters() {
  std::string list;
  const Type* result = body_.type->base;
  if (signature_.result.isIndirect()) {
    result_ = {
        .address = pointerValue(writer_.newName("agg.result"), result->alignment()), .type = result, .isUntyped = true};
    list = filled("{} {}", {module_.resultParameterType(result), result_.address.text});
  }
  for (uint32_t index = 0; index < body_.parameters.size(); ++index) {
    receive(*body_.parameters[index], signature_.arguments[index], body_.type->parameters[index], list);
  }
  return body_.type->isVariadic ? list + (list.empty() ? "..." : ", ...") : list;
}

void FunctionLowering::returnValue(const Value& value) {
  const Type* type = body_.type->base;
  const Passing& passing = signature_.result;
  if (passing.kind == Passing::Kind::Direct && !type->isVoid()) {
    writer_.terminate("ret {}", {value});
    return;
  }
  if (passing.kind != Passing::Kind::Coerced) {
    writer_.terminate("ret void");
    return;
  }
  const Values pieces = takeApart(value, type, passing);
  Value whole = pieces.size() == 1 ? pieces[0] : Value{{module_.resultType(signature_, type), "poison"}};
  for (uint32_t index = 0; pieces.size() > 1 && index < pieces.size(); ++index) {
    whole = writer_.compute({}, whole.type, "insertvalue {}, {}, {}", {whole, pieces[index], index});
  }
  writer_.terminate("ret {}", {whole});
}

void FunctionLowering::lowerReturn(const Statement& statement) {
  const bool hasResult = statement.value != nullptr && !body_.type->base->isVoid();
  Value result{{ir_.ofValue(body_.type->base), "undef"}};
  if (hasResult && result_.type != nullptr) {
    evaluateInto(statement.value, result_);
  } else if (statement.value != nullptr) {
    result = value(statement.value, hasResult);
  }
  leave(statement.extent, nullptr, true);
  if (returnBlock_ != nullptr) {
    writer_.jump(returnBlock_);
  } else {
    returnValue(result_.type != nullptr && !signature_.result.isIndirect() ? load(result_) : result);
  }
}

void FunctionLowering::finishBody() {
  const Type* type = body_.type->base;
  const Spanned spanned(*this, at(body_.block->range.last));
  Value last{{ir_.ofValue(type), "undef"}};
  if (writer_.isOpen() && function_.name == "main" && type->basic == Basic::Int) {
    last.text = "0";
    if (result_.type != nullptr) {
      store(last, result_);
    }
  } else if (writer_.isOpen() && !type->isVoid()) {
    program_.warn(at(body_.block->range.last), "'{}' can reach its end without returning {}",
                  {function_.name, types_.quote(type)});
  }
  if (returnBlock_ != nullptr && returnBlock_->isTarget) {
    writer_.place(returnBlock_);
  }
  returnValue(result_.type != nullptr && !signature_.result.isIndirect() ? load(result_) : last);
  if (dispatchBlock_ == nullptr) {
    return;
  }
  writer_.place(dispatchBlock_);
  const Value destination = writer_.merge("indirect.goto.dest", "ptr", computedJumps_);
  std::string targets;
  for (Label* label = body_.labels; label != nullptr; label = label->next) {
    if (label->isAddressed) {
      appendFilled(targets, "{}label {}", {targets.empty() ? "" : ", ", blockOf(label)->name});
    }
  }
  writer_.terminate("indirectbr {}, [{}]", {destination, targets});
}

Lines FunctionLowering::lower() {
  const Span span = program_.spanOf(at(function_.token));
  writer_.span = span;
  writer_.begin();
  const Type* type = body_.type->base;
  const std::string parameters = receiveParameters();
  const Statement* last = body_.block->body;
  while (last != nullptr && last->next != nullptr) {
    last = last->next;
  }
  if (body_.returnCount > (last != nullptr && last->kind == StatementKind::Return ? 1 : 0)) {
    returnBlock_ = writer_.newBlock("return");
  }
  if (result_.type == nullptr && !type->isVoid() &&
      (returnBlock_ != nullptr || signature_.result.kind != Passing::Kind::Direct)) {
    result_ = temporary("retval", type);
  }
  for (Label* label = body_.labels; label != nullptr; label = label->next) {
    blockOf(label);
  }
  lowerStatement(*body_.block);
  finishBody();
  Lines lines;
  lines.add(span, "define {}{}{} {}({}){} {",
            {module_.linkageOf(function_), function_.has(Attribute::Global) ? "ptx_kernel " : "",
             module_.resultType(signature_, type), function_.linkName, parameters,
             module_.functionAttributes(function_, signature_)});
  writer_.finish(lines);
  lines.add(program_.spanOf(at(body_.block->range.last)), "}");
  return lines;
}

}  // namespace passlens::c
