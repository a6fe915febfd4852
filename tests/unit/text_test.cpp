// What the reader makes of old and pasted text, and what it and the verifier say about bad text.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "core/text/print/printer.h"
#include "core/text/read/parser.h"
#include "core/verify/verifier.h"

namespace passlens {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;

std::unique_ptr<Module> read(const std::string& source) {
  std::vector<Diagnostic> warnings;
  return parseModule(source, {}, warnings);
}

// Any warnings, and then the module as it prints or "line:column: message".
std::string outcome(const std::string& source, bool strict = false) {
  std::vector<Diagnostic> warnings;
  try {
    const std::unique_ptr<Module> module = parseModule(source, {strict}, warnings);
    verifyModule(*module);
    std::string text;
    for (const Diagnostic& warning : warnings) {
      text += "; " + warning.message + "\n";
    }
    return text + printModule(*module);
  } catch (const CompileError& error) {
    const Diagnostic& diagnostic = error.diagnostic;
    const uint32_t column = diagnostic.column != 0 ? diagnostic.column : findColumn(source, diagnostic);
    return (error.status == Status::Invalid ? "" : "limit ") + std::to_string(diagnostic.line) + ":" +
           std::to_string(column) + ": " + diagnostic.message;
  }
}

// The body starts on line 2.
std::string inFunction(const std::string& body) {
  return "define i32 @f(i32 %a, i1 %c, ptr %p) {\n" + body + "\n}\n";
}

TEST_CASE("a fault has its line, its column and its cause") {
  const std::pair<const char*, const char*> cases[] = {
      {"  %x = add i32 %a %a", "2:19: expected ',', found '%a'"},
      {"  %x = ad i32 %a, 1", "2:8: expected an instruction, found 'ad'"},
      {"  %x = add i32 %a, 1", "3:1: expected an instruction (a block must end"},
      {"  ret i32 %y", "2:11: '%y' is not defined in this function"},
      {"  ret i32 %c", "2:11: '%c' has type i1, but is used as i32"},
      {"  br label %next", "2:12: '%next' is not a block of this function"},
      {"  %a = add i32 1, 1", "2:3: '%a' is defined twice"},
      {"  %0 = add i32 1, 1", "2:3: '%0' is out of order: the next free number is 1"},
      {"  %x = zext i32 %a to i8", "2:8: 'zext' turns an integer into a wider one; here it has i32 to i8"},
      {"  %x = fadd float 0.1, 1.0", "2:19: '0.1' is not exactly a value of type float"},
      {"  %x = add exact i32 1, 1", "2:12: 'exact' is not a flag of 'add'"},
      {"  %x = store i32 1, ptr %p", "2:3: '%x' names an instruction that has no result"},
      {"  %x = load i32, ptr %p, align 3", "2:32: an alignment must be a power of two"},
      {"  %x = call i8 @llvm.bswap.i8(i8 1)", "2:16: the intrinsic '@llvm.bswap.i8' cannot have the type i8 (i8)"},
      {"  %x = extractvalue {i32 undef, 0", "2:26: expected ',' or '}', found 'undef'"},
      {"  ret i1 %c", "2:3: 'ret' gives i1, but the function returns i32"},
      {"e:\n  br label %e", "3:12: 'br' cannot lead to the entry block '%e'"},
      {"  switch i32 %a, label %b [i32 1, label %b i32 1, label %b]\nb: ret i32 0",
       "2:3: 'switch' has the case '1' twice"},
      {"e: br i1 %c, label %b, label %b\nb: %x = phi i32 [1, %e]\nret i32 %x",
       "3:21: 'phi' lacks an entry for an edge from '%e'"},
      {"e: br label %b\nb: %x = phi i32 [1, %b]\nret i32 %x", "3:21: 'phi' has an entry for '%b', which does not lead"},
      {"  %x = load atomic i32, ptr %p release, align 4\nret i32 0", "2:3: 'load' cannot have this ordering"},
      {"  %x = call i32 @llvm.abs.i32(i32 1, i1 %c)\nret i32 0", "2:17: 'call' needs a constant as argument 2"},
      {"  call void @llvm.lifetime.start.p0(ptr %p)\nret i32 0", "2:3: 'call' can mark the lifetime only of an alloca"},
      {"  %x = add i32 %x, 1\nret i32 0", "2:16: '%x' does not dominate this use"},
  };
  for (const auto& [body, expected] : cases) {
    CHECK_THAT(outcome(inFunction(body)), StartsWith(expected));
  }
  CHECK_THAT(outcome("%t = type { [1 x %t] }"), StartsWith("1:1: '%t' has a struct that contains itself"));
  CHECK_THAT(outcome("@a = alias i8, ptr @b\n@b = alias i8, ptr @a"), ContainsSubstring("cycle of aliases"));
  CHECK_THAT(outcome("declare void @f(i32 nonnull)"), ContainsSubstring("'nonnull' does not apply to the type i32"));
}

TEST_CASE("a dominance fault names the use and the definition") {
  CHECK(outcome(inFunction("br i1 %c, label %l, label %j\nl:\n%x = add i32 %a, 1\nbr label %j\nj:\n  ret i32 %x")) ==
        "7:11: '%x' does not dominate this use: the 'ret' in block '%j' can run before its definition on line 4, "
        "in block '%l'");
}

TEST_CASE("pasted text reads as the clean file does") {
  const std::string clean = outcome("define i8 @f() {\n  ret i8 1\n}\n");
  CHECK(clean == "define i8 @f() {\n  ret i8 1\n}\n");
  CHECK(outcome("\ufeffdefine i8 @f() {\r\n\u00a0\u00a0ret\u00a0i8 1\r\n}") == clean);
  CHECK(outcome("```llvm\ndefine i8 @f() {\n  ret i8 1 /* } */\n}\n```\n") == clean);
  CHECK_THAT(outcome("See:\n```\ndefine i8 @f() {\n  ret i9 1\n}\n```\n"), StartsWith("4:3:"));
  CHECK_THAT(outcome("BC\xc0\xde"), ContainsSubstring("bitcode"));
  CHECK_THAT(outcome("#include <stdio.h>\nint main() {}"), ContainsSubstring("looks like C, not"));
  CHECK(outcome(" \n") == "; the input is empty\n");
}

TEST_CASE("a fragment may leave out what it uses, unless the reader is strict or the module is whole") {
  const std::string fragment =
      inFunction("%x = call i32 @g(ptr @v) #3, !dbg !7\n#dbg_value(i32 %x, !1, !DIExpression(), !7)\nret i32 %x");
  CHECK_THAT(outcome(fragment), ContainsSubstring("'@g' is not declared") && ContainsSubstring("declare i32 @g(ptr)") &&
                                    ContainsSubstring("@v = external global i8") &&
                                    ContainsSubstring("call i32 @g(ptr @v)\n  ret"));
  CHECK_THAT(outcome(fragment, true), StartsWith("2:15: '@g' is not defined or declared"));
  CHECK_THAT(outcome(fragment + "declare void @h()"), StartsWith("2:15: '@g' is not defined or declared"));
}

TEST_CASE("old spellings become present ones") {
  const std::pair<const char*, const char*> cases[] = {
      {"%x = load i32* %p", "%x = load i32, ptr %p"},
      {"%x = getelementptr [2 x i8]* %p, i32 0, i32 1", "getelementptr [2 x i8], ptr %p, i32 0, i32 1"},
      {"%x = call i32 @llvm.ctlz.i32(i32 %a)", "@llvm.ctlz.i32(i32 %a, i1 false)"},
      {"call void @llvm.memset.p0i8.i64(i8* %p, i8 0, i64 9, i32 4, i1 false)",
       "@llvm.memset.p0.i64(ptr align 4 %p, i8 0, i64 9, i1 false)"},
      {"%s = alloca i32\n%b = bitcast i32* %s to i8*\ncall void @llvm.lifetime.start(i64 4, i8* %b)",
       "@llvm.lifetime.start.p0(ptr %s)"},
      {"%x = add i32 zext (i1 icmp eq (ptr @f, ptr null) to i32), 1",
       "%1 = icmp eq ptr @f, null\n  %2 = zext i1 %1 to i32\n  %x = add i32 %2, 1"},
      {"br i1 %c, label %b, label %b\nb: %x = phi i8 [mul (i8 2, i8 3), %0], [mul (i8 2, i8 3), %0]",
       "phi i8 [ %1, %0 ], [ %1, %0 ]"},
  };
  for (const auto& [body, expected] : cases) {
    CHECK_THAT(outcome(inFunction(body + std::string("\nret i32 0"))), ContainsSubstring(expected));
  }
  CHECK_THAT(
      outcome("declare void @f(i8* nocapture, i32* byval) argmemonly readonly"),
      ContainsSubstring("(ptr captures(none), ptr byval(i32))") && ContainsSubstring("{ memory(argmem: read) }"));
}

TEST_CASE("input past a limit is refused as unsupported") {
  CHECK_THAT(outcome("@g = external global " + std::string(100000, '{')), StartsWith("limit 1:222:"));
  CHECK_THAT(outcome("@g = external global <65537 x i8>"), StartsWith("limit 1:23:"));
  CHECK_THAT(outcome("@g = global i8 " + std::string(20001, '9')), StartsWith("limit 1:16:"));
  std::string chain = "%t0 = type {}\n";
  for (int level = 1; level < 300; ++level) {
    chain += "%t" + std::to_string(level) + " = type { %t" + std::to_string(level - 1) + " }\n";
  }
  CHECK_THAT(outcome(chain), StartsWith("limit "));
}

TEST_CASE("copied names print as different ones") {
  const std::unique_ptr<Module> module = read(inFunction("%x = add i32 %a, 1\n%x.1 = add i32 %x, 2\nret i32 %x.1"));
  Function& function = *module->body(module->findGlobal("f"));
  const ValueId first = function[function.entry()].first;
  const ValueId copy = function.clone(first, function.after(first));
  verifyStructure(function);
  CHECK(FunctionPrinter(function).instruction(copy) == "%x.2 = add i32 %a, 1");
}

TEST_CASE("an addition shares the module's names") {
  const std::unique_ptr<Module> module = read("declare i8 @wanted()\ndefine i8 @kept() { ret i8 1 }");
  parseIntoModule(*module,
                  "define i8 @kept() { ret i8 2 }\ndefine internal i8 @wanted() {\n%x = call i8 @kept()\nret i8 %x }");
  verifyModule(*module);
  CHECK(
      printModule(*module) ==
      "define internal i8 @wanted() {\n  %x = call i8 @kept()\n  ret i8 %x\n}\n\ndefine i8 @kept() {\n  ret i8 1\n}\n");
  const Function& added = *module->body(module->findGlobal("wanted"));
  CHECK(added[added.terminator(added.entry())].line == 0);
}

TEST_CASE("the structure check sees a corrupt use list") {
  const std::unique_ptr<Module> module = read(inFunction("ret i32 %a"));
  Function& function = *module->body(module->findGlobal("f"));
  verifyStructure(function);
  function[Function::argument(0)].firstUse = {};
  CHECK_THROWS_AS(verifyStructure(function), CompileError);
}

}  // namespace
}  // namespace passlens
