// The rules for globals, and the order in which a module is checked.
#include "core/verify/verifier.h"

#include "core/ir/typing.h"
#include "core/text/print/printer.h"
#include "core/verify/annotation_checks.h"
#include "core/verify/function_verifier.h"

namespace passlens {
namespace {

class GlobalVerifier {
 public:
  explicit GlobalVerifier(Module& module) : module_(module), bodies_(module) {}

  void verify() {
    for (const GlobalId id : module_.globals.ids()) {
      if (!module_.globals[id].erased) {
        current_ = id;
        checkGlobal(module_.globals[id]);
      }
    }
    checkModuleFlags(module_);
  }

 private:
  void require(bool holds, const char* rule) const {
    if (!holds) {
      failInvalid("'" + printGlobalName(module_, current_) + "' " + rule, module_.globals[current_].line);
    }
  }

  void checkGlobal(const Global& global) {
    const bool isDeclaration = module_.isDeclaration(current_);
    require(!isDeclaration || global.linkage == Linkage::External || global.linkage == Linkage::ExternalWeak,
            "is only declared, so its linkage must be external or extern_weak");
    require(isDeclaration || global.linkage != Linkage::ExternalWeak, "is defined, so it cannot be extern_weak");
    require(!global.hasLocalLinkage() ||
                (global.visibility == Visibility::Default && global.dllStorage == DllStorage::None),
            "is local, so it has no visibility or DLL storage");
    require(global.dllStorage != DllStorage::Import ||
                (!global.dsoLocal && (isDeclaration || global.linkage == Linkage::AvailableExternally)),
            "is dllimport, so it cannot be defined here or dso_local");
    require(!global.comdat || (!isDeclaration && global.linkage != Linkage::AvailableExternally),
            "is only declared, so it cannot be in a comdat");
    require(global.kind == GlobalKind::Variable ||
                (global.linkage != Linkage::Common && global.linkage != Linkage::Appending),
            "has a linkage that only variables can have");
    for (const ValueId constant : {global.initializer, global.personality, global.prefixData, global.prologueData}) {
      if (constant) {
        bodies_.checkConstant(constant, global.line);
      }
    }
    if (global.kind == GlobalKind::Variable) {
      checkVariable(global);
    } else if (global.kind == GlobalKind::Function) {
      checkFunction(global);
    } else {
      checkIndirection(global);
    }
  }

  void checkVariable(const Global& global) const {
    const TypeStore& types = module_.types;
    const TypeKind kind = types.kind(global.valueType);
    require(global.valueType.index > kX86Amx.index && kind != TypeKind::Function && kind != TypeKind::ScalableVector,
            "has a type that a variable cannot have");
    require(!global.initializer || module_.constants.type(global.initializer) == global.valueType,
            "has an initializer of another type than its own");
    require(!global.initializer || isSized(module_, global.valueType), "is defined, so its type must have a size");
    require(global.linkage != Linkage::Appending || kind == TypeKind::Array, "is appending, so it must be an array");
    require(global.linkage != Linkage::Common ||
                (module_.constants.isZero(global.initializer) && !global.isConstant && !global.comdat),
            "is common, so it must be zero, writable and in no comdat");
    const std::string_view name = module_.name(current_);
    const bool listsFunctions = name == "llvm.global_ctors" || name == "llvm.global_dtors";
    if (!global.initializer || (!listsFunctions && name != "llvm.used" && name != "llvm.compiler.used")) {
      return;
    }
    require(global.linkage == Linkage::Appending, "must be appending");
    const TypeId element = types.element(global.valueType);
    const std::span<const TypeId> fields = types.members(element);
    require(listsFunctions
                ? fields.size() == 3 && fields[0] == kI32 && types.isPointer(fields[1]) && types.isPointer(fields[2])
                : types.isPointer(element),
            listsFunctions ? "must be an array of { i32, ptr, ptr }" : "must be an array of pointers");
  }

