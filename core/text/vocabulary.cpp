#include "core/text/vocabulary.h"

#include <algorithm>

#include "core/ir/opcodes.h"
#include "core/text/lexer.h"

namespace passlens {
namespace {

struct AttributeFamily {
  uint8_t places;
  AttributeSyntax syntax;
  std::string_view words;
};

constexpr uint8_t kOnValue = kOnParameter | kOnResult;

constexpr AttributeFamily kAttributeFamilies[] = {
    {kOnFunction, AttributeSyntax::Nothing,
     "alwaysinline argmemonly builtin cold convergent coro_elide_safe coro_only_destroy_when_complete "
     "disable_sanitizer_instrumentation fn_ret_thunk_extern hot hybrid_patchable inaccessiblememonly "
     "inaccessiblemem_or_argmemonly inlinehint jumptable minsize mustprogress naked nobuiltin nocallback nocf_check "
     "nocreateundeforpoison nodivergencesource noduplicate noimplicitfloat noinline nomerge nonlazybind nooutline "
     "noprofile norecurse noredzone noreturn nosanitize_bounds nosanitize_coverage nosync nounwind "
     "null_pointer_is_valid optdebug optforfuzzing optnone optsize presplitcoroutine returns_twice safestack "
     "sanitize_address sanitize_alloc_token sanitize_hwaddress sanitize_memory sanitize_memtag "
     "sanitize_numerical_stability sanitize_realtime sanitize_realtime_blocking sanitize_thread sanitize_type "
     "shadowcallstack skipprofile speculatable speculative_load_hardening ssp sspreq sspstrong strictfp willreturn"},
    {kOnFunction, AttributeSyntax::Text, "allockind allocsize memory uwtable vscale_range"},
    {kOnFunction | kOnParameter, AttributeSyntax::Nothing, "nofree readnone readonly writeonly"},
    {kOnFunction | kOnParameter, AttributeSyntax::Type, "preallocated"},
    {kOnFunction | kOnValue, AttributeSyntax::Number, "align alignstack"},
    {kOnValue, AttributeSyntax::Nothing, "inreg noalias noext nonnull noundef signext zeroext"},
    {kOnValue, AttributeSyntax::Number, "dereferenceable dereferenceable_or_null"},
    {kOnValue, AttributeSyntax::Text, "nofpclass range"},
    {kOnParameter, AttributeSyntax::Nothing,
     "allocalign allocptr dead_on_return dead_on_unwind immarg nest nocapture returned swiftasync swifterror "
     "swiftself writable"},
    {kOnParameter, AttributeSyntax::Type, "byref byval elementtype inalloca sret"},
    {kOnParameter, AttributeSyntax::Text, "captures initializes"},
};

struct ConventionRun {
  uint32_t first;
  std::string_view words;
};

constexpr ConventionRun kConventionRuns[] = {
    {0, "ccc"},
    {8,
     "fastcc coldcc ghccc - - anyregcc preserve_mostcc preserve_allcc swiftcc cxx_fast_tlscc tailcc cfguard_checkcc "
     "swifttailcc preserve_nonecc"},
    {64,
     "x86_stdcallcc x86_fastcallcc arm_apcscc arm_aapcscc arm_aapcs_vfpcc msp430_intrcc x86_thiscallcc ptx_kernel "
     "ptx_device - - spir_func spir_kernel intel_ocl_bicc x86_64_sysvcc win64cc x86_vectorcallcc hhvmcc hhvm_ccc "
     "x86_intrcc avr_intrcc avr_signalcc - amdgpu_vs amdgpu_gs amdgpu_ps amdgpu_cs amdgpu_kernel x86_regcallcc "
     "amdgpu_hs - amdgpu_ls amdgpu_es aarch64_vector_pcs aarch64_sve_vector_pcs - amdgpu_gfx - "
     "aarch64_sme_preservemost_from_x0 aarch64_sme_preservemost_from_x2 amdgpu_cs_chain amdgpu_cs_chain_preserve "
     "m68k_rtdcc graalcc - - riscv_vector_cc aarch64_sme_preservemost_from_x1"},
    {124, "amdgpu_gfx_whole_wave cheriot_compartmentcallcc cheriot_compartmentcalleecc cheriot_librarycallcc"},
};

}  // namespace

void WordTable::add(std::string_view words) {
  while (!words.empty()) {
    const std::string_view word = words.substr(0, words.find(' '));
    words.remove_prefix(std::min(word.size() + 1, words.size()));
    const uint64_t hash = wordHash(word);
    if (word != "-" && find(hash) == kAbsent) {
      index_.insert(hash, size());
    }
    words_.push_back(word == "-" ? std::string_view() : word);
    hashes_.push_back(hash);
  }
}

Vocabulary::Vocabulary()
    : simpleTypes("void label metadata token x86_amx half bfloat float double x86_fp80 fp128 ppc_fp128"),
      flags("nuw nsw exact disjoint nneg samesign inbounds nnan ninf nsz arcp contract afn reassoc volatile weak"),
      orderings("- unordered monotonic acquire release acq_rel seq_cst"),
      atomicOperations(
          "xchg add sub and nand or xor max min umax umin fadd fsub fmax fmin fmaximum fminimum uinc_wrap udec_wrap "
          "usub_cond usub_sat"),
      linkages(
          "external private internal available_externally linkonce linkonce_odr weak weak_odr common appending "
          "extern_weak"),
      visibilities("default hidden protected"),
      dllStorages("- dllimport dllexport"),
      threadLocalModels("- - localdynamic initialexec localexec"),
      unnamedAddresses("- local_unnamed_addr unnamed_addr"),
      comdatSelections("any exactmatch largest nodeduplicate samesize"),
      assemblyFlags("sideeffect alignstack inteldialect unwind"),
      memoryAccesses("none read write readwrite"),
      debugRecords("dbg_value dbg_declare dbg_declare_value dbg_assign dbg_label"),
      specializedNodes(
          "DIAssignID DIBasicType DICommonBlock DICompileUnit DICompositeType DIDerivedType DIEnumerator DIExpression "
          "DIFile DIFixedPointType DIGenericSubrange DIGlobalVariable DIGlobalVariableExpression DIImportedEntity "
          "DILabel DILexicalBlock DILexicalBlockFile DILocalVariable DILocation DIMacro DIMacroFile DIModule "
          "DINamespace DIObjCProperty DIStringType DISubprogram DISubrange DISubrangeType DISubroutineType "
          "DITemplateTypeParameter DITemplateValueParameter GenericDINode") {
  for (uint8_t code = 0; code < kOpcodeCount && isInstructionOpcode(static_cast<Opcode>(code)); ++code) {
    opcodes.add(opcodeName(static_cast<Opcode>(code)));
  }
  for (uint8_t code = 0; static_cast<Predicate>(code) <= Predicate::Sle; ++code) {
    const auto predicate = static_cast<Predicate>(code);
    (predicate < Predicate::Eq ? floatPredicates : integerPredicates).add(predicateName(predicate));
  }
  for (const ConventionRun& run : kConventionRuns) {
    while (conventions.size() < run.first) {
      conventions.add("-");
    }
    conventions.add(run.words);
  }
  for (const AttributeFamily& family : kAttributeFamilies) {
    attributes.add(family.words);
    attributeRules.resize(attributes.size(), {Attribute::Other, family.places, family.syntax});
  }
  for (uint8_t code = 0; static_cast<Attribute>(code) < Attribute::Other; ++code) {
    const auto kind = static_cast<Attribute>(code);
    attributeRules[attributes.find(wordHash(attributeName(kind)))].kind = kind;
  }
}

const Vocabulary& vocabulary() {
  static const Vocabulary instance;
  return instance;
}

}  // namespace passlens
