// A module: its globals, and the stores that its functions share.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/ir/attributes.h"
#include "core/ir/constants.h"
#include "core/ir/data_layout.h"
#include "core/ir/intrinsics.h"
#include "core/ir/metadata.h"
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
constexpr uint32_t kTailConvention = 18;
constexpr uint32_t kArmAapcsConvention = 67;
constexpr uint32_t kArmAapcsVfpConvention = 68;
constexpr uint32_t kPtxKernelConvention = 71;
constexpr uint32_t kPtxDeviceConvention = 72;
constexpr uint32_t kX86SystemVConvention = 78;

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
  uint32_t line = 0;

  bool hasLocalLinkage() const { return linkage == Linkage::Private || linkage == Linkage::Internal; }
  // The linker may pick another definition, which can behave differently.
  bool isInterposable() const {
    return linkage == Linkage::LinkOnce || linkage == Linkage::Weak || linkage == Linkage::Common ||
           linkage == Linkage::ExternalWeak;
  }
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

// What can be copied as it stands.
struct ModuleContents {
  StringPool strings;
  TypeStore types;
  ConstantStore constants{types, strings};
  DataLayout layout{types};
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

  // The `detail` of a call, and of an extractvalue or insertvalue.
  uint32_t internCallInfo(const CallInfo& info);
  const CallInfo& callInfo(uint32_t detail) const { return callInfos_[detail]; }
  uint32_t internIndices(std::span<const uint32_t> indices);
  std::span<const uint32_t> indices(uint32_t detail) const { return indexLists_[detail]; }

  // The integer type as wide as a pointer.
  TypeId pointerSizedInteger(uint32_t addressSpace = 0) { return types.integer(layout.pointerBits(addressSpace)); }

 private:
  std::vector<std::unique_ptr<Function>> bodies_;
};

}  // namespace passlens