  void checkFunction(const Global& global) {
    const AttributeStore& store = module_.attributes;
    const TypeId result = module_.types.result(global.valueType);
    const std::span<const TypeId> parameters = module_.types.members(global.valueType);
    checkAttributes(module_, global.attributes, result, parameters, global.line);
    const AttributeSetId attributes = store.ofFunction(global.attributes);
    require(!store.has(attributes, Attribute::OptimizeNone) || store.has(attributes, Attribute::NoInline),
            "is optnone, so it must be noinline");
    require(fitsIntrinsic(module_.types, global.intrinsic, global.valueType),
            "does not have the type of that intrinsic");
    const auto isForIntrinsics = [](TypeId type) { return type == kToken || type == kMetadata || type == kX86Amx; };
    for (uint32_t index = 0; index < parameters.size() && global.intrinsic == Intrinsic::None; ++index) {
      const AttributeSetId set = store.ofParameter(global.attributes, index);
      require(!isForIntrinsics(parameters[index]) && !store.has(set, Attribute::ImmediateArgument) &&
                  !store.has(set, Attribute::ElementType),
              "has a parameter whose type or attribute is only for intrinsics");
      require(!store.has(set, Attribute::StructReturn) || result == kVoid,
              "has an 'sret' parameter, so it must return void");
    }
    require(global.intrinsic != Intrinsic::None || !isForIntrinsics(result), "returns a type that only intrinsics can");
    const uint32_t convention = global.callingConvention;
    require(!module_.types[global.valueType].variadic ||
                (convention != kFastConvention && convention != kColdConvention && convention != kPtxKernelConvention &&
                 convention != kPtxDeviceConvention),
            "has a calling convention that takes no variable arguments");
    const Function* body = module_.body(current_);
    require(body != nullptr || !global.personality, "is only declared, so it cannot have a personality");
    if (body != nullptr) {
      bodies_.verify(*body);
    }
  }

  // The global that an address is derived from, or no id.
  GlobalId baseOf(ValueId address) const {
    while (module_.constants.is(address, ConstantKind::Expression)) {
      address = module_.constants.operands(address)[0];
    }
    return module_.asGlobal(address);
  }

  void checkIndirection(const Global& global) {
    require(global.kind != GlobalKind::Alias || isConstantAddress(global.initializer), "must stand for a global");
    std::vector<GlobalId> path;
    GlobalId target = current_;
    while (target && (target == current_ || module_.globals[target].kind == GlobalKind::Alias) &&
           !soundAliases_.contains(target)) {
      require(onPath_.insert(target), "is part of a cycle of aliases");
      path.push_back(target);
      target = baseOf(module_.globals[target].initializer);
      require(!target || !module_.isDeclaration(target), "must stand for a definition, not a declaration");
      require(!target || module_.globals[target].kind != GlobalKind::Alias || !module_.globals[target].hasWeakLinkage(),
              "cannot stand for an alias that the linker may replace");
    }
    require(global.kind != GlobalKind::IFunc || (target && module_.globals[target].kind != GlobalKind::Variable),
            "needs a function as its resolver");
    for (const GlobalId alias : path) {
      soundAliases_.insert(alias);
    }
  }

  bool isConstantAddress(ValueId value) const {
    return module_.constants.is(value, ConstantKind::Global) || module_.constants.is(value, ConstantKind::Expression);
  }

  Module& module_;
  FunctionVerifier bodies_;
  GlobalId current_;
  BitSet onPath_;
  BitSet soundAliases_;
};

}  // namespace

void verifyModule(const Module& module) {
  // Working out a result's type may intern it, which changes nothing that the module means.
  GlobalVerifier(const_cast<Module&>(module)).verify();  // NOLINT(cppcoreguidelines-pro-type-const-cast)
}

void verifyFunction(const Function& function) {
  FunctionVerifier(function.module()).verify(function);
}

}  // namespace passlens
