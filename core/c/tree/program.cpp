#include "core/c/tree/program.h"

namespace passlens::c {

bool Program::isInSystemHeader(uint32_t index) const {
  const Span span = token(index).span;
  return !span || sources_.files()[sources_.fileOf(span.begin)].isSystem;
}

bool Program::areOnOneLine(uint32_t first, uint32_t second) const {
  return sources_.textOf(spanOf({first, second})).find_first_of("\r\n") == std::string_view::npos;
}

void Program::error(TokenRange range, std::string_view pattern, Fillers fillers) {
  if (isTrying) {
    throw SyntaxError();
  }
  problems_.error(token(range.first), spanOf(range), filled(pattern, fillers));
}

void Program::errorAfter(uint32_t index, std::string_view pattern, Fillers fillers) {
  if (isTrying) {
    throw SyntaxError();
  }
  const uint32_t end = token(index).span.end;
  problems_.error(token(index), {end, end}, filled(pattern, fillers));
}

void Program::refuse(TokenRange range, std::string_view pattern, Fillers fillers) {
  if (isTrying) {
    throw SyntaxError();
  }
  problems_.refuse(token(range.first), spanOf(range), filled(pattern, fillers));
}

void Program::warn(TokenRange range, std::string_view pattern, Fillers fillers) {
  if (!isTrying) {
    problems_.warn(token(range.first), spanOf(range), filled(pattern, fillers));
  }
}

void Program::note(uint32_t index, std::string_view pattern, Fillers fillers) {
  if (!isTrying) {
    problems_.note(token(index).span, filled(pattern, fillers));
  }
}

void Program::inform(uint32_t index, std::string_view pattern, Fillers fillers) {
  problems_.inform(token(index).span, filled(pattern, fillers));
}

void Program::stopAtLimit(TokenRange range, std::string_view pattern, Fillers fillers) {
  refuse(range, pattern, fillers);
  throw Abandoned();
}

}  // namespace passlens::c
