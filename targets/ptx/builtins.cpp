#include "targets/ptx/builtins.h"

#include <algorithm>
#include <array>
#include <span>

namespace passlens::ptx {

namespace {

// In a name, `(a|b=c)` is a choice, and `^N` in the spelling is the Nth choice made, or what follows its `=`. A last
// `*` is any ending.
struct Row {
  const char* name;
  const char* signature;
  const char* spelling;
};

#define PASSLENS_ROUNDING "(rn|rz|rm|rp)"
#define PASSLENS_FLUSH "(.ftz|)"
#define PASSLENS_FLOAT "(f=f32|d=f64|f32|f64|f16|f16x2|v2f16=f16x2|bf16|bf16x2|v2bf16=bf16x2)"
#define PASSLENS_SCOPE "(cta|sys)"

// Under "llvm.nvvm.".
constexpr Row kNvvmRows[] = {
    {"read.ptx.sreg.(tid|ntid|ctaid|nctaid).(x|y|z|w)", "r=", "mov.u32 $0, %^1.^2"},
    {"read.ptx.sreg.(laneid|nwarpid|nsmid|gridid|dynamic_smem_size|total_smem_size)", "r=", "mov.u32 $0, %^1"},
    {"read.ptx.sreg.lanemask.(eq|le|lt|ge|gt)", "r=", "mov.u32 $0, %lanemask_^1"},
    {"read.ptx.sreg.warpsize", "r=", "mov.u32 $0, WARP_SZ"},
    {"read.ptx.sreg.(warpid|smid|clock|pm0|pm1|pm2|pm3|globaltimer.lo=globaltimer_lo)", "r:", "mov.u32 $0, %^1"},
    {"read.ptx.sreg.(clock64|globaltimer)", "l:", "mov.u64 $0, %^1"},

    {"barrier0", ":", "bar.sync 0"},
    {"(barrier.n=bar|bar.sync=bar|barrier.cta.sync.aligned.all=bar|barrier.sync=barrier|barrier.cta.sync.all=barrier)",
     ":r", "^1.sync"},
    {"(barrier=bar|barrier.cta.sync.aligned.count=bar|barrier.sync.cnt=barrier|barrier.cta.sync.count=barrier)", ":rr",
     "^1.sync"},
    {"barrier.cta.arrive(.aligned=bar|=barrier).count", ":rr", "^1.arrive"},
    {"barrier.cta.red.popc(.aligned=bar|=barrier).all", "r:rb", "^1.red.popc.u32"},
    {"barrier.cta.red.popc(.aligned=bar|=barrier).count", "r:rrb", "^1.red.popc.u32"},
    {"barrier.cta.red.(and|or)(.aligned=bar|=barrier).all", "b:rb", "^2.red.^1.pred"},
    {"barrier.cta.red.(and|or)(.aligned=bar|=barrier).count", "b:rrb", "^2.red.^1.pred"},
    {"barrier0.popc", "r:r", "{ .reg .pred %given; setp.ne.u32 %given, $1, 0; bar.red.popc.u32 $0, 0, %given; }"},
    {"barrier0.(and|or)", "r:r",
     "{ .reg .pred %given; setp.ne.u32 %given, $1, 0; bar.red.^1.pred %given, 0, %given; selp.u32 $0, 1, 0, %given; }"},
    {"bar.warp.sync", ":r", "bar.warp.sync"},
    {"membar.(cta|gl|sys)", ":", "membar.^1"},
    {"exit", ":", "exit"},
    {"nanosleep", ":r", "nanosleep.u32"},

    {"activemask", "r:", "activemask.b32"},
    {"shfl.sync.(up|down|bfly|idx).(i32|f32)", "x:rxrr", "shfl.sync.^1.b32 $0, $2, $3, $4, $1"},
    {"shfl.sync.(up|down|bfly|idx).(i32|f32)p", "xb:rxrr", "shfl.sync.^1.b32 $0|$1, $3, $4, $5, $2"},
    // Those without a mask are gone from sm_70 on. They meant the threads that are active.
    {"shfl.(up|down|bfly|idx).(i32|f32)", "x:xrr",
     "{ .reg .b32 %active; activemask.b32 %active; shfl.sync.^1.b32 $0, $1, $2, $3, %active; }"},
    {"vote.(all|any|uni)", "b:b", "{ .reg .b32 %active; activemask.b32 %active; vote.sync.^1.pred $0, $1, %active; }"},
    {"vote.ballot", "r:b", "{ .reg .b32 %active; activemask.b32 %active; vote.sync.ballot.b32 $0, $1, %active; }"},
    {"vote.(all|any|uni).sync", "b:rb", "vote.sync.^1.pred $0, $2, $1"},
    {"vote.ballot.sync", "r:rb", "vote.sync.ballot.b32 $0, $2, $1"},
    {"match.any.sync.i(32|64)", "r:rx", "match.any.sync.b^1 $0, $2, $1"},
    {"match.all.sync.i(32|64)p", "rb:rx", "match.all.sync.b^1 $0|$1, $3, $2"},
    {"redux.sync.(add=add.s|min=min.s|max=max.s|umin=min.u|umax=max.u|and=and.b|or=or.b|xor=xor.b)", "r:rr",
     "redux.sync.^132"},

    {"atomic.load.add.f(32|64)*", "x:ax", "atom#.add.f^1"},
    {"atomic.load.(inc|dec).32*", "r:ar", "atom#.^1.u32"},
    {"atomic.add.gen.f." PASSLENS_SCOPE ".f(32|64)*", "x:ax", "atom.^1#.add.f^2"},
    {"atomic.(add=add.u|exch=exch.b|max=max.s|min=min.s|inc=inc.u|dec=dec.u|and=and.b|or=or.b|xor=xor.b).gen."
     "i." PASSLENS_SCOPE ".i(32|64)*",
     "x:ax", "atom.^2#.^1^3"},
    {"atomic.cas.gen.i." PASSLENS_SCOPE ".i(16|32|64)*", "x:axx", "atom.^1#.cas.b^2"},
    {"isspacep.(global|shared|local|const)", "b=l", "isspacep.^1"},
    {"ptr.(global|shared|local|constant=const).to.gen*", "l=l", "cvta.^1.u64"},
    {"ptr.gen.to.(global|shared|local|constant=const)*", "l=l", "cvta.to.^1.u64"},

    {"(add|mul|div)." PASSLENS_ROUNDING PASSLENS_FLUSH "(.sat|)." PASSLENS_FLOAT, "x=xx", "^1.^2^3^4.^5"},
    {"fma." PASSLENS_ROUNDING PASSLENS_FLUSH "(.sat|.relu|)." PASSLENS_FLOAT, "x=xxx", "fma.^1^2^3.^4"},
    {"(sqrt|rcp)." PASSLENS_ROUNDING PASSLENS_FLUSH "." PASSLENS_FLOAT, "x=x", "^1.^2^3.^4"},
    {"sqrt.f", "f=f", "sqrt.rn.f32"},
    {"(sqrt|rsqrt|rcp|ex2|lg2|sin|cos|tanh).approx" PASSLENS_FLUSH "." PASSLENS_FLOAT, "x=x", "^1.approx^2.^3"},
    {"div.(approx|full)" PASSLENS_FLUSH "(.f|)", "f=ff", "div.^1^2.f32"},
    {"f(min|max)" PASSLENS_FLUSH "(.nan=.NaN|)(.xorsign.abs|)." PASSLENS_FLOAT, "x=xx", "^1^2^3^4.^5"},
    {"(fabs=abs|abs|neg)" PASSLENS_FLUSH "." PASSLENS_FLOAT, "x=x", "^1^2.^3"},
    {"(floor=.rmi|ceil=.rpi|trunc=.rzi|round=.rni)" PASSLENS_FLUSH ".(f=f32|d=f64)", "x=x", "cvt^1^2.^3.^3"},
    {"saturate" PASSLENS_FLUSH ".(f=f32|d=f64)", "x=x", "cvt^1.sat.^2.^2"},
    {"(f=f32|d=f64)2(i=s32|ui=u32|ll=s64|ull=u64)." PASSLENS_ROUNDING PASSLENS_FLUSH, "x=x", "cvt.^3i^4.^2.^1"},
    {"(i=s32|ui=u32|ll=s64|ull=u64|d=f64|f=f32)2(f=f32|d=f64|h=f16|bf16)." PASSLENS_ROUNDING PASSLENS_FLUSH, "x=x",
     "cvt.^3^4.^2.^1"},
    {"ff2(f16x2|bf16x2).(rn|rz)(.relu|)", "r=ff", "cvt.^2^3.^1.f32"},
    {"h2f", "f=h", "cvt.f32.f16"},
    {"bitcast.(f2i=32|i2f=32|d2ll=64|ll2d=64)", "x=x", "mov.b^1"},
    {"lohi.i2d", "d=rr", "mov.b64 $0, {$1, $2}"},
    {"d2i.(lo=$0, %other|hi=%other, $0)", "r=d", "{ .reg .b32 %other; mov.b64 {^1}, $1; }"},

    {"abs.(i=32|ll=64)", "x=x", "abs.s^1"},
    {"(min|max|mulhi=mul.hi|mul24=mul24.lo).(s=s16|us=u16|i=s32|ui=u32|ll=s64|ull=u64)", "x=xx", "^1.^2"},
    {"sad.(s=s16|us=u16|i=s32|ui=u32|ll=s64|ull=u64)", "x=xxx", "sad.^1"},
    {"(clz|popc).(i=32|ll=64)", "r=x", "^1.b^2"},
    {"brev(32|64)", "x=x", "brev.b^1"},
    {"(prmt|fns)", "r=rrr", "^1.b32"},
    {"idp4a.(s|u).(s|u)", "r=rrr", "dp4a.^132.^232"},
    {"rotate.b32", "r=rr", "shf.l.wrap.b32 $0, $1, $1, $2"},
};

// libdevice's, under "__nv_". Its mathematical functions become intrinsics when a function is lowered.
constexpr Row kLibraryRows[] = {
    {"(abs=32|llabs=64)", "x=x", "abs.s^1"},
    {"(=s32|u=u32|ll=s64|ull=u64)(min|max)", "x=xx", "^2.^1"},
    {"(=s32|u=u32)(mulhi=mul.hi|mul24=mul24.lo)", "r=rr", "^2.^1"},
    {"(=s|u)mul64hi", "l=ll", "mul.hi.^164"},
    {"(clz|popc)(=32|ll=64)", "r=x", "^1.b^2"},
    {"brev(=32|ll=64)", "x=x", "brev.b^1"},
    {"rsqrt(f=32|=64)", "x=x", "rsqrt.approx.f^1"},
    {"fast_fdividef", "f=ff", "div.approx.f32"},
    {"(f=32|d=64)(rcp|sqrt)_(rn|rz|rd=rm|ru=rp)", "x=x", "^2.^3.f^1"},
    {"fma(f=32|=64)_(rn|rz|rd=rm|ru=rp)", "x=xxx", "fma.^2.f^1"},
    {"(int=s32|uint=u32|ll=s64|ull=u64|double=f64)2(float=32|double=64)_(rn|rz|rd=rm|ru=rp)", "x=x", "cvt.^3.f^2.^1"},
    {"byte_perm", "r=rrr", "{ .reg .b32 %picks; and.b32 %picks, $3, 0x7777; prmt.b32 $0, $1, $2, %picks; }"},
    {"ffs(=32|ll=64)", "r=x",
     "{ .reg .b^1 %lowest; neg.s^1 %lowest, $1; and.b^1 %lowest, %lowest, $1; bfind.u^1 $0, %lowest; add.s32 $0, $0, "
     "1; }"},
    {"(isnan=notanumber|isinf=infinite|finite|isfinite=finite)(f=32|d=64)", "r=x",
     "{ .reg .pred %holds; testp.^1.f^2 %holds, $1; selp.u32 $0, 1, 0, %holds; }"},
    {"signbitf", "r=r", "shr.u32 $0, $1, 31"},
    {"signbitd", "r=l", "{ .reg .b32 %other; mov.b64 {%other, $0}, $1; shr.u32 $0, $0, 31; }"},
    {"saturatef", "f=f", "cvt.sat.f32.f32"},
    {"(f=32|d=64)(add|sub|mul|div)_(rn|rz|rd=rm|ru=rp)", "x=xx", "^2.^3.f^1"},
    {"(float=f32|double=f64)2(int=s32|uint=u32|ll=s64|ull=u64)_(rn|rz|rd=rm|ru=rp)", "x=x", "cvt.^3i.^2.^1"},
    {"(float_as_int=32|int_as_float=32|float_as_uint=32|uint_as_float=32|double_as_longlong=64|longlong_as_double=64)",
     "x=x", "mov.b^1"},
};

// Under "llvm.".
constexpr Row kGeneralRows[] = {
    {"trap", ":", "trap"},
    {"ubsantrap", ":-", "trap"},
    {"debugtrap", ":", "brkpt"},
    {"stackrestore*", ":l", "stackrestore.u64"},
    {"read(cyclecounter=clock64|steadycounter=globaltimer)", "l:", "mov.u64 $0, %^1"},
    {"convert.from.fp16.f(32|64)", "x=h", "cvt.f^1.f16"},
    {"convert.to.fp16.f(32|64)", "h=x", "cvt.rn.f16.f^1"},
};

using Choices = std::array<std::string_view, 6>;

// It recurses once for each choice in the pattern.
bool matches(std::string_view pattern, std::string_view name, Choices& choices, size_t count) {
  for (; !pattern.empty() && pattern[0] != '('; pattern.remove_prefix(1), name.remove_prefix(1)) {
    if (pattern[0] == '*' || !name.starts_with(pattern[0])) {
      return pattern[0] == '*';
    }
  }
  if (pattern.empty()) {
    return name.empty();
  }
  const size_t end = pattern.find(')');
  for (size_t start = 1; start <= end;) {
    const std::string_view option = pattern.substr(start, std::min(pattern.find('|', start), end) - start);
    const std::string_view word = option.substr(0, option.find('='));
    choices[count] = option.substr(option.find('=') + 1);
    if (name.starts_with(word) && matches(pattern.substr(end + 1), name.substr(word.size()), choices, count + 1)) {
      return true;
    }
    start += option.size() + 1;
  }
  return false;
}

std::optional<Builtin> findIn(std::span<const Row> rows, std::string_view name) {
  Choices choices;
  for (const Row& row : rows) {
    if (matches(row.name, name, choices, 0)) {
      Builtin builtin{row.signature};
      for (const char* next = row.spelling; *next != '\0'; ++next) {
        builtin.spelling += *next == '^' ? choices[static_cast<size_t>(*++next - '1')] : std::string_view(next, 1);
      }
      return builtin;
    }
  }
  return std::nullopt;
}

}  // namespace

uint32_t firstGpuWith(std::string_view spelling) {
  constexpr std::pair<std::string_view, uint32_t> kMarks[] = {{"ex2.approx.ftz.bf16", 90},
                                                              {"tanh.approx.bf16", 90},
                                                              {".xorsign", 86},
                                                              {"redux", 80},
                                                              {".bf16", 80},
                                                              {".NaN", 80},
                                                              {".relu", 80},
                                                              {".f16x2.f32", 80},
                                                              {"min.f16", 80},
                                                              {"max.f16", 80},
                                                              {"min.ftz.f16", 80},
                                                              {"max.ftz.f16", 80},
                                                              {"tanh", 75},
                                                              {"ex2.approx.f16", 75}};
  for (const auto& [mark, gpu] : kMarks) {
    if (spelling.find(mark) != std::string_view::npos) {
      return gpu;
    }
  }
  return 0;
}

std::optional<Builtin> findBuiltin(std::string_view name) {
  constexpr std::pair<std::string_view, std::span<const Row>> kTables[] = {
      {"llvm.nvvm.", kNvvmRows}, {"llvm.", kGeneralRows}, {"__nv_", kLibraryRows}};
  for (const auto& [prefix, rows] : kTables) {
    if (name.starts_with(prefix)) {
      return findIn(rows, name.substr(prefix.size()));
    }
  }
  return std::nullopt;
}

}  // namespace passlens::ptx
