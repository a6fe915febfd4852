// What the checker accuses and what it allows, with a pass that puts any code in the place of any other.
#include "core/pipeline/run/run_checker.h"

#include <array>
#include <catch2/catch_test_macros.hpp>

#include "core/pipeline/steps/optimizer.h"
#include "core/text/read/parser.h"
#include "targets/target_list.h"

namespace passlens {
namespace {

bool substitute(Function& function, PassContext& /*context*/) {
  const Module& module = function.module();
  bool changed = false;
  for (const ValueId instruction : function.instructions(function.entry())) {
    if (isCall(function.opcode(instruction)) && function.calledFunction(instruction) == module.findGlobal("before")) {
      function.setOperand(instruction, 0, module.globals[module.findGlobal("after")].address);
      changed = true;
    }
  }
  return changed;
}

bool pretend(Function& /*function*/, PassContext& /*context*/) {
  return true;
}

const std::vector<PassInfo> kTable = {{"substitute", "", substitute}, {"pretend", "", pretend}};

// "same", the note, or the error.
std::string check(const std::string& source, const RunRequest& request = {}) {
  const CompileOptions options{.passes = "pretend,substitute,pretend"};
  CompileResult result;
  const Plan plan = makePlan(options, allTargets(), kTable);
  const std::unique_ptr<Module> module = parseModule(source, {}, result.diagnostics);
  PassContext context;
  Monitor monitor(plan, context.remarks(), result);
  RunChecker checker(*module, module->findGlobal("f"), request);
  REQUIRE(checker.expected().message == "");
  try {
    optimize(*module, plan, context, monitor, nullptr, &checker);
  } catch (const CompileError& error) {
    return error.diagnostic.message;
  } catch (const ProgramFault& fault) {
    return fault.execution.message;
  }
  return checker.note().empty() ? "same" : checker.note();
}

// Each body makes %r of this type. The program prints it between two lines that never change, or else returns it.
std::string judge(const std::string& type, const std::string& before, const std::string& after, bool prints) {
  const std::string conversion = type == "double" ? "%.17g" : "%-1ld";
  const auto define = [&](const std::string& name, const std::string& body) {
    return "define " + type + " @" + name + "() {\n" + body + "\nret " + type + " %r }\n";
  };
  const std::string verdict = check(
      define("before", before) + define("after", after) + "@format = constant [13 x i8] c\"a\\0Ar=" + conversion +
      "\\0Az\\0A\\00\"\n" + "define " + (prints ? "void" : type) + " @f() { %r = call " + type + " @before()\n" +
      (prints ? "call i32 (ptr, ...) @printf(ptr @format, " + type + " %r) ret void }" : "ret " + type + " %r }"));
  return verdict.find("went wrong") != std::string::npos  ? "wrong"
         : verdict.find("as it may") != std::string::npos ? "allowed"
                                                          : verdict;
}

struct Rewrite {
  const char* type;
  const char* before;
  // Both give something else than `before` does in a plain run.
  const char* right;
  const char* wrong;
};

constexpr Rewrite kRewrites[] = {
    {"double", "%r = fdiv arcp double 3.0, 10.0", "%r = fmul double 3.0, 0.1", "%r = fmul fast double 3.0, 0.1000001"},
    {"double", "%s = fadd reassoc double 1.0e20, -1.0e20  %r = fadd reassoc double %s, 1.0",
     "%r = fadd double 0.0, 0.0", "%r = fadd double 1.0e20, 0.0"},
    {"double", "%r = fmul nsz double -2.0, 0.0", "%r = fadd double 0.0, 0.0", "%r = fadd double 0.0, 1.0e-300"},
    {"double", "%r = call double @llvm.fmuladd.f64(double 0.1, double 10.0, double -1.0)",
     "%r = call double @llvm.fma.f64(double 0.1, double 10.0, double -1.0)", "%r = fadd double 1.0e-12, 0.0"},
    {"double", "%r = call double @llvm.minnum.f64(double 0.0, double -0.0)", "%r = fadd double 0.0, 0.0",
     "%r = fadd double 0.0, 1.0"},
    {"double", "%r = call double @llvm.pow.f64(double 2.0, double 0.5)", "%r = fadd double 0x3FF6A09E667F3BCC, 0.0",
     "%r = fadd double 1.4142135, 0.0"},
    {"i64",
     "%s = fadd fast double 0.1, 0.2  %t = fadd fast double 0.15, 0.15  %c = fcmp oeq double %s, %t  %r = zext i1 %c "
     "to i64",
     "%r = add i64 1, 0", "%r = add i64 100, 0"},
    {"i64", "%n = fdiv double 0.0, 0.0  %b = bitcast double %n to i64  %r = lshr i64 %b, 63", "%r = add i64 1, 0",
     "%r = add i64 77, 0"},
    {"i64",
     "%n = fmul double 0x7FF0000000000001, 1.0  %b = bitcast double %n to i64  %s = lshr i64 %b, 51  %r = and i64 %s, "
     "1",
     "%r = add i64 0, 0", "%r = add i64 77, 0"},
    {"i64", "%x = freeze i64 poison  %r = and i64 %x, 3", "%r = add i64 2, 0", "%r = add i64 400, 0"},
    {"i64", "%x = freeze i64 undef  %c = icmp eq i64 %x, 12345  %r = zext i1 %c to i64", "%r = add i64 1, 0", nullptr},
    {"i64", "%c = call i1 @llvm.is.constant.i32(i32 1)  %r = select i1 %c, i64 11, i64 10", "%r = add i64 11, 0",
     "%r = add i64 50, 0"},
    {"i64", "%p = alloca [40 x i8]  %r = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 true, i1 true, i1 false)",
     "%r = add i64 40, 0", "%r = add i64 -1000, 0"},
    {"i64", "%p = alloca i8\n%q = alloca i8\n%c = icmp ult ptr %p, %q  %r = zext i1 %c to i64",
     "%q = alloca i8\n%p = alloca i8\n%c = icmp ult ptr %p, %q  %r = zext i1 %c to i64", "%r = add i64 9, 0"},
    {"i64", "%p = alloca i8  %a = ptrtoint ptr %p to i64  %r = urem i64 %a, 101",
     "%p = alloca i8  %a = ptrtoint ptr %p to i64  %r = urem i64 %a, 101", "%r = add i64 5000, 0"},
};

TEST_CASE("a pass may change what the program leaves open, and nothing else") {
  for (const auto& [type, before, right, wrong] : kRewrites) {
    for (const bool prints : {true, false}) {
      CAPTURE(before, prints);
      CHECK(judge(type, before, right, prints) == "allowed");
      CHECK((wrong == nullptr || judge(type, before, wrong, prints) == "wrong"));
    }
  }
}

TEST_CASE("what the program fixes must stay exactly so") {
  constexpr std::array<const char*, 3> kWrong[] = {
      {"double", "%r = fdiv double 3.0, 10.0", "%r = fmul double 3.0, 0.1"},
      {"double", "%r = fdiv double 3.0, 10.0", "%r = fmul fast double 3.0, 0.1"},
      {"double", "%r = fmul double -2.0, 0.0", "%r = fmul nsz double 2.0, 0.0"},
      {"double", "%r = call double @llvm.minimum.f64(double 0.0, double -0.0)", "%r = fadd double 0.0, 0.0"},
      {"i64", "%r = add i64 0, 0", "%p = alloca i64  %r = load i64, ptr %p"},
      {"i64", "%r = add i64 -1, 0", "%r = freeze i64 undef"},
      {"i64", "%r = add i64 9007199254740993, 0", "%r = add i64 9007199254740992, 0"},
      {"i64", "%c = freeze i1 undef  br i1 %c, label %a, label %a  a: %r = add i64 1, 0",
       "br i1 undef, label %a, label %a  a: %r = add i64 1, 0"},
      {"i64",
       "%p = alloca [8 x i8]  %q = getelementptr i8, ptr %p, i64 5  %a = ptrtoint ptr %p to i64  %b = ptrtoint ptr %q "
       "to i64  %r = sub i64 %b, %a",
       "%r = add i64 4, 0"},
  };
  for (const auto& [type, before, after] : kWrong) {
    CAPTURE(before, after);
    CHECK(judge(type, before, after, true) == "wrong");
    CHECK(judge(type, before, after, false) == "wrong");
  }
}

TEST_CASE("bits of a result that were undefined may become anything") {
  const std::string padded = "%p = alloca i64  store i8 7, ptr %p  %r = load i64, ptr %p";
  CHECK(judge("i64", padded, "%r = add i64 -249, 0", false) == "same");
  CHECK(judge("i64", padded, "%r = add i64 6, 0", false) == "wrong");
}

TEST_CASE("a wrong number is found beside, between and after what is open") {
  // It prints an address, a number, and then as many more lines as the address says.
  const auto program = [](int number, int last) {
    const auto define = [](const std::string& name, int middle, int end) {
      return "define void @" + name + "() { entry: %p = alloca i8  %a = ptrtoint ptr %p to i64\n" +
             "call i32 (ptr, ...) @printf(ptr @first, ptr %p, i32 " + std::to_string(middle) + ")\n" +
             "%n = urem i64 %a, 7  br label %loop  loop: %i = phi i64 [0, %entry], [%next, %loop]\n" +
             "call i32 @putchar(i32 10)  %next = add i64 %i, 1  %more = icmp ult i64 %i, %n  br i1 %more, label %loop, "
             "label %done\n" +
             "done: call i32 (ptr, ...) @printf(ptr @first, ptr null, i32 " + std::to_string(end) + ") ret void }\n";
    };
    return "@first = constant [7 x i8] c\"%p %d\\0A\\00\"\n" + define("before", 1, 2) + define("after", number, last) +
           "define void @f() { call void @before() ret void }";
  };
  CHECK(check(program(1, 2)).find("as it may: that depends on the addresses of objects") != std::string::npos);
  CHECK(check(program(3, 2)).find("went wrong") != std::string::npos);
  CHECK(check(program(1, 3)).find("it changed the output from '(nil) 2'") != std::string::npos);
}

TEST_CASE("buffers are compared") {
  const std::string bytes(8, '\0');
  const auto storing = [&](const std::string& before, const std::string& after) {
    const auto define = [](const std::string& name, const std::string& value) {
      return "define void @" + name + "(ptr %p) { %q = getelementptr float, ptr %p, i32 1  store float " + value +
             ", ptr %q  ret void }\n";
    };
    return check(define("before", before) + define("after", after) +
                     "define void @f(ptr %p) { call void @before(ptr %p) ret void }",
                 {{{.elementType = "f32", .bytes = bytes}}});
  };
  CHECK(storing("1.5", "2.5") ==
        "the pass 'substitute' went wrong on @f: it changed element 1 of argument 1 from 1.5 to 2.5");
  CHECK(storing("0.0", "undef").ends_with("from 0 to undef"));
  CHECK(storing("undef", "2.5") == "same");
  CHECK(storing("0x7FF8000000000000", "0xFFF8000000000000") == "same");
}

TEST_CASE("among many functions that are checked together, the right one is blamed") {
  for (const bool isChain : {false, true}) {
    std::string source = "define i32 @before() { ret i32 1 }\ndefine i32 @after() { ret i32 2 }\n";
    std::string calls;
    for (int index = 0; index < 50; ++index) {
      const std::string name = "@g" + std::to_string(index);
      const std::string callee = index == 37 ? "@before" : "@after";
      source += "define void " + name + "() { %r = call i32 " + callee + "()  call i32 @putchar(i32 %r)\n" +
                (isChain && index > 0 ? "call void @g" + std::to_string(index - 1) + "()" : "") + " ret void }\n";
      calls += isChain && index < 49 ? "" : "call void " + name + "()\n";
    }
    CHECK(check(source + "define void @f() {\n" + calls + "ret void }")
              .starts_with("the pass 'substitute' went wrong on @g37: "));
  }
}

TEST_CASE("poison that decides nothing excuses no pass") {
  for (const std::string unused :
       {"%u = add nsw i8 127, 1", "%p = alloca i8  %u = getelementptr inbounds i8, ptr %p, i64 2"}) {
    CHECK(judge("i64", unused + "  %r = add i64 1, 0", "%r = add i64 2, 0", true) == "wrong");
    CHECK(judge("i64", unused + "  %r = add i64 1, 0", "%r = add i64 2, 0", false) == "wrong");
  }
  const auto pair = [](const std::string& second) {
    return check(
        "define { ptr, i8 } @before() { %p = getelementptr inbounds i8, ptr null, i64 2\n"
        "%r = insertvalue { ptr, i8 } zeroinitializer, ptr %p, 0  ret { ptr, i8 } %r }\n"
        "define { ptr, i8 } @after() { ret { ptr, i8 } { ptr null, i8 " +
        second +
        " } }\n"
        "define { ptr, i8 } @f() { %r = call { ptr, i8 } @before()  ret { ptr, i8 } %r }");
  };
  CHECK(pair("0") == "same");
  CHECK(pair("1").starts_with("the pass 'substitute' went wrong"));
}

TEST_CASE("a pass may rely on noundef") {
  const auto program = [](const std::string& attribute) {
    return "define void @before(i1 " + attribute + " %c) { ret void }\n" +
           "define void @after(i1 %c) { br i1 %c, label %a, label %a  a: ret void }\n" +
           "define void @f() { call void @before(i1 undef) ret void }";
  };
  CHECK(check(program("noundef")).starts_with("undefined behaviour: an uninitialized value breaks 'noundef'"));
  CHECK(check(program("")).starts_with("the pass 'substitute' went wrong"));
}

}  // namespace
}  // namespace passlens
