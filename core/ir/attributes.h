// Attributes of functions, results, parameters and calls. Sets and lists are interned; no id means an empty one.
#pragma once

#include <span>
#include <vector>

#include "core/ir/ids.h"

namespace passlens {

// The attributes that the compiler acts on. The rest are `Other`, and are carried along by name.
// clang-format off
#define PASSLENS_ATTRIBUTES(X) \
  X(Align, "align") X(AlignStack, "alignstack") X(AlwaysInline, "alwaysinline") X(ByRef, "byref") X(ByVal, "byval") \
  X(Captures, "captures") X(Cold, "cold") X(Convergent, "convergent") X(Dereferenceable, "dereferenceable") \
  X(DereferenceableOrNull, "dereferenceable_or_null") X(ElementType, "elementtype") X(ImmediateArgument, "immarg") \
  X(InAlloca, "inalloca") X(InlineHint, "inlinehint") X(InRegister, "inreg") X(Memory, "memory") \
  X(MinSize, "minsize") X(MustProgress, "mustprogress") X(Naked, "naked") X(Nest, "nest") X(NoAlias, "noalias") \
  X(NoBuiltin, "nobuiltin") X(NoDuplicate, "noduplicate") X(NoFpClass, "nofpclass") X(NoFree, "nofree") \
  X(NoInline, "noinline") X(NoMerge, "nomerge") X(NonNull, "nonnull") X(NoRecurse, "norecurse") \
  X(NoRedZone, "noredzone") X(NoReturn, "noreturn") X(NoSync, "nosync") X(NoUndef, "noundef") \
  X(NoUnwind, "nounwind") X(NullPointerIsValid, "null_pointer_is_valid") X(OptimizeNone, "optnone") \
  X(OptimizeSize, "optsize") X(Preallocated, "preallocated") X(Range, "range") X(ReadNone, "readnone") \
  X(ReadOnly, "readonly") X(Returned, "returned") X(ReturnsTwice, "returns_twice") X(SignExtend, "signext") \
  X(Speculatable, "speculatable") X(StrictFp, "strictfp") X(StructReturn, "sret") X(SwiftAsync, "swiftasync") \
  X(SwiftError, "swifterror") X(SwiftSelf, "swiftself") X(UnwindTable, "uwtable") X(WillReturn, "willreturn") \
  X(WriteOnly, "writeonly") X(ZeroExtend, "zeroext")
// clang-format on

enum class Attribute : uint8_t {
#define PASSLENS_ENUMERATOR(name, text) name,
  PASSLENS_ATTRIBUTES(PASSLENS_ENUMERATOR)
#undef PASSLENS_ENUMERATOR
      Other,
  // Written "name" or "name"="argument".
  Quoted,
};

// The `number` of a Memory attribute: what a call may do to memory that its arguments point to, and to other memory
// that the module can name or cannot.
constexpr uint32_t kReadsArguments = 1;
constexpr uint32_t kWritesArguments = 2;
constexpr uint32_t kReadsInaccessible = 4;
constexpr uint32_t kWritesInaccessible = 8;
constexpr uint32_t kReadsOther = 16;
constexpr uint32_t kWritesOther = 32;
constexpr uint32_t kReadsAnything = kReadsArguments | kReadsInaccessible | kReadsOther;
constexpr uint32_t kWritesAnything = kWritesArguments | kWritesInaccessible | kWritesOther;

struct AttributeEntry {
  Attribute kind = Attribute::Other;
  // Only for Other and Quoted.
  StringId name;
  // The text between the parentheses or after the equals sign, where `number` and `type` do not say it all.
  StringId argument;
  // Bytes for the alignments and `dereferenceable`; for Captures, 0 if nothing is captured.
  uint64_t number = 0;
  TypeId type;

  bool operator==(const AttributeEntry&) const = default;
};

struct AttributeList {
  AttributeSetId function;
  AttributeSetId result;
  std::vector<AttributeSetId> parameters;

  bool operator==(const AttributeList&) const = default;
};

std::string_view attributeName(Attribute attribute);

class AttributeStore {
 public:
  AttributeSetId internSet(std::span<const AttributeEntry> entries);
  AttributeListId internList(const AttributeList& list);
  // The set with this entry in place of any of its kind and name.
  AttributeSetId with(AttributeSetId set, const AttributeEntry& entry);
  AttributeSetId without(AttributeSetId set, Attribute attribute);

  std::span<const AttributeEntry> entries(AttributeSetId set) const {
    return set ? std::span<const AttributeEntry>(sets_[set].entries) : std::span<const AttributeEntry>();
  }
  bool has(AttributeSetId set, Attribute attribute) const {
    return set && ((sets_[set].kinds >> static_cast<uint8_t>(attribute)) & 1) != 0;
  }
  const AttributeEntry* find(AttributeSetId set, Attribute attribute) const {
    return has(set, attribute) ? &entryOf(set, attribute) : nullptr;
  }
  // One of the kinds Other and Quoted.
  const AttributeEntry* findNamed(AttributeSetId set, StringId name) const;

  AttributeList list(AttributeListId list) const { return list ? lists_[list] : AttributeList(); }
  AttributeSetId ofFunction(AttributeListId list) const { return list ? lists_[list].function : AttributeSetId(); }
  AttributeSetId ofResult(AttributeListId list) const { return list ? lists_[list].result : AttributeSetId(); }
  AttributeSetId ofParameter(AttributeListId list, uint32_t index) const {
    return list && index < lists_[list].parameters.size() ? lists_[list].parameters[index] : AttributeSetId();
  }

 private:
  struct Set {
    uint64_t kinds = 0;
    std::vector<AttributeEntry> entries;
  };

  const AttributeEntry& entryOf(AttributeSetId set, Attribute attribute) const;

  IdVector<AttributeSetId, Set> sets_;
  IdVector<AttributeListId, AttributeList> lists_;
  HashIndex setIndex_;
  HashIndex listIndex_;
};

}  // namespace passlens
