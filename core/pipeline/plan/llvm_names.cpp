#include "core/pipeline/plan/llvm_names.h"

#include "core/pipeline/results/analyses.h"
#include "core/schema/options.h"
#include "core/support/text.h"

namespace passlens {
namespace {

// Ours, and with commas between them, LLVM's.
struct Counterpart {
  std::string_view ours;
  std::string_view theirs;
};

constexpr Counterpart kOldSpellings[] = {{"function-attrs", "functionattrs"},
                                         {"early-cse", "early-cse-memssa"},
                                         {"sroa", "scalarrepl,scalarrepl-ssa"},
                                         {"simplifycfg", "simplify-cfg"},
                                         {"loop-rotate", "rotate"}};

constexpr Counterpart kDefaults[] = {{"instcombine", "no-verify-fixpoint,verify-fixpoint,max-iterations"},
                                     {"sroa", "modify-cfg"},
                                     {"early-cse", "memssa"},
                                     {"licm", "allowspeculation"},
                                     {"loop-rotate", "header-duplication,no-prepare-for-lto"},
                                     {"simple-loop-unswitch", "nontrivial,trivial"},
                                     {"loop-unroll", "O1,O2,O3"}};

constexpr Counterpart kAnalyses[] = {{"dominators", "domtree"},
                                     {"post-dominators", "postdomtree"},
                                     {"frontiers", "domfrontier"},
                                     {"loops", "cycles,loopnest"},
                                     {"frequencies", "block-freq,branch-prob"},
                                     {"ranges", "lazy-value-info"},
                                     {"known-bits", "demanded-bits"},
                                     {"recurrences", "scalar-evolution,iv-users"},
                                     {"memory", "memoryssa,memoryssa-walker,memdep"},
                                     {"dependences", "da,access-info,ddg"}};

constexpr Counterpart kNearest[] = {
    {"inline<threshold=0>", "always-inline"},
    {"inline", "module-inline,partial-inliner,inliner-wrapper,scc-oz-module-inliner"},
    {"instcombine",
     "aggressive-instcombine,vector-combine,float2int,div-rem-pairs,infer-alignment,alignment-from-assumptions,"
     "libcalls-shrinkwrap,partially-inline-libcalls,simplify-libcalls,mergeicmps"},
    {"instsimplify", "loop-instsimplify,lower-expect"},
    {"sccp", "constprop"},
    {"ipsccp", "ipconstprop,called-value-propagation,function-specialization,callsite-splitting"},
    {"gvn", "newgvn,gcse,pre"},
    {"early-cse", "cse"},
    {"gvn-sink", "mldst-motion,sink"},
    {"dce", "die"},
    {"correlated-propagation", "constraint-elimination,irce,guard-widening"},
    {"reassociate", "nary-reassociate"},
    {"simplifycfg",
     "loop-simplifycfg,flatten-cfg,flattencfg,speculative-execution,mergereturn,unreachableblockelim,select-optimize"},
    {"jump-threading", "dfa-jump-threading,chr"},
    {"function-attrs", "rpo-function-attrs,rpo-functionattrs,attributor,attributor-cgscc,attributor-light,prune-eh"},
    {"globaldce", "strip-dead-prototypes,elim-avail-extern"},
    {"globalopt", "constmerge,globalsplit,global-merge"},
    {"loop-simplify", "break-crit-edges,unify-loop-exits"},
    {"licm", "lnicm,loop-sink"},
    {"loop-unroll", "loop-unroll-full,loop-unroll-and-jam"},
    {"loop-versioning", "loop-versioning-licm"},
    {"loop-unswitch", "loop-bound-split,loop-predication,extra-simple-loop-unswitch-passes"},
    {"loop-reduce", "slsr,separate-const-offset-from-gep,loop-term-fold,lsr"},
    {"loop-idiom", "loop-idiom-vectorize"},
    {"slp-vectorizer", "load-store-vectorizer,bb-vectorize,sandbox-vectorizer"},
    {"",
     "alloc-token,coro-annotation-elide,inject-tli-mappings,memprof-remove-attributes,openmp-opt-cgscc,"
     "rel-lookup-table-converter,transform-warning,aa-eval,add-discriminators,annotation-remarks,annotation2metadata,"
     "asan,atomic-expand,bounds-checking,canon-freeze,"
     "cg-profile,codegenprepare,consthoist,coro-cleanup,coro-early,coro-elide,coro-split,debugify,dfsan,dot-callgraph,"
     "dot-cfg,dot-cfg-only,dot-ddg,dot-dom,dot-dom-only,dot-post-dom,dot-post-dom-only,ee-instrument,expand-memcmp,"
     "expand-reductions,fix-irreducible,forceattrs,hello,helloworld,hotcoldsplit,hwasan,infer-address-spaces,instcount,"
     "instnamer,instrprof,internalize,iroutliner,lint,loop-data-prefetch,loop-distribute,loop-extract,loop-flatten,"
     "loop-fusion,loop-interchange,loop-reroll,lower-atomic,loweratomic,lower-invoke,lowerinvoke,"
     "lower-matrix-intrinsics,lower-switch,lowerswitch,lto,lto-pre-link,mergefunc,metarenamer,move-auto-init,msan,"
     "name-anon-globals,normalize,openmp-opt,pgo-instr-gen,pgo-instr-use,print-alias-sets,print-callgraph,"
     "print-cfg-sccs,rewrite-statepoints-for-gc,safe-stack,sample-profile,scalarizer,strip,strip-debug-declare,"
     "strip-nondebug,structurizecfg,thinlto,thinlto-pre-link,tsan,view-callgraph,view-cfg,view-dom,"
     "wholeprogramdevirt"}};

const Counterpart* findTheirs(std::span<const Counterpart> table, std::string_view name) {
  const auto found = std::ranges::find_if(table, [&](const Counterpart& row) { return isListed(row.theirs, name); });
  return found != table.end() ? &*found : nullptr;
}

}  // namespace

bool isIdleInOpt(std::string_view name) {
  return name.starts_with("no-op-") || isListed("require,invalidate,recompute-globalsaa", name);
}

bool isOurDefault(std::string_view pass, std::string_view parameter) {
  const Counterpart* row = findTheirs(kDefaults, parameter);
  return row != nullptr && row->ours == pass;
}

std::string_view presentName(std::string_view name) {
  const Counterpart* row = findTheirs(kOldSpellings, name);
  return row != nullptr ? row->ours : name;
}

std::optional<std::string_view> analysisPrintedBy(const PassMention& mention) {
  if (mention.name != "print") {
    return std::nullopt;
  }
  if (mention.arguments.empty()) {
    return "";
  }
  const std::string_view name = mention.arguments[0].name;
  if (const Counterpart* row = findTheirs(kAnalyses, name)) {
    return row->ours;
  }
  std::string choices;
  for (const std::string_view ours : kAnalysisNames) {
    if (isOfEvents(ours)) {
      continue;
    }
    if (ours == name) {
      return ours;
    }
    choices.append(choices.empty() ? "" : ", ").append(ours);
  }
  throw OptionError{"there is no analysis " + quoted(name) + " to print here; there are " + choices};
}

void refuseIfLlvms(std::string_view name) {
  if (const Counterpart* row = findTheirs(kNearest, name)) {
    throw OptionError{quoted(name) + " is a pass of LLVM's that Passlens lacks; " +
                      (row->ours.empty() ? "none of ours is like it" : "the nearest is " + quoted(row->ours))};
  }
  if (findTheirs(kAnalyses, name) != nullptr || name == "loops") {
    throw OptionError{quoted(name) + " is an analysis of LLVM's; to show ours, write print<" + std::string(name) + ">"};
  }
}

}  // namespace passlens
