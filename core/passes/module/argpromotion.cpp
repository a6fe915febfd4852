// Passes a local function the values that it only loads through a pointer, in place of the pointer. What the caller
// kept in memory only to have an address for it can then stay in registers.
#include <algorithm>

#include "core/analysis/addresses.h"
#include "core/analysis/call_order.h"
#include "core/passes/module/signatures.h"
#include "core/passes/passes.h"
#include "core/support/sort.h"
#include "core/transform/editor.h"

namespace passlens {
namespace {

class ArgumentPromoter : Editor {
 public:
  using Editor::Editor;

  // The parameters that the function is to have, or nothing if they stay.
  std::optional<std::vector<NewParameter>> run() {
    std::vector<NewParameter> parameters;
    bool changed = false;
    for (uint32_t index = 0; index < function_.argumentCount(); ++index) {
      const ValueId argument = Function::argument(index);
      if (typeOf(argument) == kPointer && collectLoads(argument) && mayLoadInCaller(argument)) {
        promote(argument, parameters);
        changed = true;
      } else {
        parameters.push_back({index, argument});
      }
    }
    return changed ? std::optional(std::move(parameters)) : std::nullopt;
  }

 private:
  // More would not fit in registers.
  static constexpr uint32_t kMostParts = 3;

  struct Part {
    int64_t offset;
    TypeId type;
    // A load that shows that the caller's cannot fault.
    ValueId witness;
  };

  struct Load {
    ValueId instruction;
    int64_t offset;
    // Its place among the parts, until those are sorted.
    uint32_t part;
  };

  bool addLoad(ValueId load, int64_t offset) {
    const TypeId type = typeOf(load);
    if (type != kPointer && type != kFloat && type != kDouble && !isSmallInteger(type)) {
      return false;
    }
    uint32_t part = 0;
    while (part < parts_.size() && (parts_[part].offset != offset || parts_[part].type != type)) {
      ++part;
    }
    if (part == parts_.size()) {
      parts_.push_back({offset, type});
    }
    loads_.push_back({load, offset, part});
    return parts_.size() <= kMostParts;
  }

  bool collectLoads(ValueId argument) {
    parts_.clear();
    loads_.clear();
    steps_.clear();
    std::vector<std::pair<ValueId, int64_t>> pointers{{argument, 0}};
    while (!pointers.empty()) {
      const auto [pointer, offset] = pointers.back();
      pointers.pop_back();
      for (const ValueId user : function_.users(pointer)) {
        if (const std::optional<Address> step = splitElementPointer(function_, user); step && step->indices.empty()) {
          steps_.push_back(user);
          pointers.emplace_back(user, wrappingAdd(offset, step->offset));
        } else if (!is(user, Opcode::Load) || !isSimpleAccess(user) || !addLoad(user, offset)) {
          return false;
        }
      }
    }
    return !loads_.empty();
  }

  bool writesOutsideFrame(ValueId instruction) const {
    if (isMarker(instruction) || !mayWriteMemory(function_, instruction)) {
      return false;
    }
    const ValueId written = isSimpleAccess(instruction) ? pointerOf(instruction)
                            : isBulkAccess(instruction) ? operand(instruction, 1)
                                                        : ValueId();
    return !written || !is(splitAddress(function_, written).base, Opcode::Alloca);
  }

  void survey() {
    isSurveyed_ = true;
    for (const ValueId instruction : function_.instructions(function_.entry())) {
      if (writesOutsideFrame(instruction) || mayNotReachNext(function_, instruction)) {
        break;
      }
      runsFirst_.insert(instruction);
    }
    for (const BlockId block : function_.blocks()) {
      for (const ValueId instruction : function_.instructions(block)) {
        if (writesOutsideFrame(instruction)) {
          firstWrite_ = instruction;
          return;
        }
      }
    }
  }

