// Statements. Each function gives the first of a list, which is null for a statement that does nothing.
#include "core/c/parse/parser.h"

namespace passlens::c {

Statement* Parser::expressionStatement(Expression* expression) {
  Statement* statement = checker_.statement(StatementKind::Expression, expression->range);
  statement->value = expression;
  return statement;
}

Statement* Parser::parseBlock(bool hasOwnScope) {
  const uint32_t opening = expect(TokenKind::LeftBrace);
  Statement* block = checker_.statement(StatementKind::Block, at(opening));
  if (hasOwnScope) {
    checker_.scopes.enter();
  }
  StatementList statements;
  while (!is(TokenKind::RightBrace) && !is(TokenKind::End)) {
    const Checkpoint saved = checkpoint();
    try {
      statements.append(parseBlockItem());
    } catch (const SyntaxError&) {
      if (is(TokenKind::End)) {
        throw;
      }
      recover(saved);
    }
  }
  expectClosing(opening);
  block->body = statements.first;
  block->range = from(opening);
  block->innerExtent = std::exchange(checker_.extent, block->extent);
  if (hasOwnScope) {
    checker_.scopes.leave();
  }
  return block;
}

Statement* Parser::parseBlockItem() {
  StatementList statements;
  statements.append(parseLabels());
  const uint32_t first = position_;
  while (accept(Keyword::Extension)) {
  }
  skipAttributes();
  const bool isDeclaration = startsDeclaration();
  position_ = first;
  if (accept(Keyword::LocalLabel)) {
    do {
      const uint32_t token = expectName("a label");
      checker_.scopes.bind(tokens_[token].text, checker_.newLabel(token), true);
    } while (accept(TokenKind::Comma));
    expectSemicolon("the labels");
  } else if (is(Keyword::Using)) {
    parseAlias();
  } else if (!is(TokenKind::RightBrace)) {
    statements.append(isDeclaration ? parseDeclaration() : parseUnlabelled());
  }
  return statements.first;
}

Statement* Parser::parseLabels() {
  StatementList labels;
  for (;;) {
    const uint32_t start = position_;
    skipAttributes();
    const uint32_t first = position_;
    if (is(TokenKind::Pragma)) {
      parsePragma();
    } else if (isName() && is(TokenKind::Colon, 1)) {
      labels.append(checker_.defineLabel(first));
      position_ += 2;
    } else if (is(Keyword::Case) || is(Keyword::Default)) {
      Expression* low = !accept(Keyword::Default) && accept(Keyword::Case) ? parseConditional() : nullptr;
      Expression* high = low != nullptr && accept(TokenKind::Ellipsis) ? parseConditional() : nullptr;
      Statement* defined = checker_.defineCase(low, high, from(first));
      if (labels.last != nullptr && labels.last->label->name.empty()) {
        defined->label->twin = labels.last->label;
      } else {
        labels.append(defined);
      }
      expect(TokenKind::Colon);
    } else {
      position_ = start;
      return labels.first;
    }
  }
}

Statement* Parser::parseSubstatement() {
  StatementList statements;
  statements.append(parseLabels());
  if (is(TokenKind::Semicolon) && tokens_[position_ - 1].kind == TokenKind::RightParenthesis &&
      is(TokenKind::LeftBrace, 1) && program_.areOnOneLine(position_ - 1, position_) && !peek().expansion) {
    program_.warn(at(position_), "this ';' is the whole body, so the block after it stands alone");
  }
  checker_.scopes.enter();
  statements.append(parseUnlabelled());
  checker_.scopes.leave();
  return statements.first;
}

Statement* Parser::parseUnlabelled() {
  const Nested nested(*this);
  Attributes ignored;
  parseAttributes(ignored);
  if (!is(Keyword::For) && !is(Keyword::While) && !is(Keyword::Do)) {
    hints_ = nullptr;
  }
  if (is(TokenKind::LeftBrace)) {
    return parseBlock();
  }
  switch (const Keyword word = keyword()) {
    case Keyword::If:
    case Keyword::While:
    case Keyword::Do:
    case Keyword::For:
    case Keyword::Switch: {
      // What its head declares ends with it.
      checker_.scopes.enter();
      Statement* whole = word == Keyword::If ? parseIf() : word == Keyword::Switch ? parseSwitch() : parseLoop();
      checker_.scopes.leave();
      return whole;
    }
    case Keyword::Goto:
    case Keyword::Break:
    case Keyword::Continue:
    case Keyword::Return:
      return parseJump();
    case Keyword::Asm:
      return parseAssembly();
    case Keyword::Else:
      program_.error(at(position_), "this 'else' has no 'if'; a body of several statements needs braces");
      ++position_;
      return parseUnlabelled();
    default:
      break;
  }
  if (accept(TokenKind::Semicolon)) {
    return nullptr;
  }
  Expression* expression = parseExpression();
  expectSemicolon("the expression");
  if (isInStatementExpression_ && is(TokenKind::RightBrace) && is(TokenKind::RightParenthesis, 1)) {
    return expressionStatement(expression);
  }
  checker_.checkUnusedValue(expression);
  return expressionStatement(checker_.discard(expression));
}

Expression* Parser::parseCondition() {
  if (program_.isCuda() && startsTypeName(1) && !is(TokenKind::LeftParenthesis, 2)) {
    refuseForClang(position_ + 1, "a declaration in a condition");
  }
  Expression* test = parseParenthesized();
  checker_.checkTest(test);
  return checker_.condition(test);
}

Statement* Parser::parseIf() {
  Statement* first = nullptr;
  for (Statement** link = &first;; link = &(*link)->otherwise) {
    if (!is(Keyword::If)) {
      *link = parseSubstatement();
      return first;
    }
    *link = checker_.statement(StatementKind::If, at(position_++));
    if (program_.isCuda()) {
      accept(Keyword::Constexpr);
    }
    (*link)->value = parseCondition();
    (*link)->body = parseSubstatement();
    if (!accept(Keyword::Else)) {
      return first;
    }
  }
}

void Parser::parseLoopBody(Statement* loop) {
  loop->extent = checker_.extent;
  loop->label = checker_.newLabel(loop->range.first);
  loop->again = checker_.newLabel(loop->range.first);
  const Targets outer = std::exchange(checker_.targets, {loop->label, loop->again, checker_.targets.choice});
  const uint32_t labelCount = checker_.labelCount;
  loop->body = parseSubstatement();
  loop->hasLabel = labelCount != checker_.labelCount;
  checker_.targets = outer;
}

Statement* Parser::parseLoop() {
  const Keyword word = keyword();
  const StatementKind kind = word == Keyword::While ? StatementKind::While
                             : word == Keyword::Do  ? StatementKind::Do
                                                    : StatementKind::For;
  Statement* loop = checker_.statement(kind, at(position_++));
  loop->hints = std::exchange(hints_, nullptr);
  if (word == Keyword::While) {
    loop->value = parseCondition();
    parseLoopBody(loop);
    return loop;
  }
  if (word == Keyword::Do) {
    parseLoopBody(loop);
    if (!accept(Keyword::While)) {
      failExpected("'while'");
    }
    loop->value = parseCondition();
    expectSemicolon("the loop");
    return loop;
  }
  Statement* block = checker_.statement(StatementKind::Block, loop->range);
  const uint32_t opening = expect(TokenKind::LeftParenthesis);
  StatementList statements;
  if (startsDeclaration()) {
    statements.append(parseDeclaration());
  } else if (!accept(TokenKind::Semicolon)) {
    statements.append(expressionStatement(checker_.discard(parseExpression())));
    expect(TokenKind::Semicolon);
  }
  if (!is(TokenKind::Semicolon)) {
    Expression* test = parseExpression();
    checker_.checkTest(test);
    loop->value = checker_.condition(test);
  }
  expect(TokenKind::Semicolon);
  loop->step = is(TokenKind::RightParenthesis) ? nullptr : checker_.discard(parseExpression());
  expectClosing(opening);
  parseLoopBody(loop);
  statements.append(loop);
  block->body = statements.first;
  block->range = from(block->range.first);
  block->innerExtent = std::exchange(checker_.extent, block->extent);
  return block;
}

Statement* Parser::parseSwitch() {
  Statement* choice = checker_.statement(StatementKind::Switch, at(position_++));
  choice->value = checker_.promote(parseParenthesized());
  if (!choice->value->type->isInteger() && !choice->value->type->isError()) {
    choice->value =
        checker_.fail(choice->value->range, "a switch needs an integer, not {}", {types_.quote(choice->value->type)});
  }
  choice->label = checker_.newLabel(choice->range.first);
  const Targets outer = std::exchange(checker_.targets, {choice->label, checker_.targets.again, choice});
  choice->body = parseSubstatement();
  checker_.targets = outer;
  checker_.finishSwitch(choice);
  return choice;
}

Statement* Parser::parseJump() {
  const Keyword word = keyword();
  const uint32_t first = position_++;
  Statement* jump = nullptr;
  if (word == Keyword::Return) {
    Expression* result = nullptr;
    if (program_.isCuda() && is(TokenKind::LeftBrace)) {
      result = parseBraced(checker_.function->type->base, position_);
    } else if (!is(TokenKind::Semicolon) && !is(TokenKind::RightBrace)) {
      result = parseExpression();
    }
    jump = checker_.returnFrom(result, from(first));
  } else if (word != Keyword::Goto) {
    jump = checker_.jump(word == Keyword::Break ? checker_.targets.exit : checker_.targets.again, at(first));
  } else if (accept(TokenKind::Star)) {
    Expression* address = parseExpression();
    jump = checker_.computedJump(address, from(first));
  } else {
    Label* label = checker_.findLabel(expectName("a label"));
    jump = checker_.jump(label, from(first));
  }
  expectSemicolon(inQuotes(program_.textOf(first)));
  return jump;
}

Statement* Parser::parseAssembly() {
  const uint32_t first = position_++;
  auto* assembly = program_.arena.make<Assembly>();
  for (; is(Keyword::Volatile) || is(Keyword::Inline) || is(Keyword::Goto); ++position_) {
    assembly->isVolatile |= is(Keyword::Volatile);
    if (is(Keyword::Goto)) {
      program_.refuse(at(position_), "'asm goto' is not supported");
      throw SyntaxError();
    }
  }
  const uint32_t opening = expect(TokenKind::LeftParenthesis);
  assembly->text = parseText();
  assembly->isBasic = is(TokenKind::RightParenthesis);
  SmallVector<AssemblyOperand, 4> operands;
  SmallVector<std::string_view, 4> clobbers;
  // The outputs, the inputs and the clobbers each follow a colon.
  for (uint32_t part = 0; is(TokenKind::Colon) || is(TokenKind::ColonColon);) {
    part += tokens_[position_++].kind == TokenKind::Colon ? 1 : 2;
    for (bool hasMore = is(TokenKind::String) || is(TokenKind::LeftBracket); hasMore;
         hasMore = accept(TokenKind::Comma)) {
      if (part > 2) {
        clobbers.push_back(parseText());
        continue;
      }
      AssemblyOperand operand;
      if (accept(TokenKind::LeftBracket)) {
        operand.name = program_.textOf(expectName("an operand's name"));
        expect(TokenKind::RightBracket);
      }
      operand.constraint = parseText();
      operand.value = parseParenthesized();
      operand.value = checker_.assemblyOperand(operand, part == 1);
      operands.push_back(operand);
      assembly->outputCount += part == 1 ? 1 : 0;
    }
  }
  expectClosing(opening);
  assembly->operands = program_.arena.copy(operands.data(), operands.size());
  assembly->clobbers = program_.arena.copy(clobbers.data(), clobbers.size());
  Statement* statement = checker_.statement(StatementKind::Assembly, from(first));
  statement->assembly = assembly;
  expectSemicolon("'asm'");
  return statement;
}

}  // namespace passlens::c
