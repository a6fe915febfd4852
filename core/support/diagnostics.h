// What the compiler tells its user, and how it stops.
#pragma once

#include <cstdint>
#include <string>

namespace passlens {

enum class Status : uint8_t { Ok, Invalid, Unsupported, Internal };
enum class Severity : uint8_t { Error, Warning, Note };

// Lines and columns count from 1; 0 means unknown.
struct Diagnostic {
  Severity severity = Severity::Error;
  std::string message;
  uint32_t line = 0;
  uint32_t column = 0;
};

enum class RemarkKind : uint8_t { Applied, Declined };

struct Remark {
  RemarkKind kind;
  std::string pass;
  std::string function;
  uint32_t line;
  std::string message;
};

// Thrown anywhere in the compiler and caught by the pipeline, which hands it to the host as a value.
struct CompileError {
  Status status = Status::Internal;
  Diagnostic diagnostic;
};

// The input is not valid IR.
[[noreturn]] void failInvalid(std::string message, uint32_t line, uint32_t column = 0);
// The input is valid, but uses something that we do not compile or is past a limit.
[[noreturn]] void failUnsupported(std::string message, uint32_t line, uint32_t column = 0);
// The fault is ours.
[[noreturn]] void failInternal(std::string message, uint32_t line = 0);
[[noreturn]] void failCheck(const char* file, int line);

}  // namespace passlens

// Checks an invariant of the compiler, in every build.
#define PASSLENS_CHECK(condition) ((condition) ? static_cast<void>(0) : ::passlens::failCheck(__FILE_NAME__, __LINE__))
#define PASSLENS_UNREACHABLE() ::passlens::failCheck(__FILE_NAME__, __LINE__)
