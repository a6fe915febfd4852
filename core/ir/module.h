// A module: its globals, and the stores that its functions share.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/ir/attributes.h"
#include "core/ir/constants.h"
#include "core/ir/data_layout.h"
#include "core/ir/intrinsics.h"
#include "core/ir/metadata.h"
#include "core/ir/platform.h"
#include "core/ir/types.h"
#include "core/ir/written_numbers.h"

namespace passlens {

class Function;

enum class GlobalKind : uint8_t { Variable, Function, Alias, IFunc };
enum class Linkage : uint8_t {
  External,
  Private,
  Internal,
  AvailableExternally,
  LinkOnce,
  LinkOnceOdr,
  Weak,
  WeakOdr,
  Common,
  Appending,
  ExternalWeak,
};
enum class Visibility : uint8_t { Default, Hidden, Protected };
enum class DllStorage : uint8_t { None, Import, Export };
enum class ThreadLocalModel : uint8_t { None, GeneralDynamic, LocalDynamic, InitialExec, LocalExec };
enum class UnnamedAddress : uint8_t { None, Local, Global };
// Whether a declaration is as the text wrote it, made up for a name that it only uses, or brought up to date.
enum class GlobalOrigin : uint8_t { Written, Assumed, Upgraded };
enum class ComdatSelection : uint8_t { Any, ExactMatch, Largest, NoDeduplicate, SameSize };

// Calling conventions have LLVM's numbers.
constexpr uint32_t kCConvention = 0;
constexpr uint32_t kFastConvention = 8;
constexpr uint32_t kColdConvention = 9;
constexpr uint32_t kPreserveMostConvention = 14;
constexpr uint32_t kTailConvention = 18;
constexpr uint32_t kArmAapcsConvention = 67;
constexpr uint32_t kArmAapcsVfpConvention = 68;
constexpr uint32_t kPtxKernelConvention = 71;
constexpr uint32_t kPtxDeviceConvention = 72;
constexpr uint32_t kX86SystemVConvention = 78;
constexpr uint32_t kWin64Convention = 79;

struct Comdat {
  StringId name;
  ComdatSelection selection = ComdatSelection::Any;
};

struct Global {
  GlobalKind kind = GlobalKind::Variable;
  Linkage linkage = Linkage::External;
  Visibility visibility = Visibility::Default;
  DllStorage dllStorage = DllStorage::None;
  ThreadLocalModel threadLocal = ThreadLocalModel::None;
  UnnamedAddress unnamedAddress = UnnamedAddress::None;
  Intrinsic intrinsic = Intrinsic::None;
  GlobalOrigin origin = GlobalOrigin::Written;
  bool dsoLocal = false;
  bool isConstant = false;
  bool externallyInitialized = false;
  bool erased = false;
  // The module has the flag "SemanticInterposition", and this is not `dso_local`.
  bool isPreemptible = false;
  // Absent for a numbered global.
  StringId name;
  // What a variable holds, or a function's type.
  TypeId valueType;
  // The Global constant that names it.
  ValueId address;
  // A variable's initializer, an alias's target or an ifunc's resolver.
  ValueId initializer;
  // In bytes; 0 if none is stated.
  uint64_t alignment = 0;
  StringId section;
  ComdatId comdat;
  AttachmentsId attachments;
  AttributeListId attributes;
  uint32_t callingConvention = kCConvention;
  ValueId personality;
  ValueId prefixData;
  ValueId prologueData;
  StringId collector;
  StringId partition;
  // A variable's code model and sanitizer marks, as text.
  StringId carriedProperties;
  // Among the assumed declarations, its place in the printed module.
  uint32_t assumedRank = 0;
  // Where a function would compute something else on the target than on the platform that it was made for; else 0.
  uint32_t foreignLine = 0;
  uint32_t line = 0;

  bool hasLocalLinkage() const { return linkage == Linkage::Private || linkage == Linkage::Internal; }
  // The module need not keep its definition if nothing here uses it.
  bool isOptional() const {
    return hasLocalLinkage() || (linkage >= Linkage::AvailableExternally && linkage <= Linkage::LinkOnceOdr);
  }
  bool hasWeakLinkage() const {
    return linkage == Linkage::LinkOnce || linkage == Linkage::Weak || linkage == Linkage::Common ||
           linkage == Linkage::ExternalWeak;
  }
  // The linker or the loader may pick another definition, which can behave differently.
  bool isInterposable() const { return hasWeakLinkage() || isPreemptible; }
  // It is in the same linked object as the code that names it.
  bool isDsoLocal() const { return dsoLocal || hasLocalLinkage() || visibility != Visibility::Default; }
};

struct OperandBundle {
  StringId tag;
  uint32_t operandCount = 0;

  bool operator==(const OperandBundle&) const = default;
};

// All that a call says besides its operands.
struct CallInfo {
  TypeId functionType;
  AttributeListId attributes;
  uint32_t callingConvention = kCConvention;
  uint32_t argumentCount = 0;
  std::vector<OperandBundle> bundles;

