// An address is a register and a constant, and each other part of it costs 64-bit arithmetic. Unrolled code is full of
// addresses that differ by a constant deep within their indices, so each becomes an earlier one plus that distance.
#include <algorithm>
#include <map>

#include "core/analysis/addresses.h"
#include "core/support/sort.h"
#include "core/transform/editor.h"
#include "targets/ptx/passes.h"

namespace passlens::ptx {

namespace {

// A value, extended to 64 bits as `isSigned` says, times a number.
struct AddressTerm {
  uint32_t value;
  bool isSigned;
  uint64_t scale;

  auto operator<=>(const AddressTerm&) const = default;
};

class AddressSharer : Editor {
 public:
  using Editor::Editor;

  bool run() {
    bool changed = false;
    for (const BlockId block : function_.blocks()) {
      // By its terms, the first pointer that has them, and its constant.
      std::map<std::vector<AddressTerm>, std::pair<ValueId, uint64_t>> earlier;
      for (const ValueId access : function_.instructions(block)) {
        if (!isSimpleAccess(access) || !is(pointerOf(access), Opcode::GetElementPtr)) {
          continue;
        }
        const ValueId pointer = pointerOf(access);
        uint64_t constant = 0;
        std::vector<AddressTerm> terms = split(pointer, constant);
        const auto [first, offset] = earlier.try_emplace(std::move(terms), pointer, constant).first->second;
        if (typeOf(first) == typeOf(pointer) &&
            stripOffsets(function_, first).base != stripOffsets(function_, pointer).base) {
          Builder builder(function_, access);
          function_.setOperand(access, is(access, Opcode::Store) ? 1 : 0,
                               builder.offsetPointer(first, static_cast<int64_t>(constant - offset)));
          eraseIfDead(pointer);
          changed = true;
        }
      }
    }
    return changed;
  }

 private:
  static constexpr uint32_t kMostSteps = 32;
  static constexpr uint64_t kUnbounded = uint64_t{1} << 31;

  // The most that sums and products of constants and a thread's place in its block can be. It recurses `depth` deep.
  uint64_t boundOf(ValueId value, uint32_t depth = 4) const {
    constexpr uint64_t kMostThreads = 1024;
    if (constants_.isSmallInteger(value)) {
      return std::min(constants_.unsignedValue(value), kUnbounded);
    }
    if (is(value, Opcode::Call)) {
      const GlobalId callee = function_.calledFunction(value);
      return callee && module_.name(callee).starts_with("llvm.nvvm.read.ptx.sreg.tid.") ? kMostThreads : kUnbounded;
    }
    if (depth == 0 || !(is(value, Opcode::Add) || is(value, Opcode::Mul) || is(value, Opcode::Shl))) {
      return kUnbounded;
    }
    const uint64_t left = boundOf(leftOf(value), depth - 1);
    const uint64_t right = boundOf(rightOf(value), depth - 1);
    const uint64_t whole = is(value, Opcode::Add)   ? left + right
                           : is(value, Opcode::Mul) ? left * right
                                                    : left << std::min<uint64_t>(right, 31);
    return std::min(whole, kUnbounded);
  }

  // Whether the operation gives the same on its operands' extensions.
  bool isExact(ValueId value, bool isSigned) const {
    return typeOf(value) == kI64 || function_[value].has(isSigned ? kNoSignedWrap : kNoUnsignedWrap) ||
           (typeOf(value) == kI32 && boundOf(value) < kUnbounded);
  }

  // Replaces a term by its parts, if it has any.
  bool expand(const AddressTerm& term, std::vector<AddressTerm>& parts, uint64_t& constant) const {
    const ValueId value(term.value);
    if (constants_.isSmallInteger(value)) {
      const auto asSigned = static_cast<uint64_t>(constants_.signedValue(value));
      constant += term.scale * (term.isSigned ? asSigned : constants_.unsignedValue(value));
    } else if (typeOf(value) == kI64 && (is(value, Opcode::SExt) || is(value, Opcode::ZExt))) {
      parts.push_back({leftOf(value).index, is(value, Opcode::SExt) || function_[value].has(kNonNegative), term.scale});
    } else if (is(value, Opcode::Or) ? function_[value].has(kDisjoint)
                                     : is(value, Opcode::Add) && isExact(value, term.isSigned)) {
      parts.push_back({leftOf(value).index, term.isSigned, term.scale});
      parts.push_back({rightOf(value).index, term.isSigned, term.scale});
    } else if ((is(value, Opcode::Mul) || is(value, Opcode::Shl)) && constants_.isSmallInteger(rightOf(value)) &&
               constants_.signedValue(rightOf(value)) >= 0 && isExact(value, term.isSigned)) {
      const uint64_t factor = constants_.unsignedValue(rightOf(value));
      parts.push_back({leftOf(value).index, term.isSigned,
                       is(value, Opcode::Mul) ? term.scale * factor : term.scale << (factor & 63)});
    } else {
      return false;
    }
    return true;
  }

  std::vector<AddressTerm> split(ValueId pointer, uint64_t& constant) const {
    const Address address = splitAddress(function_, pointer);
    constant = static_cast<uint64_t>(address.offset);
    std::vector<AddressTerm> pending;
    for (const ScaledIndex& index : address.indices) {
      pending.push_back({index.index.index, true, module_.layout.allocationSize(index.element)});
    }
    std::vector<AddressTerm> terms{{address.base.index, false, 1}};
    for (uint32_t step = 0; !pending.empty(); ++step) {
      const AddressTerm term = pending.back();
      pending.pop_back();
      if (step >= kMostSteps || !expand(term, pending, constant)) {
        // Either extension of a small value is the same.
        const ValueId value(term.value);
        const bool isSmall = typeOf(value) == kI32 && boundOf(value) < kUnbounded;
        terms.push_back({term.value, term.isSigned || isSmall, term.scale});
      }
    }
    sortStably(terms);
    return terms;
  }
};

}  // namespace

bool shareAddresses(Function& function, PassContext& context) {
  return AddressSharer(function, context).run();
}

}  // namespace passlens::ptx
