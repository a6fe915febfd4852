#include "core/analysis/foreign_memory.h"

#include <algorithm>

#include "core/analysis/addresses.h"
#include "core/ir/typing.h"

namespace passlens {

namespace {

class MemoryView : public FunctionView {
 public:
  using FunctionView::FunctionView;

 protected:
  // The first instruction that `isFound` accepts, or no id.
  template <typename Test>
  ValueId find(Test isFound) const {
    for (const BlockId block : function_.blocks()) {
      for (const ValueId instruction : function_.instructions(block)) {
        if (isFound(instruction)) {
          return instruction;
        }
      }
    }
    return {};
  }

  bool touchesMemory(ValueId value) const {
    return isAccess(value) || is(value, Opcode::AtomicUpdate) || is(value, Opcode::CompareExchange);
  }
  ValueId placeOf(ValueId access) const { return withoutCasts(operand(access, is(access, Opcode::Store) ? 1 : 0)); }

  ValueId withoutCasts(ValueId pointer) const {
    constexpr uint32_t kLongestChain = 16;
    for (uint32_t length = 0; length < kLongestChain && is(pointer, Opcode::Bitcast); ++length) {
      pointer = leftOf(pointer);
    }
    return pointer;
  }

  Address addressOf(ValueId pointer) const {
    Address address = splitAddress(function_, withoutCasts(pointer));
    address.base = withoutCasts(address.base);
    return address;
  }

  // What an alloca or a global is declared to hold, or no id.
  TypeId declaredType(ValueId object) const {
    const GlobalId global = module_.asGlobal(object);
    return global                       ? module_.globals[global].valueType
           : is(object, Opcode::Alloca) ? function_[object].sourceType()
                                        : TypeId();
  }

  // Types nest only as deep as the reader allows.
  bool holdsPointer(TypeId type) const {
    if (!types_.isStruct(type)) {
      return types_.isAggregate(type) || types_.isAnyVector(type) ? holdsPointer(types_.element(type))
                                                                  : types_.isPointer(type);
    }
    if (const bool* known = structsWithPointers_.find(type.index)) {
      return *known;
    }
    const std::span<const TypeId> members = types_.members(type);
    const bool holds = std::any_of(members.begin(), members.end(), [&](TypeId member) { return holdsPointer(member); });
    return structsWithPointers_[type.index] = holds;
  }

  // The scalar that holds a byte of the type, if it starts there; else no id. An index is taken to be 0.
  TypeId scalarAt(TypeId type, int64_t signedOffset) const {
    auto offset = static_cast<uint64_t>(signedOffset);
    while (layout_.hasFixedSize(type) && (types_.isAggregate(type) || types_.isVector(type)) &&
           types_.partCount(type) != 0) {
      const uint64_t index = types_.isStruct(type) ? layout_.partAtOffset(type, offset) : 0;
      offset -= layout_.partOffset(type, index);
      const bool repeats = !types_.isStruct(type);
      type = types_.part(type, index);
      offset = repeats ? offset % std::max<uint64_t>(layout_.allocationSize(type), 1) : offset;
    }
    return offset == 0 ? type : TypeId();
  }

 private:
  mutable IntegerMap<bool> structsWithPointers_;
};

// In C a value's bytes show through a union, whose views share a base, or through characters, which may be anywhere.
class ByteOrderView : MemoryView {
 public:
  using MemoryView::MemoryView;

  // A byte of memory whose declaration is not in sight.
  ValueId findByteAccess() const {
    return find([&](ValueId value) {
      return touchesMemory(value) && sizeOf(value) == 1 && !declaredType(addressOf(placeOf(value)).base);
    });
  }

  bool hasWideAccess() const {
    return static_cast<bool>(find([&](ValueId value) { return touchesMemory(value) && sizeOf(value) > 1; }));
  }

  ValueId findPunning() const {
    IntegerMap<uint64_t> sizes;
    return find([&](ValueId value) {
      if (is(value, Opcode::Bitcast)) {
        return types_.lanes(typeOf(value)) != types_.lanes(typeOf(leftOf(value)));
      }
      if (isBulkAccess(value) && !isFill(value)) {
        return firstScalarSize(operand(value, 1)) != firstScalarSize(operand(value, 2));
      }
      if (!touchesMemory(value)) {
        return false;
      }
      const Address address = addressOf(placeOf(value));
      if (const TypeId declared = declaredType(address.base); declared && layout_.hasFixedSize(declared)) {
        const TypeId part = scalarAt(declared, address.offset);
        return !part || layout_.storeSize(part) != sizeOf(value);
      }
      // Front ends load a pointer afresh from its variable for each use, so the variable stands for it.
      const ValueId base = is(address.base, Opcode::Load) ? leftOf(address.base) : address.base;
      const uint64_t key =
          pairKey(base.index, (static_cast<uint32_t>(address.offset) * 2) + (base == address.base ? 0 : 1));
      const uint64_t earlier = std::exchange(sizes[key], sizeOf(value));
      return earlier != 0 && earlier != sizeOf(value);
    });
  }

