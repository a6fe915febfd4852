// Any text may be refused, but none may end in an internal error, and IR that we print must read back. The options come
// from a hash of the text, so that a saved input fails again by itself.
#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "core/pipeline/plan/pass_table.h"
#include "core/pipeline/session.h"
#include "core/support/hash_index.h"
#include "targets/target_list.h"
#include "tests/fuzz/fuzzer.h"

using namespace passlens;

std::span<const std::string_view> wordFamilies() {
  static constexpr std::string_view kFamilies[] = {
      "i1|i8|i16|i32|i64|i128|i7|i33|i65|i256|ptr|<4 x i32>|<3 x i8>|<2 x i64>|<1 x i1>|<8 x i1>|<2 x ptr>|{}|[2 x "
      "i32]|"
      "{ i8, i64 }|[0 x i8]|ptr addrspace(1)|ptr addrspace(3)",
      "half|bfloat|float|double|fp128|x86_fp80|ppc_fp128|<4 x float>|<3 x half>|<2 x double>",
      "0|1|-1|2|3|4|7|8|16|31|32|63|64|128|255|4096|65536|2147483647|-2147483648|4294967296|-9223372036854775808|undef|"
      "poison|zeroinitializer|null|true|false",
      "add|sub|mul|udiv|sdiv|urem|srem|shl|lshr|ashr|and|or|xor",
      "fadd|fsub|fmul|fdiv|frem",
      "zext|sext|trunc|bitcast|ptrtoint|inttoptr|addrspacecast",
      "fptosi|fptoui",
      "sitofp|uitofp",
      "eq|ne|slt|sle|sgt|sge|ult|ule|ugt|uge",
      "oeq|one|olt|oge|ord|uno|ueq|une",
      "nsw|nuw|exact|disjoint|nneg|inbounds|fast",
      "load|load volatile|load atomic",
      "call|tail call|musttail call",
      "monotonic|acquire|release|acq_rel|seq_cst|unordered",
      "define|define internal|define weak|define linkonce_odr|define available_externally|define ptx_kernel",
      "global|constant|thread_local global|addrspace(3) global",
      "noundef|signext|zeroext|inreg|noalias|nonnull|byval(i64)|sret(i64)|returned"};
  return kFamilies;
}

namespace {

CompileOptions chooseOptions(uint64_t dice) {
  const auto below = [&](size_t limit) {
    dice = mixHash(dice, 1);
    return static_cast<uint32_t>(dice % limit);
  };
  constexpr const char* kForms[] = {"asm", "asm", "asm", "asm", "asm", "ir", "legal-ir", "mir", "json", "dot"};
  CompileOptions options{.verifyEach = true};
  const TargetInfo& target = allTargets().targets[below(allTargets().targets.size())];
  options.target = target.name;
  if (!target.cpus.empty() && below(2) == 0) {
    options.cpu = target.cpus[below(target.cpus.size())].name;
  }
  options.emit = kForms[below(std::size(kForms))];
  options.optLevel = below(kHighestLevel + 1);
  options.remarks = below(4) == 0;
  if (below(3) == 0) {
    options.passes.emplace();
  }
  for (int count = 0; options.passes && count < 5; ++count) {
    const PassInfo& pass = optimizerPasses()[below(optimizerPasses().size())];
    options.passes->append(count == 0 ? "" : ",").append(pass.name);
    if (!pass.parameters.empty() && below(2) == 0) {
      const ParameterInfo& parameter = pass.parameters[0];
      const uint32_t value = std::clamp(parameter.name == "count" ? 2U : 100U, parameter.least, parameter.most);
      options.passes->append("<").append(parameter.name).append("=").append(std::to_string(value)).append(">");
    }
  }
  return options;
}

void expect(bool holds, const CompileOptions& options, const CompileResult& result) {
  if (holds) {
    return;
  }
  std::fprintf(stderr, "fault with --target %s --cpu '%s' --emit %s -O%u --passes '%s'\n", options.target.c_str(),
               options.cpu.c_str(), options.emit.c_str(), options.optLevel, options.passes.value_or("default").c_str());
  for (const Diagnostic& diagnostic : result.diagnostics) {
    std::fprintf(stderr, "  line %u: %s\n", diagnostic.line, diagnostic.message.c_str());
  }
  std::abort();
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): the name is libFuzzer's.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  const CompileOptions options = chooseOptions(hashBytes(text));
  Session session(allTargets());
  const CompileResult result = session.compile(text, options);
  expect(result.status != Status::Internal && !result.badOptions, options, result);
  if (result.status == Status::Ok && options.emit == "ir") {
    const CompileResult again = session.compile(result.output, {.optLevel = 0, .emit = "ir"});
    expect(again.status == Status::Ok, options, again);
    const RunRequest request{.limits = {.steps = 2000, .memoryBytes = 1 << 20}};
    const CompileResult run = session.run(text, {.optLevel = 0}, request);
    expect(run.status != Status::Internal, options, run);
  }
  return 0;
}
