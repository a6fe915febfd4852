#include "core/ir/library_table.h"

#include <algorithm>

#include "core/ir/library.h"
#include "core/support/text.h"

namespace passlens {
namespace {

using enum LibraryEffect;
using enum LibraryFunction;

constexpr LibraryEntry kLibrary[] = {
    {"memcpy", "pWrz", Arguments, Memcpy},
    {"mempcpy", "pWrz", Arguments, Mempcpy},
    {"memmove", "pWrz", Arguments, Memmove},
    {"memset", "pWiz", Arguments, Memset},
    {"bzero", "vwz", Arguments, Bzero},
    {"memcmp,bcmp", "irrz", Arguments, Memcmp},
    {"memchr", "pRiz", Arguments, Memchr},
    {"memrchr", "pRiz", Arguments},
    {"strlen", "zr", Arguments, Strlen},
    {"strnlen", "zrz", Arguments, Strnlen},
    {"wcslen", "zr", Arguments},
    {"strcmp", "irr", Arguments, Strcmp},
    {"strncmp", "irrz", Arguments, Strncmp},
    {"strchr", "pRi", Arguments, Strchr},
    {"strrchr", "pRi", Arguments, Strrchr},
    {"strstr", "pRr", Arguments, Strstr},
    {"strspn", "zrr", Arguments, Strspn},
    {"strcspn", "zrr", Arguments, Strcspn},
    {"strpbrk", "pRr", Arguments, Strpbrk},
    {"strcpy", "pWr", Arguments, Strcpy},
    {"stpcpy", "pWr", Arguments, Stpcpy},
    {"strncpy", "pWrz", Arguments, Strncpy},
    {"stpncpy", "pWrz", Arguments},
    {"strcat", "pUr", Arguments, Strcat},
    {"strncat", "pUrz", Arguments},

    {"printf", "ir.", Stream, Printf},
    {"fprintf", "iur.", Stream, Fprintf},
    {"sprintf", "iwr.", Stream, Sprintf},
    {"snprintf", "iwzr.", Stream, Snprintf},
    {"puts", "ir", Stream, Puts},
    {"fputs", "iru", Stream, Fputs},
    {"fwrite", "zrzzu", Stream, Fwrite},
    {"putchar", "ii", Stream},
    {"fputc,putc", "iiu", Stream},
    {"fgetc,getc", "iu", Stream},
    {"fread", "zuzzu", Stream},
    {"fflush", "iu", Stream},
    {"sscanf,__isoc99_sscanf,__isoc23_sscanf", "irr.", Stream},
    // These read the locale.
    {"atoi,atol,atoll", "nr", Stream},
    {"strtol,strtoll,strtoimax", "nRwi", Stream},
    {"strtoul,strtoull,strtoumax", "nRwi", Stream},
    {"__isoc23_strtol,__isoc23_strtoll,__isoc23_strtoimax", "nRwi", Stream},
    {"__isoc23_strtoul,__isoc23_strtoull,__isoc23_strtoumax", "nRwi", Stream},
    {"_exit,_Exit", "vi", Unknown},
    {"__cxa_thread_atexit,_tlv_atexit", "i*", Unknown},

    {"malloc", "az", Heap, Malloc},
    {"calloc", "azz", Heap, Calloc},
    {"aligned_alloc", "azz", Heap, AlignedAlloc},
    {"realloc", "auz", Heap, Realloc},
    {"strdup", "ar", Heap, Strdup},
    {"strndup", "arz", Heap, Strdup},
    {"free", "vu", Heap, Free},
    // A program may replace these, so only a call that is marked `builtin` counts.
    {"_Znwm,_Znam,_Znwj,_Znaj,_ZnwmRKSt9nothrow_t,_ZnamRKSt9nothrow_t,_ZnwjRKSt9nothrow_t,_ZnajRKSt9nothrow_t", "pz*",
     Unknown, New},
    {"_ZnwmSt11align_val_t,_ZnamSt11align_val_t,_ZnwjSt11align_val_t,_ZnajSt11align_val_t", "pzz", Unknown, AlignedNew},
    {"_ZdlPv,_ZdaPv,_ZdlPvm,_ZdaPvm,_ZdlPvj,_ZdaPvj,_ZdlPvSt11align_val_t,_ZdaPvSt11align_val_t,"
     "_ZdlPvmSt11align_val_t,_ZdaPvmSt11align_val_t,_ZdlPvjSt11align_val_t,_ZdaPvjSt11align_val_t",
     "vp*", Unknown, Delete},

    {"abs,labs,llabs", "nn", Arguments, Abs},
    {"isdigit", "ii", Arguments, IsDigit},
    {"isascii", "ii", Arguments, IsAscii},
    {"toascii", "ii", Arguments, ToAscii},

    {"fabs,fabsf", "ff", Arguments, Math, Intrinsic::FAbs},
    {"copysign,copysignf", "fff", Arguments, Math, Intrinsic::CopySign},
    {"floor,floorf", "ff", Arguments, Math, Intrinsic::Floor},
    {"ceil,ceilf", "ff", Arguments, Math, Intrinsic::Ceil},
    {"trunc,truncf", "ff", Arguments, Math, Intrinsic::Trunc},
    {"round,roundf", "ff", Arguments, Math, Intrinsic::Round},
    {"fmin,fminf", "fff", Arguments, Math, Intrinsic::MinNum},
    {"fmax,fmaxf", "fff", Arguments, Math, Intrinsic::MaxNum},
    {"sqrt,sqrtf", "ff", Errno, Math, Intrinsic::Sqrt},
    {"pow,powf", "fff", Errno, Math, Intrinsic::Pow},
    {"exp,expf", "ff", Errno, Math, Intrinsic::Exp},
    {"exp2,exp2f", "ff", Errno, Math, Intrinsic::Exp2},
    {"log,logf", "ff", Errno, Math, Intrinsic::Log},
    {"log2,log2f", "ff", Errno, Math, Intrinsic::Log2},
    {"log10,log10f", "ff", Errno, Math, Intrinsic::Log10},
    {"sin,sinf", "ff", Errno, Math, Intrinsic::Sin},
    {"cos,cosf", "ff", Errno, Math, Intrinsic::Cos},
    {"tan,tanf", "ff", Errno, Math, Intrinsic::Tan},
    {"asin,asinf", "ff", Errno, Math, Intrinsic::Asin},
    {"acos,acosf", "ff", Errno, Math, Intrinsic::Acos},
    {"atan,atanf", "ff", Errno, Math, Intrinsic::Atan},
    {"atan2,atan2f", "fff", Errno, Math, Intrinsic::Atan2},
    {"sinh,sinhf", "ff", Errno, Math, Intrinsic::Sinh},
    {"cosh,coshf", "ff", Errno, Math, Intrinsic::Cosh},
    {"tanh,tanhf", "ff", Errno, Math, Intrinsic::Tanh},
};

struct NamedEntry {
  std::string_view name;
  const LibraryEntry* entry;

