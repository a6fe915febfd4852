// Statements as blocks and branches, with the names that clang gives them.
#include "core/c/lower/function_lowering.h"

namespace passlens::c {

Block* FunctionLowering::blockOf(Label* label) {
  label = label->twin != nullptr ? label->twin : label;
  if (label->block == nullptr) {
    label->block = writer_.newBlock(!label->name.empty()    ? label->name
                                    : label->low != nullptr ? "sw.bb"
                                                            : "sw.default");
  }
  return label->block;
}

void FunctionLowering::lowerStatements(const Statement* first) {
  for (const Statement* statement = first; statement != nullptr; statement = statement->next) {
    lowerStatement(*statement);
  }
}

void FunctionLowering::lowerIf(const Statement& first) {
  Block* end = nullptr;
  for (const Statement* link = &first;; link = link->otherwise) {
    const Spanned spanned(*this, link->range);
    Block* then = writer_.newBlock("if.then");
    Block* otherwise = link->otherwise != nullptr ? writer_.newBlock("if.else") : nullptr;
    end = end != nullptr ? end : writer_.newBlock("if.end");
    branch(link->value, then, otherwise != nullptr ? otherwise : end);
    writer_.place(then);
    lowerStatements(link->body);
    if (otherwise == nullptr) {
      break;
    }
    writer_.jump(end);
    writer_.place(otherwise);
    if (link->otherwise->kind != StatementKind::If) {
      lowerStatements(link->otherwise);
      break;
    }
  }
  writer_.place(end);
}

void FunctionLowering::lowerLoop(const Statement& loop) {
  const char* stem = loop.kind == StatementKind::While ? "while" : loop.kind == StatementKind::Do ? "do" : "for";
  const auto newBlock = [&](const char* part) { return writer_.newBlock(arena_.fill("{}.{}", {stem, part})); };
  const bool isConstant = loop.value == nullptr || loop.value->isNumber();
  const bool isOnce = loop.kind == StatementKind::Do && loop.value->isZero();
  // The `do { } while (0)` of macros needs no blocks.
  if (isOnce && !loop.label->isUsed && !loop.again->isUsed) {
    lowerStatements(loop.body);
    return;
  }
  Block* test = newBlock("cond");
  Block* body = newBlock("body");
  Block* end = loop.label->block = newBlock("end");
  Block* again = loop.again->block = loop.kind == StatementKind::For && loop.step != nullptr ? newBlock("inc") : test;
  const std::string_view hints = isOnce ? "" : module_.metadata.loop(loop.hints, !isConstant);
  if (loop.kind == StatementKind::Do) {
    writer_.place(body, loop.hasLabel);
    lowerStatements(loop.body);
    writer_.place(test);
    writer_.branch(truth(loop.value), body, end, hints);
  } else {
    writer_.place(test, loop.hasLabel);
    if (loop.value != nullptr) {
      branch(loop.value, body, end);
    }
    writer_.place(body);
    loop.again->hints = again == test ? hints : "";
    lowerStatements(loop.body);
    if (again != test) {
      writer_.place(again);
      value(loop.step, false);
    }
    writer_.jump(test, hints);
  }
  writer_.place(end);
}

void FunctionLowering::lowerSwitch(const Statement& choice) {
  constexpr uint64_t kMostListed = 64;
  const Type* type = choice.value->type;
  const Value subject = value(choice.value);
  Block* end = choice.label->block = writer_.newBlock("sw.epilog");
  Block* fallback = end;
  std::string cases;
  for (Label* label = choice.again; label != nullptr; label = label->next) {
    Block* block = blockOf(label);
    if (label->low == nullptr) {
      fallback = block;
      continue;
    }
    const WideInteger low = label->low->number();
    const WideInteger extra = label->high->number() - low;
    if (extra.limitedTo(kMostListed) == kMostListed) {
      Block* next = writer_.newBlock("sw.next");
      const Value distance = writer_.compute({}, subject.type, "sub {}, {}", {subject, ir_.number(type, low).text});
      writer_.branch(writer_.compute("inbounds", "i1", "icmp ule {}, {}", {distance, ir_.number(type, extra).text}),
                     block, next);
      writer_.place(next);
      continue;
    }
    block->isTarget |= writer_.isOpen();
    for (uint64_t step = 0; step <= extra.low64(); ++step) {
      appendFilled(cases, " {}, label {}", {ir_.number(type, low + WideInteger(type->bits, step)), block->name});
    }
  }
  fallback->isTarget |= writer_.isOpen();
  writer_.terminate("switch {}, label {} [{} ]", {subject, fallback->name, cases});
  lowerStatements(choice.body);
  writer_.place(end);
}

void FunctionLowering::lowerStatement(const Statement& statement) {
  const bool isBlock = statement.kind == StatementKind::Block;
  const Spanned spanned(*this, isBlock ? at(statement.range.last) : statement.range);
  switch (statement.kind) {
    case StatementKind::Block:
      lowerStatements(statement.body);
      leave(statement.innerExtent, statement.extent, true);
      break;
    case StatementKind::Expression:
      value(statement.value, false);
      break;
    case StatementKind::Declaration:
      declare(statement.variable);
      break;
    case StatementKind::If:
      lowerIf(statement);
      break;
    case StatementKind::Switch:
      lowerSwitch(statement);
      break;
    case StatementKind::Label:
      writer_.place(blockOf(statement.label), statement.label->isUsed);
      break;
    case StatementKind::Goto:
      // A jump back to before a declaration stays in the variable's block, where it lives on.
      leave(statement.extent, statement.label->extent,
            statement.label->name.empty() || statement.label->token > statement.range.first);
      writer_.jump(blockOf(statement.label), statement.label->hints);
      break;
    case StatementKind::ComputedGoto:
      computedJumps_.push_back(writer_.handOn(value(statement.value)));
      dispatchBlock_ = dispatchBlock_ != nullptr ? dispatchBlock_ : writer_.newBlock("indirectgoto");
      writer_.jump(dispatchBlock_);
      break;
    case StatementKind::Return:
      lowerReturn(statement);
      break;
    case StatementKind::Assembly:
      lowerAssembly(statement);
      break;
    default:
      lowerLoop(statement);
  }
}

}  // namespace passlens::c