  bool operator==(const CallInfo&) const = default;
};

// A line of `module asm`, and the input line that gives it.
struct AssemblyLine {
  std::string text;
  uint32_t line = 0;
};

// An entry of `!llvm.module.flags`. A value that is a number has its digits as `text` too.
struct ModuleFlag {
  std::string_view name;
  std::string text;
  uint64_t number = 0;
  uint32_t line = 0;
};

// What a front end has built into IR for another platform than the target's.
struct ForeignOrigin {
  // The triple in quotes, or words for the data layout. Empty for the target's own IR.
  std::string name;
  // "target-cpu" and "target-features" speak of another processor.
  bool hasOtherCpu = false;
  bool hasOtherVariadicList = false;
  // What a function that has a `foreignLine` depends on there, such as "its byte order".
  std::string dependence;
};

// What can be copied as it stands.
struct ModuleContents {
  StringPool strings;
  TypeStore types;
  ConstantStore constants{types, strings};
  DataLayout layout{types};
  // The target's own, for passing arguments. `layout` differs from it where the IR has another's offsets built in.
  DataLayout abiLayout{types};
  AttributeStore attributes;
  MetadataStore metadata;
  WrittenNumbers<MetadataId> metadataNumbers;
  WrittenNumbers<AttributeSetId> attributeGroupNumbers;
  // Growth invalidates references, and `addGlobal` and the `declare` methods make it grow.
  IdVector<GlobalId, Global> globals;
  IdVector<ComdatId, Comdat> comdats;
  std::string sourceFileName;
  std::string dataLayoutText;
  std::string triple;
  std::vector<AssemblyLine> moduleAssembly;
  ForeignOrigin foreignOrigin;
  // For the interpreter, that of `triple`.
  Platform platform;

 protected:
  IntegerMap<GlobalId> globalsByName_;
  std::vector<CallInfo> callInfos_;
  HashIndex callInfoIndex_;
  std::vector<std::vector<uint32_t>> indexLists_;
  HashIndex indexListIndex_;
  IntegerMap<GlobalId> intrinsicsBySignature_;
};

class Module : public ModuleContents {
 public:
  Module();
  // A deep copy, in which every id means the same.
  Module(const Module& other);
  Module& operator=(const Module&) = delete;
  ~Module();

  // Fills in `address` and `intrinsic`. The name must be free.
  GlobalId addGlobal(Global global, uint32_t addressSpace = 0);
  // The caller has removed its uses.
  void eraseGlobal(GlobalId global);
  GlobalId findGlobal(StringId name) const { return name ? globalsByName_.lookup(name.index) : GlobalId(); }
  GlobalId findGlobal(std::string_view name) const { return findGlobal(strings.find(name)); }
  std::string_view name(GlobalId global) const { return strings[globals[global].name]; }
  // The global that a value is the plain address of, or no id.
  GlobalId asGlobal(ValueId value) const {
    return constants.is(value, ConstantKind::Global) ? constants.globalOf(value) : GlobalId();
  }
  bool isDeclaration(GlobalId global) const { return !globals[global].initializer && body(global) == nullptr; }

  std::string_view nameOf(const AttributeEntry& attribute) const {
    return attribute.name ? strings[attribute.name] : attributeName(attribute.kind);
  }
  // The argument of a quoted attribute, or of a keyword that `Attribute` lacks. It is empty where there is none.
  std::optional<std::string_view> attributeText(AttributeSetId set, std::string_view name) const;
  std::optional<std::string_view> attributeText(GlobalId global, std::string_view name) const {
    return attributeText(attributes.ofFunction(globals[global].attributes), name);
  }
  std::vector<ModuleFlag> flags() const;
  // With no name where the module lacks it.
  ModuleFlag flag(std::string_view name) const;

  // The global of this name, declared as an external function first if there is none.
  GlobalId declareFunction(std::string_view name, TypeId functionType);
  GlobalId declareIntrinsic(Intrinsic intrinsic, TypeId functionType);
  // The full name of an intrinsic of this type, such as "llvm.smax.v4i32".
  std::string intrinsicName(Intrinsic intrinsic, TypeId functionType) const;
  std::string mangleType(TypeId type) const;

  // Null for a declaration. Bodies never move.
  Function* body(GlobalId global) const {
    return global.index < bodies_.size() ? bodies_[global.index].get() : nullptr;
  }
  // A body with its arguments and no blocks.
  Function& createBody(GlobalId global);
  void dropBody(GlobalId global);
  // Gives the one that it had.
  std::unique_ptr<Function> exchangeBody(GlobalId global, std::unique_ptr<Function> body);
  // For text that has gained or lost lines: all that comes after this line moves.
  void shiftLinesAfter(uint32_t line, int32_t distance);

  // The `detail` of a call, and of an extractvalue or insertvalue.
  uint32_t internCallInfo(const CallInfo& info);
  const CallInfo& callInfo(uint32_t detail) const { return callInfos_[detail]; }
  std::span<const CallInfo> callInfos() const { return callInfos_; }
  uint32_t internIndices(std::span<const uint32_t> indices);
  std::span<const uint32_t> indices(uint32_t detail) const { return indexLists_[detail]; }

  // The integer type as wide as a pointer.
  TypeId pointerSizedInteger(uint32_t addressSpace = 0) { return types.integer(layout.pointerBits(addressSpace)); }

 private:
  std::vector<std::unique_ptr<Function>> bodies_;
};

}  // namespace passlens
