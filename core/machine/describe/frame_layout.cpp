#include "core/machine/describe/frame_layout.h"

#include <algorithm>

#include "core/machine/ir/frame.h"
#include "core/support/sort.h"
#include "core/transform/expressions.h"

namespace passlens {
namespace {

using api::SlotKind;

void appendName(std::string& names, const std::string& name) {
  // A slot may serve thousands of values in turn.
  constexpr size_t kLongest = 200;
  if (names.size() < kLongest) {
    names.append(names.empty() ? "" : ", ").append(name);
  } else if (!names.ends_with("...")) {
    names += ", ...";
  }
}

class FrameDescriber {
 public:
  FrameDescriber(const MachineFunction& code, const Selector& selector)
      : code_(code), target_(code.target()), frame_(code.frame), function_(code.function()), selector_(selector) {}

  api::FrameLayout run(std::span<const SlotGuest> guests) {
    layout_ = {.size = static_cast<uint32_t>(frame_.size),
               .realignment = frame_.realignment,
               .grows = frame_.movesStackPointer};
    addArguments();
    addResults();
    addSavedRegisters();
    addObjects(guests);
    if (frame_.outgoingSize != 0) {
      addSlot(SlotKind::Outgoing, FrameArea::Outgoing, 0, frame_.outgoingSize);
    }
    sortStably(layout_.slots,
               [](const api::FrameSlot& left, const api::FrameSlot& right) { return left.offset > right.offset; });
    return std::move(layout_);
  }

 private:
  api::FrameSlot& addSlot(SlotKind kind, FrameArea area, int64_t offset, uint64_t size) {
    const Operand address = resolveFrameOffset(code_, area, offset);
    std::string text = target_.nameOf(address.asRegister());
    if (address.offset != 0) {
      text += (address.offset > 0 ? "+" : "") + std::to_string(address.offset);
    }
    return layout_.slots.emplace_back(api::FrameSlot{kind, "", function_.global().line, static_cast<uint32_t>(offset),
                                                     static_cast<uint32_t>(size), std::move(text)});
  }

  static std::string withPart(const std::string& name, size_t part, size_t partCount) {
    return partCount == 1 ? name : name + ", part " + std::to_string(part + 1) + " of " + std::to_string(partCount);
  }

  uint64_t bytesOnStack(const Placement& placement, const AbiValue& leaf) const {
    if (leaf.isByValue) {
      return leaf.byValueSize - std::min(placement.byteOffset, leaf.byValueSize);
    }
    const uint64_t bytes = function_.layout().storeSize(leaf.type);
    const uint64_t rest = bytes - placement.byteOffset - (uint64_t{placement.firstPiece} * target_.wordBytes);
    return leaf.pieceCount == 1 ? rest : std::min(rest, uint64_t{placement.pieceCount} * target_.wordBytes);
  }

  void addArguments() {
    const Signature& signature = selector_.entrySignature();
    const std::span<const Placement> placements = selector_.entryLayout().arguments;
    const auto argumentOf = [&](const Placement& placement) { return signature.arguments[placement.value].argument; };
    std::vector<uint32_t> partCounts(function_.argumentCount());
    std::vector<uint32_t> partsSeen(function_.argumentCount());
    for (const Placement& placement : placements) {
      ++partCounts[argumentOf(placement)];
    }
    for (const Placement& placement : placements) {
      const uint32_t argument = argumentOf(placement);
      const AbiValue& leaf = signature.arguments[placement.value];
      std::string name =
          withPart(spellName(function_, Function::argument(argument)), partsSeen[argument]++, partCounts[argument]);
      name += leaf.isStructReturn ? ", the result's address" : "";
      if (placement.physical) {
        layout_.places.push_back({name, false, target_.nameOf(placement.physical)});
        continue;
      }
      api::FrameSlot& slot =
          addSlot(SlotKind::Argument, FrameArea::Incoming, static_cast<int64_t>(frame_.size) + placement.stackOffset,
                  bytesOnStack(placement, leaf));
      slot.names = name;
      layout_.places.push_back({name, false, "[" + slot.address + "]"});
    }
  }

