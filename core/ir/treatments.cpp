#include "core/ir/treatments.h"

#include <array>
#include <vector>

#include "core/support/text.h"

namespace passlens {

namespace {

using enum Subject;
using enum Verdict;

constexpr std::string_view kOnlyAllows = "it only allows an optimization";
constexpr std::string_view kOnlyAdvises = "it only advises on speed or size";
constexpr std::string_view kNotInstrumented = "a sanitizer's checks are added by LLVM's passes, which have not run";
constexpr std::string_view kNoSpeculationDefence = "we have no defences against speculative execution";
constexpr std::string_view kNoPointerSigning = "we sign no pointers but return addresses";
constexpr std::string_view kForWindows = "it belongs to Windows";

// A row about one architecture's instructions means nothing on another, where the warning about the triple stands.
constexpr Treatment kTreatments[] = {
    {FunctionAttribute, Honoured, "ssp,sspstrong,sspreq,stack-protector-buffer-size",
     "a guard stands between arrays and the return address; a GPU keeps return addresses out of reach"},
    {FunctionAttribute, Honoured, "alignstack,stackrealign", "the frame is realigned"},
    {FunctionAttribute, Honoured, "frame-pointer", "the frame pointer is kept, or set aside"},
    {FunctionAttribute, Honoured, "probe-stack,stack-probe-size=4096", "each page of a large frame is touched in turn"},
    {FunctionAttribute, Honoured, "uwtable",
     "DWARF tables are exact at every instruction; ARMv7's own format can describe only calls"},
    {FunctionAttribute, Honoured,
     "branch-target-enforcement,guarded-control-stack,nocf_check,sign-return-address,sign-return-address-key",
     "branch targets are marked and return addresses are signed"},
    {FunctionAttribute, Honoured, "no_caller_saved_registers", "the function keeps every register"},
    {FunctionAttribute, Honoured, "noredzone", "no frame reaches below the stack pointer"},
    {FunctionAttribute, Honoured, "naked", "the function gets no frame"},
    {FunctionAttribute, Honoured, "align", "the function is aligned"},
    {FunctionAttribute, Honoured, "target-cpu,target-features,noimplicitfloat,use-soft-float",
     "the code uses no more than they allow"},
    {FunctionAttribute, Honoured, "nobuiltin,builtin,no-builtins,no-builtin-*",
     "nothing is assumed of the library's functions, and no loop becomes a call"},
    {FunctionAttribute, Honoured, "no-jump-tables,disable-tail-calls,trap-func-name,nonlazybind,implicit-section-name",
     "switches, calls, traps and sections are as they ask"},
    {FunctionAttribute, Honoured, "dontcall-error,dontcall-warn,warn-stack-size", "the error or the warning is given"},
    {FunctionAttribute, Honoured, "returns_twice", "what is live across the call keeps its place"},
    {FunctionAttribute, Honoured, "alwaysinline,noinline,convergent,noduplicate,nomerge,null_pointer_is_valid,strictfp",
     "the optimizer obeys; constrained floating point is refused by its intrinsics' names"},
    {FunctionAttribute, Honoured, "denormal-fp-math,denormal-fp-math-f32",
     "PTX flushes floats as they say; on a CPU they describe a mode that the program itself sets"},
    {FunctionAttribute, Honoured,
     "nvvm.reqntid,nvvm.maxntid,nvvm.minctasm,nvvm.maxnreg,nvvm.cluster_dim,nvvm.maxclusterrank",
     "they become the kernel's directives"},
    {FunctionAttribute, Harmless, "optnone", "optimizing changes no result, and --respect-optnone obeys it"},
    {FunctionAttribute, Harmless,
     "allockind,allocsize,alloc-family,alloc-variant-zeroed,argmemonly,inaccessiblememonly,"
     "inaccessiblemem_or_argmemonly,memory,mustprogress,nocallback,nocreateundeforpoison,nodivergencesource,nofree,"
     "norecurse,noreturn,nosync,nounwind,readnone,readonly,writeonly,speculatable,willreturn,vscale_range,jumptable,"
     "approx-func-fp-math,less-precise-fpmad,no-infs-fp-math,no-nans-fp-math,no-signed-zeros-fp-math,no-trapping-math,"
     "unsafe-fp-math,reciprocal-estimates,correctly-rounded-divide-sqrt-fp-math,uniform-work-group-size,"
     "vector-function-abi-variant,modular-format,llvm.assume,no-realign-stack,no-stack-arg-probe,"
     "no_callee_saved_registers,coro_elide_safe,coro_only_destroy_when_complete",
     kOnlyAllows},
    {FunctionAttribute, Harmless,
     "cold,hot,inlinehint,minsize,optsize,optdebug,optforfuzzing,tune-cpu,prefer-vector-width,min-legal-vector-width,"
     "use-sample-profile,profile-sample-accurate,sample-profile-suffix-elision-policy,no-inline-line-tables,"
     "function-inline-*,no-frame-pointer-elim*,short-call,no-prototype,prefalign,fmv-*",
     kOnlyAdvises},
    {FunctionAttribute, Harmless,
     "disable_sanitizer_instrumentation,nooutline,noprofile,nosanitize_bounds,nosanitize_coverage,skipprofile,"
     "sanitize_thread_no_checking_at_run_time,function-instrument=xray-never,zero-call-used-regs=skip,"
     "patchable-function-entry=0,patchable-function-prefix=0,fentry-call=false,thunk,kernel",
     "it turns off what we never do, or only labels the function"},
    {FunctionAttribute, Refused, "sanitize_address", kNotInstrumented, "__asan_init"},
    {FunctionAttribute, Refused, "sanitize_memory", kNotInstrumented, "__msan_init"},
    {FunctionAttribute, Refused, "sanitize_thread", kNotInstrumented, "__tsan_init"},
    {FunctionAttribute, Refused, "sanitize_*", "we add no sanitizer's checks"},
    {FunctionAttribute, Refused, "safestack,shadowcallstack,split-stack,stack-probe-size",
     "a function has one stack, in pages of 4096 bytes"},
    {FunctionAttribute, Refused, "speculative_load_hardening,fn_ret_thunk_extern", kNoSpeculationDefence},
    {FunctionAttribute, Refused, "zero-call-used-regs", "we clear no registers on return"},
    {FunctionAttribute, Refused,
     "instrument-function-*,fentry-call,mnop-mcount,mrecord-mcount,counting-function,function-instrument,xray-*,"
     "patchable-function*,hybrid_patchable",
     "we add no profiling calls, and no room to patch any in"},
    {FunctionAttribute, Refused, "ptrauth-*,branch-protection-pauth-lr,aarch64-jump-table-hardening",
     kNoPointerSigning},
    {FunctionAttribute, Refused, "interrupt*,save-fp,signal,cmse_nonsecure_entry",
     "we write no interrupt handlers or secure entries"},
    {FunctionAttribute, Refused, "aarch64_*", "we do not have the matrix extension's modes and state"},
    {FunctionAttribute, Refused, "presplitcoroutine", "coroutines are split by LLVM's passes, which have not run"},
    {FunctionAttribute, Refused, "indirect-tls-seg-refs,long-call,nvvm.*", "we have no such form of the code"},
    {FunctionAttribute, Refused, "preallocated", kForWindows},

    {CallAttribute, Refused, "no_callee_saved_registers,cmse_nonsecure_call,aarch64_pstate_sm_enabled,long-call",
     "we have no such way of calling"},
    {CallAttribute, Refused, "preallocated", kForWindows},

    {ValueAttribute, Honoured, "align,alignstack,byval,nest,signext,sret,zeroext,elementtype",
     "the value is passed as the ABI says"},
    {ValueAttribute, Harmless, "byref,immarg,inreg,noext", "it changes no place in our targets' conventions"},
    {ValueAttribute, Harmless,
     "allocalign,allocptr,captures,nocapture,dead_on_return,dead_on_unwind,dereferenceable,dereferenceable_or_null,"
     "initializes,noalias,nofpclass,nofree,nonnull,noundef,range,readnone,readonly,returned,writable,writeonly,"
     "nvvm.grid_constant",
     kOnlyAllows},
    {ValueAttribute, Refused, "inalloca,preallocated", kForWindows},
    {ValueAttribute, Refused, "swiftasync,swifterror,swiftself", "it belongs to Swift's calling convention"},

    {GlobalProperty, Honoured,
     "bss-section,data-section,rodata-section,relro-section,!associated,!exclude,any,"
     "nodeduplicate",
     "the section, its flags and its group are as they say"},
    {GlobalProperty, Honoured, "!absolute_symbol", "the address is loaded, and not taken relative to the code"},
    {GlobalProperty, Harmless, "exactmatch,samesize", "the linker keeps any copy, and only does not compare them"},
    {GlobalProperty, Harmless,
     "no_sanitize_*,sanitize_address_dyninit,code_model=small,code_model=tiny,"
     "code_model=kernel,objc_arc_inert",
     "position-independent code without checks meets it"},
    {GlobalProperty, Refused, "sanitize_memtag,!kcfi_type,!func_sanitize,!pcsections", "we add no sanitizer's marks"},
    {GlobalProperty, Refused, "code_model", "code and data must lie within 2 GB"},
    {GlobalProperty, Refused, "largest,partition", "GNU's linker for ELF does not have it"},
    {GlobalProperty, Harmless, "!*", "other metadata only describes the global"},

    {ModuleFlag, Honoured, "PIC Level,PIE Level,SemanticInterposition,RtLibUseGOT",
     "they choose the thread-local models, what may be inlined, and how helpers are called"},
    {ModuleFlag, Honoured,
     "cf-protection-branch,cf-protection-return,branch-target-enforcement,guarded-control-stack,sign-return-address*",
     "branch targets are marked, return addresses are signed, and a note tells the linker"},
    {ModuleFlag, Honoured,
     "uwtable,frame-pointer,override-stack-alignment,stack-protector-guard=global,"
     "stack-protector-guard-symbol",
     "frames are as they say, those of our own helpers too"},
    {ModuleFlag, Honoured, "wchar_size,min_enum_size", "on ARMv7 they are recorded for the linker"},
    {ModuleFlag, Honoured, "nvvm-reflect-*", "__nvvm_reflect answers with them"},
    {ModuleFlag, Harmless,
     "Code Model=0,Code Model=1,Code Model=2,Large Data Threshold,direct-access-external-data,"
     "probe-stack,stack-probe-size,no-stack-arg-probe,SkipRaxSetup,NumRegisterParameters,MaxTLSAlign,target-abi,"
     "float-abi,branch-protection-pauth-lr=0,ptrauth-elf-got=0,ptrauth-sign-personality=0",
     "position-independent code on the C ABI meets it"},
    {ModuleFlag, Harmless, "Debug Info Version,Dwarf Version,DWARF64,CodeView*,debug-info-assignment-tracking",
     "debug information changes no result, and only its lines are written"},
    {ModuleFlag, Harmless,
     "ProfileSummary,CSProfileSummary,CG Profile,EnableValueProfiling,MemProfProfileFilename,EnableSplitLTOUnit,"
     "ThinLTO,UnifiedLTO,LTOPostLink,Virtual Function Elim,StrictVTablePointers*,CFI Canonical Jump Tables,"
     "Cross-DSO CFI,cfi-normalize-integers,nosanitize_*,openmp*,SDK Version,darwin.target_variant.*,"
     "stack-protector-guard-record,ms-kernel,winx64-eh-unwindv2,import-call-optimization",
     "it speaks to an optimizer or a tool that is not ours"},
    {ModuleFlag, Refused, "Code Model", "code and data must lie within 2 GB"},
    {ModuleFlag, Refused, "stack-protector-guard*", "the guard is the C library's, or a global"},
    {ModuleFlag, Refused, "function_return_thunk_extern,indirect_branch_cs_prefix", kNoSpeculationDefence},
    {ModuleFlag, Refused, "kcfi*,cfguard,ehcontguard,eh-asynch,ms-hotpatch", "we add no such checks or tables"},
    {ModuleFlag, Refused, "ptrauth*,aarch64-elf-pauthabi-*,branch-protection-pauth-lr", kNoPointerSigning},
    {ModuleFlag, Harmless, "Objective-C *,Swift *", "it speaks only to Apple's linker"},

    {Bundle, Refused, "deopt,gc-live,gc-transition", "we write no stack maps for a managed runtime"},
    {Bundle, Refused, "funclet,preallocated,cfguardtarget", kForWindows},
    {Bundle, Refused, "ptrauth,deactivation-symbol", kNoPointerSigning},
    {Bundle, Refused, "kcfi", "we add no checks of a callee's type"},
    {Bundle, Refused, "clang.arc.attachedcall", "it belongs to Objective-C's runtime"},
    {Bundle, Refused, "convergencectrl", "convergence tokens are not compiled"},
    {Bundle, Refused, "*", "only llvm.assume, which it advises, may have a bundle that we do not know"},

    {Convention, Honoured, "ccc,x86_64_sysvcc,arm_aapcscc,arm_aapcs_vfpcc,ptx_kernel,ptx_device",
     "it is a target's name for its C convention, and stands for that on the others"},
    {Convention, Honoured, "tailcc", "the callee pops its arguments, so that every tail call is a jump"},
    {Convention, Honoured, "coldcc,preserve_mostcc", "the callee keeps the further registers"},
    {Convention, Harmless, "fastcc", "it promises no ABI, so it is the C convention"},
    {Convention, Refused, "*", "our targets have only the C convention and its near kin"},

    // These are of an empty template. Selection reads the constraints of any other.
    {Constraint, Honoured, "tied output", "it gets its input, in a register or through its pointer"},
    {Constraint, Honoured, "stack pointer output", "it gets the stack pointer"},
    {Constraint, Harmless, "output", "an empty template leaves it unspecified"},
    {Constraint, Harmless, "input,clobber", "an empty template reads and changes nothing, and stays a barrier"},
    {Constraint, Refused, "named register output", "it reads a register or a flag that nothing has set"},

    {Feature, Honoured, "-sse,-sse2,-x87,-neon,-d32,-fp-armv8,-fp64,-vfp*,+soft-float,+strict-align,+reserve-*",
     "the code does without, and a function that cannot is refused"},
    {Feature, Honoured, "+avx*", "a function whose ABI needs its registers is refused"},
    {Feature, Harmless, "+fix-cortex-*", "the linker has the same remedy"},
    {Feature, Refused, "+retpoline*,+lvi-*,+seses,+harden-sls-*", kNoSpeculationDefence},
    {Feature, Refused,
     "+execute-only,+long-calls,+no-movt,+tagged-globals,+call-saved-*,+tpidr-el*,+tpidrro-el0,+read-tp-tpidrurw,"
     "+read-tp-tpidrprw,+rwpi,+ropi",
     "we have no such form of the code"},
};

bool matches(std::string_view pattern, std::string_view name, std::string_view value) {
  if (pattern.ends_with('*')) {
    return name.starts_with(pattern.substr(0, pattern.size() - 1));
  }
  if (!pattern.starts_with(name)) {
    return false;
  }
  const std::string_view rest = pattern.substr(name.size());
  return rest.empty() || (rest[0] == '=' && rest.substr(1) == value);
}

// By their first letter, in the table's order.
using PatternIndex = std::array<std::vector<std::pair<std::string_view, const Treatment*>>, 64>;

size_t bucketOf(std::string_view name) {
  return name.empty() ? 0 : static_cast<uint8_t>(name[0]) % std::tuple_size_v<PatternIndex>;
}

PatternIndex indexPatterns() {
  PatternIndex index;
  for (const Treatment& treatment : kTreatments) {
    for (std::string_view rest = treatment.names; !rest.empty();) {
      const std::string_view pattern = takeUntil(rest, ',');
      for (auto& bucket :
           pattern == "*" ? std::span(index).subspan(0) : std::span(index).subspan(bucketOf(pattern), 1)) {
        bucket.emplace_back(pattern, &treatment);
      }
    }
  }
  return index;
}

}  // namespace

std::span<const Treatment> allTreatments() {
  return kTreatments;
}

const Treatment* findTreatment(Subject subject, std::string_view name, std::string_view value) {
  static const PatternIndex index = indexPatterns();
  for (const auto& [pattern, treatment] : index[bucketOf(name)]) {
    if (treatment->subject == subject && matches(pattern, name, value)) {
      return treatment;
    }
  }
  return nullptr;
}

const Treatment* findTreatment(const Module& module, Subject subject, const AttributeEntry& attribute) {
  return findTreatment(subject, module.nameOf(attribute), module.strings[attribute.argument]);
}

bool isRefused(const Module& module, const Treatment* treatment) {
  return treatment != nullptr && treatment->verdict == Refused &&
         (treatment->unlessDeclared.empty() || !module.findGlobal(treatment->unlessDeclared));
}

}  // namespace passlens