  bool mayLoadInCaller(ValueId argument) {
    if (!isSurveyed_) {
      survey();
    }
    const auto decline = [&](ValueId load, std::string_view reason, uint32_t line) {
      context_.remarks().declined(lineOf(load), [&] {
        return describeParameter(function_, argument.index) + " stays a pointer: " + fillIn(reason, load, line);
      });
      return false;
    };
    const bool isUnchanged = !firstWrite_ || parameterAttribute(argument, Attribute::NoAlias) != nullptr ||
                             parameterAttribute(argument, Attribute::ByVal) != nullptr;
    for (const auto& [load, offset, part] : loads_) {
      if (!isUnchanged && !runsFirst_.contains(load)) {
        return decline(load, "line # may change what {} reads", lineOf(firstWrite_));
      }
      if (runsFirst_.contains(load) || (!parts_[part].witness && isAlwaysAccessible(function_, load))) {
        parts_[part].witness = load;
      }
    }
    for (const auto& [load, offset, part] : loads_) {
      if (!parts_[part].witness) {
        return decline(load, "{} is not loaded in every call, and might fault in the caller", 0);
      }
    }
    return true;
  }

  void promote(ValueId argument, std::vector<NewParameter>& parameters) {
    sortStably(parts_, [](const Part& left, const Part& right) {
      return std::pair(left.offset, left.witness.index) < std::pair(right.offset, right.witness.index);
    });
    // The alignment of a `byval` copy says nothing of the original's.
    const bool isCopy = parameterAttribute(argument, Attribute::ByVal) != nullptr;
    const StringId tbaa = knownName("tbaa");
    const size_t first = parameters.size();
    for (const auto& [offset, type, witness] : parts_) {
      const MetadataId tag = runsFirst_.contains(witness) && !isCopy
                                 ? module_.metadata.attached(function_[witness].attachments, tbaa)
                                 : MetadataId();
      const StringId name = derivedName(function_[argument].name, "." + std::to_string(offset) + ".value");
      const ValueId value = function_.createArgument(type, name);
      parameters.push_back({argument.index, value, offset, isCopy ? 1 : function_[witness].alignment(),
                            module_.metadata.withAttachment({}, tbaa, tag)});
    }
    context_.remarks().applied(function_.global().line, [&] {
      return describeParameter(function_, argument.index) + " is only loaded from, as on line " +
             std::to_string(lineOf(parts_[0].witness)) + ", so the callers now load and pass the " +
             (parts_.size() == 1 ? "value" : std::to_string(parts_.size()) + " values");
    });
    for (const Load& load : loads_) {
      const auto isLoaded = [&](const NewParameter& parameter) {
        return parameter.offset == load.offset && typeOf(parameter.argument) == typeOf(load.instruction);
      };
      function_.replaceAndErase(load.instruction,
                                std::ranges::find_if(std::span(parameters).subspan(first), isLoaded)->argument);
    }
    for (size_t index = steps_.size(); index-- > 0;) {
      function_.erase(steps_[index]);
    }
  }

  SmallVector<Part> parts_;
  std::vector<Load> loads_;
  // Address arithmetic, each after its operand.
  std::vector<ValueId> steps_;
  bool isSurveyed_ = false;
  // What every call runs before anything writes to the caller's memory.
  BitSet runsFirst_;
  ValueId firstWrite_;
};

}  // namespace

// Callees go first, so that a pointer which is only handed on has become loads by its own function's turn.
bool promoteArguments(Module& module, PassContext& context) {
  if (!hasLocalFunction(module)) {
    return false;
  }
  const GlobalUses uses(module);
  SignatureChanger changer;
  IdVector<GlobalId, uint32_t> referenceCounts;
  for (const GlobalId id : calleesFirst(module, referenceCounts)) {
    Function& function = *module.body(id);
    if (!uses.isOnlyCalled(id) || hasFixedSignature(function)) {
      continue;
    }
    context.setFunction(function);
    if (const auto parameters = ArgumentPromoter(function, context).run()) {
      mergeMemoryKinds(function, uses.sites(id));
      changer.change(function, uses.sites(id), *parameters, false);
    }
  }
  return changer.finish(context);
}

}  // namespace passlens