  void addResults() {
    const CallLayout& entry = selector_.entryLayout();
    if (entry.resultAddress) {
      layout_.places.push_back({"the result's address", false, target_.nameOf(entry.resultAddress)});
      layout_.places.push_back({"the result", true, "[" + target_.nameOf(entry.resultAddress) + "]"});
    }
    for (uint32_t part = 0; part < entry.results.size(); ++part) {
      layout_.places.push_back(
          {withPart("the result", part, entry.results.size()), true, target_.nameOf(entry.results[part].physical)});
    }
    if (entry.returnedAddress) {
      layout_.places.push_back({"the result's address", true, target_.nameOf(entry.returnedAddress)});
    }
  }

  void addSavedRegisters() {
    for (const auto& [name, depth] : frame_.saved) {
      const bool isReturnAddress = !name || name == target_.linkRegister;
      const uint32_t bytes = name ? target_.classes[code_.classOf(name)].bytes : target_.wordBytes;
      addSlot(isReturnAddress ? SlotKind::ReturnAddress : SlotKind::Saved, FrameArea::Incoming,
              static_cast<int64_t>(frame_.size) - depth, bytes)
          .names = name ? target_.nameOf(name) : "";
    }
    // The registers of arguments that must lie beside those on the stack.
    if (frame_.argumentRoom != 0) {
      addSlot(SlotKind::Argument, FrameArea::Incoming, static_cast<int64_t>(frame_.size) - frame_.argumentRoom,
              frame_.argumentRoom)
          .names = "room for more arguments";
    }
  }

  void nameLocal(api::FrameSlot& slot, FrameObjectId id, std::span<const SlotGuest> guests) const {
    const ValueId owner = frame_.objects[id].owner;
    if (!owner) {
      slot.names = id == selector_.variadicSaveArea() ? "the registers of variadic arguments" : "a temporary";
      return;
    }
    slot.names = spellName(function_, owner);
    slot.line = function_[owner].line;
    for (const SlotGuest& guest : guests) {
      if (guest.hostSerial == function_[owner].serial) {
        appendName(slot.names, guest.name ? "%" + std::string(function_.module().strings[guest.name])
                                          : "the slot of line " + std::to_string(guest.line));
      }
    }
  }

  void addObjects(std::span<const SlotGuest> guests) {
    IdVector<FrameObjectId, size_t> positions(frame_.objects.size());
    for (const FrameObjectId id : frame_.objects.ids()) {
      const FrameObject& object = frame_.objects[id];
      positions[id] = layout_.slots.size();
      if (object.rank == FrameRank::Guard) {
        addSlot(SlotKind::Guard, object.area, object.offset, object.size);
      } else if (object.area == FrameArea::Local) {
        nameLocal(addSlot(SlotKind::Local, object.area, object.offset, object.size), id, guests);
      } else if (object.area == FrameArea::Spill) {
        addSlot(SlotKind::Spill, object.area, object.offset, object.size);
      }
    }
    for (const auto& [object, name] : frame_.spilled) {
      api::FrameSlot& slot = layout_.slots[positions[object]];
      const ValueId value = code_[name].value;
      slot.line = slot.names.empty() ? code_.lineOf(name) : slot.line;
      appendName(slot.names, isLocal(value) ? spellName(function_, value) : "a temporary");
    }
  }

  const MachineFunction& code_;
  const Target& target_;
  const Frame& frame_;
  Function& function_;
  const Selector& selector_;
  api::FrameLayout layout_;
};

}  // namespace

api::FrameLayout describeFrame(const MachineFunction& code, const Selector& selector,
                               std::span<const SlotGuest> guests) {
  return FrameDescriber(code, selector).run(guests);
}

}  // namespace passlens