 private:
  uint64_t sizeOf(ValueId access) const {
    const TypeId first = scalarAt(accessedType(function_, access), 0);
    return layout_.hasFixedSize(first) ? layout_.storeSize(first) : 0;
  }

  // 0 where no declaration says.
  uint64_t firstScalarSize(ValueId pointer) const {
    const Address address = addressOf(pointer);
    const TypeId declared = declaredType(address.base);
    const TypeId part = declared ? scalarAt(declared, address.offset) : TypeId();
    return part && layout_.hasFixedSize(part) ? layout_.storeSize(part) : 0;
  }
};

class PointerSizeView : MemoryView {
 public:
  using MemoryView::MemoryView;

  // Other than in a variable of its own.
  bool keepsPointersInMemory() const {
    return static_cast<bool>(find([&](ValueId value) {
      return touchesMemory(value) && holdsPointer(accessedType(function_, value)) &&
             declaredType(placeOf(value)) != kPointer;
    }));
  }

  ValueId findBuiltInSize(uint32_t pointerBits, bool arePointersInMemory) const {
    return find([&](ValueId value) {
      if (is(value, Opcode::IntToPtr)) {
        return isLocal(leftOf(value)) && widthOf(leftOf(value)) == pointerBits;
      }
      if (touchesMemory(value)) {
        return isMisplaced(value, arePointersInMemory);
      }
      if (isBulkAccess(value)) {
        return mayHoldPointers(operand(value, 1), arePointersInMemory);
      }
      return arePointersInMemory && isCall(opcode(value)) && allocates(value);
    });
  }

 private:
  bool allocates(ValueId call) const {
    const GlobalId callee = function_.calledFunction(call);
    return function_.callAttributeText(call, "allocsize") || (callee && module_.name(callee).ends_with("alloc"));
  }

  bool mayHoldPointers(ValueId pointer, bool arePointersInMemory) const {
    const TypeId declared = declaredType(addressOf(pointer).base);
    return declared ? holdsPointer(declared) : arePointersInMemory;
  }

  // Its offset is in bytes, or it reads a pointer as a number or a number as a pointer.
  bool isMisplaced(ValueId access, bool arePointersInMemory) const {
    const TypeId type = accessedType(function_, access);
    const ValueId place = placeOf(access);
    const bool isInstruction = is(place, Opcode::GetElementPtr);
    const TypeId stepped = isInstruction                                    ? function_[place].sourceType()
                           : constants_.is(place, ConstantKind::Expression) ? constants_.contents(place).sourceType
                                                                            : TypeId();
    if (stepped == kI8 && type != kI8) {
      return holdsPointer(type) || mayHoldPointers(place, arePointersInMemory);
    }
    const Address address = addressOf(place);
    const TypeId declared = declaredType(address.base);
    const TypeId part = declared ? scalarAt(declared, address.offset) : TypeId();
    return part && type != kI8 && type != declared &&
           (types_.isAggregate(type) ? holdsPointer(declared) : types_.isPointer(part) != types_.isPointer(type));
  }
};

template <typename Visit>
void forEachFunction(Module& module, Visit visit) {
  for (const GlobalId id : module.globals.ids()) {
    if (Function* function = module.body(id)) {
      visit(*function);
    }
  }
}

void noteDependence(Function& function, ValueId instruction) {
  if (instruction && function.global().foreignLine == 0) {
    function.global().foreignLine = function[instruction].line;
  }
}

}  // namespace

void findByteOrderDependence(Module& module) {
  bool hasWideAccess = false;
  forEachFunction(module, [&](Function& function) { hasWideAccess |= ByteOrderView(function).hasWideAccess(); });
  forEachFunction(module, [&](Function& function) {
    const ByteOrderView view(function);
    const ValueId punning = view.findPunning();
    noteDependence(function, punning || !hasWideAccess ? punning : view.findByteAccess());
  });
}

void findPointerSizeDependence(Module& module, uint32_t pointerBits) {
  bool arePointersInMemory = false;
  forEachFunction(
      module, [&](Function& function) { arePointersInMemory |= PointerSizeView(function).keepsPointersInMemory(); });
  forEachFunction(module, [&](Function& function) {
    noteDependence(function, PointerSizeView(function).findBuiltInSize(pointerBits, arePointersInMemory));
  });
}

}  // namespace passlens
