#include "core/c/preprocess/expander.h"

namespace passlens::c {
namespace {

void setSpace(Token& token, uint8_t flags) {
  token.flags = (token.flags & ~kFollowsSpace) | (flags & kFollowsSpace);
}

bool isVariadicParameter(const Token& token, const Macro& macro) {
  return macro.isVariadic && (token.flags & (kParameter | kStringized)) == kParameter &&
         token.expansion.index + 1 == macro.parameterCount;
}

std::string countOfArguments(uint32_t count) {
  return std::to_string(count) + (count == 1 ? " argument" : " arguments");
}

}  // namespace

void Expander::finishMacros() {
  while (!active_.empty() && active_.back().floor == waiting_.size()) {
    macros_[active_.back().macro].isActive = false;
    owedSpace_ |= active_.back().endsInSpace ? kFollowsSpace : 0;
    active_.pop_back();
  }
}

Token Expander::nextUnexpanded() {
  finishMacros();
  const uint8_t space = std::exchange(owedSpace_, 0);
  Token token = waiting_.empty() ? source_.read() : waiting_.back();
  if (!waiting_.empty() && token.kind != TokenKind::End) {
    waiting_.pop_back();
  }
  token.flags |= space;
  return token;
}

Token Expander::next() {
  while (true) {
    Token token = nextUnexpanded();
    const MacroId macro = token.kind == TokenKind::Name ? macros_.find(token.text) : MacroId();
    if (!macro || !expand(token, macro)) {
      return token;
    }
  }
}

void Expander::beginLine(std::span<const Token> tokens, const Token& end) {
  context_.spend(context_.movedTokens, tokens.size(), end);
  waiting_.push_back({.span = end.span});
  for (size_t index = tokens.size(); index-- > 0;) {
    waiting_.push_back(tokens[index]);
  }
}

void Expander::endLine() {
  while (nextUnexpanded().kind != TokenKind::End) {
  }
  waiting_.pop_back();
}

void Expander::descend(const Token& name) {
  if (++depth_ > kDeepestMacroNesting) {
    context_.exceed({"macros nested in each other's arguments", kDeepestMacroNesting}, name);
  }
}

void Expander::gather(const Token& token) {
  if (gathered_.size() + arguments_.size() >= kHeldTokens.limit) {
    context_.exceed(kHeldTokens, token);
  }
  context_.spend(context_.movedTokens, 1, token);
  gathered_.push_back(token);
}

bool Expander::expand(Token& token, MacroId id) {
  token.flags |= macros_[id].isActive ? kPainted : 0;
  if ((token.flags & kPainted) != 0) {
    return false;
  }
  Use use = {.macro = macros_[id], .name = token, .firstArgument = arguments_.size()};
  if (use.macro.special != Special::None) {
    // A pragma takes effect where its argument is used, and as often.
    if (use.macro.special == Special::Pragma && expandingArguments_ != 0) {
      return false;
    }
    descend(token);
    const std::optional<Token> replacement = source_.replace(use.macro.special, token);
    --depth_;
    token = replacement.value_or(token);
    return !replacement;
  }
  if (use.macro.isFunctionLike &&
      !(waiting_.empty() ? source_.isAtParenthesis() : waiting_.back().kind == TokenKind::LeftParenthesis)) {
    return false;
  }

  const uint32_t firstGathered = gathered_.size();
  if (!use.macro.isFunctionLike || (readArguments(use) && checkArgumentCount(use))) {
    if (use.macro.isFunctionLike) {
      expandArguments(use);
    }
    context_.spend(context_.expansions, 1, token);
    use.expansion = context_.output.expansions.add({token.text, context_.output.spelledSpan(token), token.expansion});
    const uint32_t floor = waiting_.size();
    substitute(use, macros_.bodyOf(use.macro));
    const bool endsInSpace = dropPlacemarkers(floor);
    std::reverse(waiting_.begin() + floor, waiting_.end());
    owedSpace_ = token.flags & kFollowsSpace;
    macros_[id].isActive = true;
    active_.push_back({id, floor, endsInSpace});
  }
  gathered_.resize(firstGathered);
  arguments_.resize(use.firstArgument);
  return true;
}

bool Expander::readArguments(Use& use) {
  const bool wasReading = std::exchange(isReadingArguments_, true);
  nextUnexpanded();
  uint32_t begin = gathered_.size();
  uint32_t depth = 0;
  Token token = nextUnexpanded();
  for (; token.kind != TokenKind::End; token = nextUnexpanded()) {
    const bool isVariadic =
        use.macro.isVariadic && arguments_.size() - use.firstArgument + 1 == use.macro.parameterCount;
    if (depth == 0 && (token.kind == TokenKind::RightParenthesis || (token.kind == TokenKind::Comma && !isVariadic))) {
      arguments_.push_back({.written = {begin, gathered_.size()}});
      if (token.kind == TokenKind::RightParenthesis) {
        break;
      }
      gather(token);
      begin = gathered_.size();
      continue;
    }
    if (token.kind == TokenKind::LeftParenthesis) {
      ++depth;
    } else if (token.kind == TokenKind::RightParenthesis) {
      --depth;
    } else if (token.kind == TokenKind::Name) {
      // The macro may be finished by the time that this token is scanned again.
      const MacroId macro = macros_.find(token.text);
      token.flags |= macro && macros_[macro].isActive ? kPainted : 0;
    }
    gather(token);
  }
  isReadingArguments_ = wasReading;
  if (token.kind == TokenKind::End) {
    context_.error(use.name,
                   "the arguments of the macro " + inQuotes(context_.spelling(use.name)) + " have no closing ')'");
    return false;
  }
  use.name.span = context_.sources.join(use.name.span, token.span);
  return true;
}

bool Expander::checkArgumentCount(Use& use) {
  const Macro& macro = use.macro;
  const uint32_t count = arguments_.size() - use.firstArgument;
  const bool isEmpty = count == 1 && tokensOf(arguments_.back().written).empty();
  if (macro.isVariadic && count + 1 == macro.parameterCount) {
    use.omitsVariadic = true;
    arguments_.push_back({});
    return true;
  }
  if (count == macro.parameterCount || (isEmpty && macro.parameterCount == 0)) {
    use.omitsVariadic = isEmpty;
    return true;
  }
  const std::string wanted = macro.isVariadic ? "at least " + countOfArguments(macro.parameterCount - 1)
                                              : countOfArguments(macro.parameterCount);
  context_.error(use.name, "the macro " + inQuotes(context_.spelling(use.name)) + " takes " + wanted +
                               ", but is given " + (isEmpty ? "none" : std::to_string(count)));
  if (macro.name) {
    context_.problems.note(macro.name, "it is defined here");
  }
  return false;
}

// Only those that are used so, and in the order of their uses, which `__COUNTER__` shows.
void Expander::expandArguments(const Use& use) {
  context_.spend(context_.movedTokens, use.macro.bodySize, use.name);
  uint8_t previousFlags = 0;
  uint32_t optionalEnd = 0;
  uint8_t optionalFlags = 0;
  for (uint32_t index = 0; index < use.macro.bodySize; ++index) {
    const Token token = macros_.bodyOf(use.macro)[index];
    const bool isPasted = (((index == optionalEnd ? optionalFlags : previousFlags) | token.flags) & kPastedToNext) != 0;
    previousFlags = token.flags;
    if ((token.flags & kOptional) != 0) {
      const uint32_t variadic = use.firstArgument + use.macro.parameterCount - 1;
      expandArgument(variadic, use.name);
      optionalEnd = index + 1 + token.expansion.index;
      optionalFlags = std::exchange(previousFlags, 0);
      index += tokensOf(arguments_[variadic].expanded).empty() ? token.expansion.index : 0;
    } else if ((token.flags & (kParameter | kStringized)) == kParameter && !isPasted) {
      expandArgument(use.firstArgument + token.expansion.index, use.name);
    }
  }
}

void Expander::expandArgument(uint32_t index, const Token& name) {
  if (std::exchange(arguments_[index].isExpanded, true)) {
    return;
  }
  Stretch stretch = arguments_[index].written;
  const auto namesMacro = [&](const Token& token) { return token.kind == TokenKind::Name && macros_.find(token.text); };
  if (std::ranges::any_of(tokensOf(stretch), namesMacro)) {
    descend(name);
    ++expandingArguments_;
    beginLine(tokensOf(stretch), name);
    stretch.begin = gathered_.size();
    for (Token token = next(); token.kind != TokenKind::End; token = next()) {
      gather(token);
    }
    stretch.end = gathered_.size();
    endLine();
    --expandingArguments_;
    --depth_;
  }
  arguments_[index].expanded = stretch;
}

void Expander::substitute(const Use& use, std::span<const Token> body) {
  bool isPastedToPrevious = false;
  for (uint32_t index = 0; index < body.size(); ++index) {
    const Token& token = body[index];
    const uint32_t start = waiting_.size();
    const Token place = {token.kind,    static_cast<uint8_t>(token.flags & kFollowsSpace),
                         token.text,    use.name.span,
                         use.expansion, token.spelledAt};
    if ((token.flags & (kParameter | kOptional)) == 0) {
      // GNU's `, ## __VA_ARGS__` pastes nothing, and drops the comma if there are no such arguments.
      const bool isDropped = use.omitsVariadic && token.kind == TokenKind::Comma &&
                             (token.flags & kPastedToNext) != 0 && isVariadicParameter(body[index + 1], use.macro);
      waiting_.push_back(isDropped ? Token() : place);
    } else {
      appendOperand(use, body, index, isPastedToPrevious);
      index += (token.flags & kOptional) != 0 ? token.expansion.index : 0;
      if ((token.flags & kStringized) != 0) {
        stringize(start, place);
      } else if (waiting_.size() == start) {
        waiting_.push_back(Token());
      }
      if (isPastedToPrevious && waiting_[start - 1].kind == TokenKind::Comma && isVariadicParameter(token, use.macro)) {
        isPastedToPrevious = false;
      } else {
        setSpace(waiting_[start], token.flags);
      }
    }
    context_.spend(context_.movedTokens, waiting_.size() - start, use.name);
    if (waiting_.size() > kHeldTokens.limit) {
      context_.exceed(kHeldTokens, use.name);
    }
    if (isPastedToPrevious) {
      paste(start, place);
    }
    isPastedToPrevious = (token.flags & kPastedToNext) != 0;
  }
}

void Expander::appendOperand(const Use& use, std::span<const Token> body, uint32_t index, bool isPasted) {
  const Token& token = body[index];
  if ((token.flags & kParameter) != 0) {
    const Argument& argument = arguments_[use.firstArgument + token.expansion.index];
    const bool isAsWritten = isPasted || (token.flags & (kStringized | kPastedToNext)) != 0;
    waiting_.append(tokensOf(isAsWritten ? argument.written : argument.expanded));
  } else if (!tokensOf(arguments_[use.firstArgument + use.macro.parameterCount - 1].expanded).empty()) {
    substitute(use, body.subspan(index + 1, token.expansion.index));
  }
}

bool Expander::dropPlacemarkers(uint32_t start) {
  uint8_t space = 0;
  uint32_t kept = start;
  for (uint32_t index = start; index < waiting_.size(); ++index) {
    Token token = waiting_[index];
    token.flags |= std::exchange(space, 0);
    if (token.kind == TokenKind::End) {
      space = token.flags & kFollowsSpace;
    } else {
      waiting_[kept++] = token;
    }
  }
  waiting_.resize(kept);
  return space != 0;
}

void Expander::stringize(uint32_t start, const Token& place) {
  dropPlacemarkers(start);
  context_.spend(context_.movedTokens, waiting_.size() - start, place);
  std::string text = context_.spelling({waiting_.data() + start, waiting_.size() - start}, true);
  if ((text.size() - 1 - text.find_last_not_of('\\')) % 2 == 1) {
    context_.warn(place, "a string cannot end in a lone backslash, so '#' drops it");
    text.pop_back();
  }
  waiting_.resize(start);
  waiting_.push_back(context_.made(TokenKind::String, '"' + text + '"', place));
}

void Expander::paste(uint32_t right, const Token& place) {
  Token& first = waiting_[right - 1];
  const Token& second = waiting_[right];
  const uint8_t flags = first.flags;
  if (first.kind == TokenKind::End) {
    first = second;
  } else if (second.kind != TokenKind::End) {
    const std::string text = std::string(context_.spelling(first)).append(context_.spelling(second));
    context_.spend(context_.madeBytes, text.size(), place);
    Lexer lexer(context_, text);
    const Token pasted = lexer.next();
    if (pasted.span.begin != 0 || pasted.span.end != text.size() || pasted.kind == TokenKind::Stray) {
      context_.error(place, "pasting " + inQuotes(context_.spelling(first)) + " and " +
                                inQuotes(context_.spelling(second)) + " does not give one token");
      return;
    }
    first = {pasted.kind, 0, pasted.text, place.span, place.expansion, place.spelledAt};
  }
  setSpace(first, flags);
  waiting_.erase(right);
}

}  // namespace passlens::c
