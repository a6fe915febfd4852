// The driver and the plan, on a table of passes that exist only to be watched.
#include "core/pipeline/steps/optimizer.h"

#include <catch2/catch_test_macros.hpp>

#include "core/pipeline/run/run_checker.h"
#include "core/text/read/parser.h"
#include "targets/target_list.h"

namespace passlens {
namespace {

constexpr std::string_view kSource = R"(
define i32 @caller() {
  %result = call i32 @callee(i32 1)
  ret i32 %result
}
define i32 @callee(i32 %x) {
  %first = add i32 %x, 1
  %second = add i32 %first, 1
  ret i32 %second
}
)";

bool announce(Function& function, PassContext& context) {
  context.remarks().applied(0, [&] { return std::to_string(context.parameter("count").value_or(0)); });
  return function.instructionCount() > 2;
}

bool announceModule(Module& /*module*/, PassContext& context) {
  context.remarks().applied(0, [] { return std::string("all"); });
  return false;
}

// Puts a use before its definition, and denies having done anything.
bool misorder(Function& function, PassContext& /*context*/) {
  const ValueId first = function[function.entry()].first;
  if (function.name() == "callee") {
    function.move(first, function.before(function.terminator(function.entry())));
  }
  return false;
}

// Leaves valid IR that computes something else.
bool miscount(Function& function, PassContext& /*context*/) {
  const ValueId first = function[function.entry()].first;
  if (function.opcode(first) == Opcode::Add) {
    function[first].opcode = Opcode::Sub;
  }
  return true;
}

const std::vector<PassInfo> kTable = {
    {"miscount", "", miscount}, {"a", "", announce, nullptr, {{"count", "", 1, 9}}, "alias-of-a"},
    {"b", "", announce},        {"whole", "", nullptr, announceModule},
    {"misorder", "", misorder},
};

// What ran, or else the error.
std::string run(const std::string& passes, const std::string& enable = "", const std::string& disable = "") {
  const CompileOptions options{.passes = passes, .enable = enable, .disable = disable, .remarks = true};
  CompileResult result;
  try {
    const Plan plan = makePlan(options, allTargets(), kTable);
    const std::unique_ptr<Module> module = parseModule(kSource, {}, result.diagnostics);
    PassContext context;
    Monitor monitor(plan, context.remarks(), result);
    RunChecker checker(*module, module->findGlobal("caller"), {});
    optimize(*module, plan, context, monitor, nullptr, &checker);
  } catch (const OptionError& error) {
    return error.message;
  } catch (const CompileError& error) {
    CHECK(error.status == Status::Internal);
    return error.diagnostic.message;
  }
  std::string log;
  for (const Remark& remark : result.remarks) {
    log += remark.pass + "@" + remark.function + "=" + remark.message + " ";
  }
  return log;
}

TEST_CASE("function passes run together, on callees first, between module passes") {
  CHECK(run("a,b,whole,a") == "a@callee=0 b@callee=0 a@caller=0 b@caller=0 whole@=all a@callee=0 a@caller=0 ");
}

TEST_CASE("enabling adds a pass or sets its parameters, and disabling removes each run") {
  CHECK(run("whole", "alias-of-a<count=3>") == "whole@=all a@callee=3 a@caller=3 ");
  CHECK(run("a<count=2>,whole", "a<count=3>") == "a@callee=3 a@caller=3 whole@=all ");
  CHECK(run("a<count=2>", "a") == "a@callee=2 a@caller=2 ");
  CHECK(run("a,whole,a", "", "alias-of-a") == "whole@=all ");
}

TEST_CASE("a parameter must be known and within its limits") {
  for (const char* list : {"a<count=0>", "a<count=10>", "a<count>", "a<count=2x>", "a<count=4294967297>"}) {
    CHECK(run(list) == "the parameter 'count' of 'a' needs a number from 1 to 9");
  }
  CHECK(run("a<cont=1>") == "unknown a parameter 'cont'; did you mean 'count'?");
}

TEST_CASE("running after each pass names the first that changes the result") {
  CHECK(run("a,miscount,b,miscount") == "the pass 'miscount' went wrong on @callee: it changed the result from 3 to 1");
}

TEST_CASE("verifying names the pass that broke the IR") {
  CHECK(run("a,misorder,b,verify").starts_with("the pass 'misorder' went wrong on @callee: "));
}

}  // namespace
}  // namespace passlens
