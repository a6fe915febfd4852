#include "core/support/diagnostics.h"

#include <utility>

namespace passlens {

void failInvalid(std::string message, uint32_t line, uint32_t column) {
  throw CompileError{Status::Invalid, {Severity::Error, std::move(message), line, column}};
}

void failUnsupported(std::string message, uint32_t line, uint32_t column) {
  throw CompileError{Status::Unsupported, {Severity::Error, std::move(message), line, column}};
}

void failInternal(std::string message, uint32_t line) {
  throw CompileError{Status::Internal, {Severity::Error, std::move(message), line, 0}};
}

void failCheck(const char* file, int line) {
  failInternal(std::string("internal check failed at ") + file + ":" + std::to_string(line));
}

}  // namespace passlens