  bool operator<(std::string_view other) const { return name < other; }
};

std::vector<NamedEntry> sortByName() {
  std::vector<NamedEntry> sorted;
  for (const LibraryEntry& entry : kLibrary) {
    for (std::string_view names = entry.names; !names.empty();) {
      const std::string_view name = takeUntil(names, ',');
      sorted.insert(std::lower_bound(sorted.begin(), sorted.end(), name), {name, &entry});
    }
  }
  return sorted;
}

// No id where the letter allows several.
TypeId typeOfLetter(const Module& module, char letter, std::string_view name) {
  switch (letter) {
    case 'v':
      return kVoid;
    case 'i':
      return kI32;
    case 'z':
      return module.layout.pointerBits() == 64 ? kI64 : kI32;
    case 'n':
      return {};
    case 'f':
      return name.ends_with('f') ? kFloat : kDouble;
    default:
      return kPointer;
  }
}

bool hasSignature(const Module& module, TypeId functionType, std::string_view signature, std::string_view name) {
  const std::span<const TypeId> parameters = module.types.members(functionType);
  const bool isOpen = signature.ends_with('*');
  const bool isVariadic = signature.ends_with('.');
  signature.remove_suffix(isOpen || isVariadic ? 1 : 0);
  if (isVariadic != module.types[functionType].variadic || parameters.size() + 1 < signature.size() ||
      (!isOpen && parameters.size() + 1 != signature.size())) {
    return false;
  }
  for (size_t index = 0; index < signature.size(); ++index) {
    const TypeId type = index == 0 ? module.types.result(functionType) : parameters[index - 1];
    const TypeId expected = typeOfLetter(module, signature[index], name);
    if (expected ? type != expected : !module.types.isInteger(type)) {
      return false;
    }
  }
  return true;
}

// Of the kinds of `memory`.
uint32_t effectsOfLetter(char letter) {
  switch (letter) {
    case 'r':
    case 'R':
      return kReadsArguments;
    case 'w':
    case 'W':
      return kWritesArguments;
    case 'u':
    case 'U':
      return kReadsArguments | kWritesArguments;
    default:
      return 0;
  }
}

}  // namespace

const LibraryEntry* findLibraryEntry(std::string_view name) {
  static const std::vector<NamedEntry> sorted = sortByName();
  const auto found = std::lower_bound(sorted.begin(), sorted.end(), name);
  return found != sorted.end() && found->name == name ? found->entry : nullptr;
}

const LibraryEntry* libraryEntryOf(const Module& module, GlobalId function) {
  const Global& global = module.globals[function];
  if (global.kind != GlobalKind::Function || global.erased || global.intrinsic != Intrinsic::None ||
      !module.isDeclaration(function)) {
    return nullptr;
  }
  const std::string_view name = module.name(function);
  const LibraryEntry* entry = findLibraryEntry(name);
  return entry != nullptr && hasSignature(module, global.valueType, entry->signature, name) ? entry : nullptr;
}

const LibraryEntry* libraryEntryOfCall(const Function& function, ValueId call) {
  const GlobalId callee = function.calledFunction(call);
  const LibraryEntry* entry = callee ? libraryEntryOf(function.module(), callee) : nullptr;
  const CallInfo& info = function.callInfo(call);
  const bool isPlain = entry != nullptr && info.bundles.empty() &&
                       info.callingConvention == function.module().globals[callee].callingConvention &&
                       !libraryCallee(function, call).empty();
  return isPlain ? entry : nullptr;
}

// A name that `globaldce` has erased still counts, so that the answer does not depend on how others were optimized.
bool namesErrno(const Module& module) {
  for (const char* reader : {"__errno_location", "errno", "__errno", "__error", "_errno", "perror"}) {
    const StringId name = module.strings.find(reader);
    if (name && (module.findGlobal(name) || std::any_of(module.globals.begin(), module.globals.end(),
                                                        [&](const Global& global) { return global.name == name; }))) {
      return true;
    }
  }
  return false;
}

bool addLibraryAttributes(Module& module, GlobalId function, const LibraryEntry& entry) {
  if (entry.effect == Unknown) {
    return false;
  }
  AttributeStore& store = module.attributes;
  Global& global = module.globals[function];
  AttributeList list = store.list(global.attributes);
  const auto add = [&](AttributeSetId& set, Attribute attribute) {
    set = store.has(set, attribute) ? set : store.with(set, {.kind = attribute});
  };
  uint32_t effects = entry.effect == Errno  ? kWritesInaccessible
                     : entry.effect == Heap ? kReadsInaccessible | kWritesInaccessible
                                            : 0;
  list.parameters.resize(module.types.members(global.valueType).size());
  for (size_t index = 0; index < list.parameters.size(); ++index) {
    const char letter = entry.signature[index + 1];
    const uint32_t access = effectsOfLetter(letter);
    AttributeSetId& set = list.parameters[index];
    effects |= access;
    if (access != 0 && letter >= 'a') {
      add(set, Attribute::Captures);
    }
    const bool isStated = store.has(set, Attribute::ReadNone) || store.has(set, Attribute::ReadOnly) ||
                          store.has(set, Attribute::WriteOnly);
    if (!isStated && (access == kReadsArguments || access == kWritesArguments)) {
      add(set, access == kReadsArguments ? Attribute::ReadOnly : Attribute::WriteOnly);
    }
  }
  const bool hasKnownEffects =
      entry.effect == Arguments || entry.function == Free || (entry.effect != Stream && !namesErrno(module));
  const std::pair<bool, AttributeEntry> facts[] = {
      {hasKnownEffects, {.kind = Attribute::Memory, .number = effects}},
      {entry.function != Free && entry.function != Realloc, {.kind = Attribute::NoFree}},
      {true, {.kind = Attribute::NoUnwind}},
      {entry.effect != Stream, {.kind = Attribute::WillReturn}}};
  SmallVector<AttributeEntry, 16> entries(store.entries(list.function));
  for (const auto& [holds, fact] : facts) {
    if (holds && !store.has(list.function, fact.kind)) {
      entries.push_back(fact);
    }
  }
  list.function = store.internSet(entries);
  if (entry.signature[0] == 'a') {
    add(list.result, Attribute::NoAlias);
  }
  const AttributeListId inferred = store.internList(list);
  return std::exchange(global.attributes, inferred) != inferred;
}

GlobalId declareLibraryFunction(Function& caller, std::string_view name) {
  Module& module = caller.module();
  if (!mayIntroduceCall(caller, name)) {
    return {};
  }
  if (const GlobalId known = module.findGlobal(name)) {
    return libraryEntryOf(module, known) != nullptr ? known : GlobalId();
  }
  const LibraryEntry& entry = *findLibraryEntry(name);
  SmallVector<TypeId> parameters;
  for (const char letter : entry.signature.substr(1)) {
    parameters.push_back(typeOfLetter(module, letter, name));
  }
  const GlobalId declared =
      module.declareFunction(name, module.types.function(typeOfLetter(module, entry.signature[0], name), parameters));
  addLibraryAttributes(module, declared, entry);
  return declared;
}

}  // namespace passlens
