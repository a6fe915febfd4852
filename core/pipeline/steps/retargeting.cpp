#include "core/pipeline/steps/retargeting.h"

#include <algorithm>

#include "core/analysis/foreign_memory.h"
#include "core/ir/builder.h"
#include "core/ir/typing.h"
#include "core/pipeline/steps/processor.h"
#include "core/support/text.h"

namespace passlens {
namespace {

template <typename Visit>
void forEachInstruction(Module& module, Visit visit) {
  for (const GlobalId id : module.globals.ids()) {
    if (Function* function = module.body(id)) {
      for (const BlockId block : function->blocks()) {
        for (const ValueId instruction : function->instructions(block)) {
          visit(*function, instruction);
        }
      }
    }
  }
}

// An access that states no alignment has the layout's.
void changeLayout(Module& module, std::string_view layout) {
  if (module.dataLayoutText == layout) {
    return;
  }
  PASSLENS_CHECK(module.layout.parse(layout));
  forEachInstruction(module, [&](Function& function, ValueId value) {
    Instruction& instruction = function[value];
    if (instruction.has(kImplicitAlignment)) {
      instruction.setAlignment(defaultAlignment(module.layout, instruction.opcode, accessedType(function, value)));
    }
  });
}

bool laysOutAlike(const TypeStore& types, const DataLayout& first, const DataLayout& second) {
  for (const TypeId type : IdRange<TypeId>(types.size())) {
    if (!first.hasFixedSize(type)) {
      continue;
    }
    bool isAlike = first.allocationSize(type) == second.allocationSize(type);
    for (uint64_t field = 0; types.isStruct(type) && field < types.partCount(type); ++field) {
      isAlike = isAlike && first.partOffset(type, field) == second.partOffset(type, field);
    }
    if (!isAlike) {
      return false;
    }
  }
  return true;
}

// The target's layout with the origin's alignments. A narrower pointer is aligned to the room that it had.
std::string blendLayouts(std::string_view origin, uint32_t originBits, std::string_view target, uint32_t targetBits) {
  const auto isAlignment = [](std::string_view rule) { return rule.find_first_of("ifva") == 0; };
  std::string blend;
  while (!target.empty()) {
    if (const std::string_view rule = takeUntil(target, '-'); !isAlignment(rule) && !rule.starts_with("p:")) {
      blend.append(rule).append("-");
    }
  }
  while (!origin.empty()) {
    if (const std::string_view rule = takeUntil(origin, '-'); isAlignment(rule)) {
      blend.append(rule).append("-");
    }
  }
  return blend + "p:" + std::to_string(targetBits) + ":" + std::to_string(originBits);
}

// A variable that only ever holds a pointer, so that nothing sees the bytes beside it.
bool isPlainPointerVariable(const Function& function, ValueId address) {
  if (function.opcode(address) != Opcode::Alloca) {
    const GlobalId global = function.module().asGlobal(address);
    return global && function.module().isDeclaration(global);
  }
  for (const ValueId user : function.users(address)) {
    const Opcode opcode = function.opcode(user);
    const bool isWhole =
        (opcode == Opcode::Load || (opcode == Opcode::Store && function.operand(user, 0) != address)) &&
        accessedType(function, user) == kPointer;
    if (!isWhole && !isLifetimeMarker(function.intrinsic(user))) {
      return false;
    }
  }
  return true;
}

// The program may read a pointer's room as an integer, so the bytes above the pointer must be zeros.
void fillPointerRoom(Module& module, uint32_t roomBits) {
  const TypeId room = module.types.integer(roomBits);
  const uint32_t bytes = module.layout.pointerBits() / 8;
  IntegerMap<std::optional<bool>> isPlain;
  forEachInstruction(module, [&](Function& function, ValueId access) {
    const Instruction header = function[access];
    const bool isStore = header.opcode == Opcode::Store;
    if ((!isStore && header.opcode != Opcode::Load) ||
        module.types.scalar(accessedType(function, access)) != kPointer) {
      return;
    }
    const TypeId type = accessedType(function, access);
    const ValueId address = function.operand(access, isStore ? 1 : 0);
    Builder builder(function, access);
    if (type != kPointer && isStore) {
      const TypeId rooms = module.types.withElement(type, room);
      function.setOperand(access, 0, builder.cast(Opcode::PtrToInt, function.operand(access, 0), rooms));
    } else if (type != kPointer) {
      const ValueId rooms =
          builder.load(module.types.withElement(type, room), address, header.alignment(), header.flags);
      function.replaceAndErase(access, builder.cast(Opcode::IntToPtr, rooms, type));
    } else if (isStore && header.ordering == Ordering::NotAtomic) {
      std::optional<bool>& known = isPlain[pairKey(function.id().index, address.index)];
      if (!(known ? *known : known.emplace(isPlainPointerVariable(function, address)))) {
        builder.store(module.constants.zero(module.types.integer(roomBits - (bytes * 8))),
                      builder.offsetPointer(address, bytes), alignmentAtOffset(header.alignment(), bytes));
      }
    }
  });
}

// The module's layout is still the one that it came with.
ForeignOrigin describeOrigin(const Module& module, const TargetInfo& target, const Plan& plan) {
  const Platform platform = platformOf(module, plan);
  const std::string_view triple = module.triple;
  const TargetInfo* own = plan.targets.findByTriple(triple);
  // The two ARMv7 targets differ only in where arguments go.
  const bool isSameMachine = triple.empty() || (own != nullptr && own->dataLayout == target.dataLayout);
  ForeignOrigin origin;
  origin.hasOtherCpu = !triple.empty() && own != &target;
  origin.hasOtherVariadicList =
      !isSameMachine || (target.sharesVariadicList != nullptr && !target.sharesVariadicList(triple));
  const bool isForeignTriple = origin.hasOtherCpu || platform.isOtherSystem || platform.isBigEndian ||
                               (!triple.empty() && target.runsOn != nullptr && !target.runsOn(triple));
  if (isForeignTriple || module.layout.isBigEndian() || module.layout.pointerBits() != module.abiLayout.pointerBits()) {
    origin.name = isForeignTriple ? quoted(triple) : "another data layout";
  }
  return origin;
}

void findDependence(Module& module, const Plan& plan) {
  const uint32_t pointerBits = module.layout.pointerBits();
  if (module.layout.isBigEndian() || platformOf(module, plan).isBigEndian) {
    module.foreignOrigin.dependence = "that platform's big-endian byte order";
    findByteOrderDependence(module);
  }
  if (pointerBits < module.abiLayout.pointerBits()) {
    std::string& dependence = module.foreignOrigin.dependence;
    dependence +=
        (dependence.empty() ? "pointers of " : ", or on pointers of ") + std::to_string(pointerBits) + " bits";
    findPointerSizeDependence(module, pointerBits);
  }
}

void retarget(Module& module, const TargetInfo& target, const Plan& plan, CompileResult& result) {
  if (module.dataLayoutText.empty()) {
    const TargetInfo* own = plan.targets.findByTriple(module.triple);
    const std::string_view implied = (own != nullptr ? *own : target).dataLayout;
    changeLayout(module, implied);
    module.dataLayoutText = implied;
  }
  module.foreignOrigin = describeOrigin(module, target, plan);
  findDependence(module, plan);
  const uint32_t originBits = module.layout.pointerBits();
  const uint32_t targetBits = module.abiLayout.pointerBits();
  const bool keepsSizes = module.dataLayoutText != target.dataLayout && originBits >= targetBits &&
                          std::has_single_bit(originBits) &&
                          !laysOutAlike(module.types, module.layout, module.abiLayout);
  const std::string layout = keepsSizes ? blendLayouts(module.dataLayoutText, originBits, target.dataLayout, targetBits)
                                        : std::string(target.dataLayout);
  changeLayout(module, layout);
  module.dataLayoutText = layout;
  if (keepsSizes && originBits > targetBits) {
    fillPointerRoom(module, originBits);
  }
  if (!module.foreignOrigin.name.empty()) {
    result.addWarning("this IR was made for " + module.foreignOrigin.name + ", so the " + result.target +
                      " result is for reading: it is for another machine, or does not follow this one's C ABI");
  }
  if (module.triple.empty() || module.foreignOrigin.name.starts_with('\'')) {
    module.triple = target.triple;
  }
}

}  // namespace

Platform platformOf(const Module& module, const Plan& plan) {
  return plan.targets.describePlatform(module.triple, module.layout.pointerBits());
}

const TargetInfo* adoptTarget(Module& module, const Plan& plan, CompileResult& result) {
  const TargetInfo* target = plan.target != nullptr ? plan.target : plan.targets.findForModule(module);
  // IR that is only optimized keeps the lines that it came with.
  const bool isRetargeted = plan.target != nullptr || plan.needsBackEnd() || namesProcessor(plan.options);
  if (target == nullptr && isRetargeted) {
    target = &plan.targets.targets.front();
  }
  if (target == nullptr) {
    return nullptr;
  }
  result.target = target->name;
  PASSLENS_CHECK(module.abiLayout.parse(target->dataLayout));
  if (isRetargeted) {
    retarget(module, *target, plan, result);
  } else if (module.dataLayoutText.empty()) {
    changeLayout(module, target->dataLayout);
  }
  return target;
}

}  // namespace passlens
