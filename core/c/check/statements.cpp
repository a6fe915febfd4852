// The rules for functions' bodies: labels, jumps, cases and returns.
#include <algorithm>

#include "core/c/check/checker.h"
#include "core/c/tree/constants.h"

namespace passlens::c {

void Checker::beginFunction(Symbol* symbol, const Type* type, std::span<Symbol*> parameters, CodeSettings settings) {
  function = symbol;
  symbol->body = program_.arena.make<FunctionBody>({.type = type, .parameters = parameters, .settings = settings});
  if (!type->base->isVoid()) {
    requireComplete(type->base, at(symbol->token), "the result of this function");
  }
  for (Symbol* parameter : parameters) {
    if (!requireComplete(parameter->type, at(parameter->token), "this parameter")) {
      parameter->type = types_.error();
    }
    if (!parameter->name.empty()) {
      scopes.bind(program_.token(parameter->token).text, parameter);
    }
  }
}

void Checker::checkEntry(const Extent* from, const Label* label, TokenRange range) {
  const auto depthOf = [](const Extent* inner) { return inner != nullptr ? inner->depth : 0; };
  for (const Extent* to = label->extent; to != from;) {
    if (depthOf(from) > depthOf(to)) {
      from = from->outer;
      continue;
    }
    Symbol* variable = to->variable;
    if (variable == nullptr) {
      program_.error(range, "this jumps into a statement expression");
      return;
    }
    if (variable->type->isVariablyModified() || variable->has(Attribute::Cleanup)) {
      program_.error(range, "this jumps past the declaration of '{}', which must run", {variable->name});
      program_.note(variable->token, "it is declared here");
      return;
    }
    variable->isBypassed = true;
    to = to->outer;
  }
}

void Checker::finishFunction(Statement* block) {
  FunctionBody& body = *function->body;
  body.block = block;
  body.locals = program_.arena.copy(locals_.data(), locals_.size());
  for (const Label* label = body.labels; label != nullptr; label = label->next) {
    if (label->isUsed && !label->isDefined) {
      program_.error(at(label->token), "there is no label '{}' in this function", {label->name});
    }
  }
  for (const Statement* jump : jumps_) {
    if (jump->label->isDefined) {
      checkEntry(jump->extent, jump->label, jump->range);
    }
  }
  for (Symbol* variable : locals_) {
    variable->isBypassed |= body.hasComputedGoto;
    checkVariableUse(variable);
  }
  abandonFunction();
}

void Checker::abandonFunction() {
  jumps_.clear();
  locals_.clear();
  lengths.clear();
  function = nullptr;
  extent = nullptr;
  targets = {};
}

Statement* Checker::statement(StatementKind kind, TokenRange range) {
  return program_.arena.make<Statement>({.kind = kind, .range = range, .extent = extent});
}

void Checker::enterExtent(Symbol* variable) {
  extent = program_.arena.make<Extent>({extent, variable, extent != nullptr ? extent->depth + 1 : 1});
}

Statement* Checker::declaration(Symbol* variable, TokenRange range) {
  Statement* node = statement(StatementKind::Declaration, range);
  node->variable = variable;
  enterExtent(variable);
  if (Symbol* cleanup = variable->attributes.cleanup) {
    Arguments address{addressOf(refer(variable, range), range)};
    variable->cleanupCall = call(refer(cleanup, range), address, at(variable->token));
    variable->isUsed = true;
  }
  return node;
}

Label* Checker::newLabel(uint32_t token) {
  return program_.arena.make<Label>({.token = token, .extent = extent, .function = function});
}

Label* Checker::findLabel(uint32_t token) {
  const StringId name = program_.token(token).text;
  Label* label = scopes[name].label;
  if (label == nullptr || label->function != function) {
    label = newLabel(token);
    scopes.bind(name, label, false);
  }
  if (label->name.empty()) {
    label->name = program_.textOf(token);
    label->token = token;
    label->next = std::exchange(function->body->labels, label);
  }
  return label;
}

Statement* Checker::defineLabel(uint32_t token) {
  Label* label = findLabel(token);
  if (label->isDefined) {
    program_.error(at(token), "the label '{}' is defined twice", {label->name});
    program_.note(label->token, "the earlier one is here");
  }
  label->isDefined = true;
  label->token = token;
  label->extent = extent;
  ++labelCount;
  Statement* node = statement(StatementKind::Label, at(token));
  node->label = label;
  return node;
}

Statement* Checker::defineCase(Expression* low, Expression* high, TokenRange range) {
  Statement* node = statement(StatementKind::Label, range);
  Label* label = node->label = newLabel(range.first);
  Statement* choice = targets.choice;
  if (choice == nullptr) {
    program_.error(range, "'{}' belongs in a switch", {low != nullptr ? "case" : "default"});
    return node;
  }
  if (low != nullptr) {
    label->low = convert(requireConstant(low, "a case"), choice->value->type);
    label->high = high != nullptr ? convert(requireConstant(high, "a case"), choice->value->type) : label->low;
    if (label->low->type->isError() || label->high->type->isError()) {
      return node;
    }
  }
  ++labelCount;
  checkEntry(choice->extent, label, range);
  label->next = std::exchange(choice->again, label);
  return node;
}

void Checker::finishSwitch(Statement* choice) {
  const Type* type = choice->value->type;
  const auto isLess = [&](const Expression* left, const Expression* right) {
    return calculate(Operator::Less, type, left->number(), right->number())->isOne();
  };
  const auto reportTwins = [&](const Label* first, const Label* second) {
    const std::string what =
        first->low != nullptr ? "case " + second->low->number().toDecimal(type->isSigned) : "default";
    program_.error(at(std::max(first->token, second->token)), "this switch already has a '{}'", {what});
    program_.note(std::min(first->token, second->token), "the earlier one is here");
  };
  List<const Label*> cases;
  const Label* fallback = nullptr;
  // The list was built from its end.
  for (Label* reversed = std::exchange(choice->again, nullptr); reversed != nullptr;) {
    Label* label = std::exchange(reversed, reversed->next);
    if (label->low != nullptr && isLess(label->high, label->low)) {
      program_.warn(at(label->token), "this range of cases is empty");
      continue;
    }
    label->next = std::exchange(choice->again, label);
    if (label->low != nullptr) {
      cases.push_back(label);
    } else if (const Label* other = std::exchange(fallback, label)) {
      reportTwins(other, label);
    }
  }
  std::make_heap(cases.begin(), cases.end(),
                 [&](const Label* left, const Label* right) { return isLess(left->low, right->low); });
  std::sort_heap(cases.begin(), cases.end(),
                 [&](const Label* left, const Label* right) { return isLess(left->low, right->low); });
  for (uint32_t index = 1; index < cases.size(); ++index) {
    if (!isLess(cases[index - 1]->high, cases[index]->low)) {
      reportTwins(cases[index - 1], cases[index]);
    }
  }
}

Statement* Checker::jump(Label* label, TokenRange range) {
  if (label == nullptr) {
    const bool isBreak = program_.textOf(range.first) == "break";
    program_.error(range, isBreak ? "'break' belongs in a loop or a switch" : "'continue' belongs in a loop");
    return nullptr;
  }
  Statement* node = statement(StatementKind::Goto, range);
  node->label = label;
  label->isUsed = true;
  if (!label->name.empty()) {
    jumps_.push_back(node);
  }
  return node;
}

Statement* Checker::computedJump(Expression* address, TokenRange range) {
  Statement* node = statement(StatementKind::ComputedGoto, range);
  node->value =
      convertFor(Purpose::Passing, address, types_.pointerTo(types_.qualified(types_.of(Basic::Void), kConst)));
  function->body->hasComputedGoto = true;
  return node;
}

Statement* Checker::returnFrom(Expression* result, TokenRange range) {
  Statement* node = statement(StatementKind::Return, range);
  const Type* type = function->body->type->base;
  ++function->body->returnCount;
  if (result == nullptr) {
    if (!type->isVoid() && !type->isError()) {
      program_.warn(range, "'{}' must return {}, but this returns nothing", {function->name, quote(type)});
    }
  } else if (type->isVoid()) {
    if (!result->type->isVoid() && !result->type->isError()) {
      program_.warn(result->range, "'{}' returns 'void', so this value is dropped", {function->name});
    }
    node->value = discard(result);
  } else {
    node->value = convertFor(Purpose::Returning, result, type);
    checkReturnedAddress(node->value);
  }
  return node;
}

Expression* Checker::labelAddress(uint32_t token) {
  const TokenRange range{token - 1, token};
  if (function == nullptr) {
    return fail(range, "a label's address can only be taken in a function");
  }
  Expression* address = make(ExpressionKind::LabelAddress, types_.voidPointer(), range);
  address->label = findLabel(token);
  address->label->isUsed = true;
  address->label->isAddressed = true;
  return address;
}

Expression* Checker::statementExpression(Statement* block, TokenRange range) {
  Statement** last = &block->body;
  while (*last != nullptr && (*last)->next != nullptr) {
    last = &(*last)->next;
  }
  Expression* result = nullptr;
  if (*last != nullptr && (*last)->kind == StatementKind::Expression) {
    result = value(std::exchange(*last, nullptr)->value);
  }
  if (result != nullptr && result->type->isError()) {
    return result;
  }
  Expression* node =
      make(ExpressionKind::Statements, result != nullptr ? result->type : types_.of(Basic::Void), range, result);
  node->statements = block;
  node->hasEffects = true;
  return node;
}

Expression* Checker::assemblyOperand(const AssemblyOperand& operand, bool isOutput) {
  Expression* object = operand.value;
  if (isOutput != (operand.constraint.starts_with('=') || operand.constraint.starts_with('+'))) {
    return fail(object->range, "the constraint of an output, and of no input, starts with '=' or '+'");
  }
  if (isOutput && !object->isLvalue && !object->type->isError()) {
    return fail(object->range, "an output must be an object");
  }
  if (Symbol* variable = variableOf(object)) {
    variable->isWritten = true;
    variable->isChanged = true;
  }
  const bool mayBeInMemory = operand.constraint.find_first_of("mQoVU") != std::string_view::npos &&
                             operand.constraint.find('r') == std::string_view::npos;
  return isOutput || (mayBeInMemory && object->isLvalue) ? object : fold(value(object));
}

}  // namespace passlens::c
