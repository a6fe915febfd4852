#include "core/machine/select/folds.h"

#include <algorithm>

#include "core/ir/effects.h"
#include "core/legalize/pair_operations.h"
#include "core/machine/ir/code_edits.h"
#include "core/machine/ir/target.h"
#include "core/support/sort.h"

namespace passlens {

namespace {

// No pattern is this deep. Longer chains are of glue, and `finish` sees to those.
constexpr uint32_t kDeepest = 12;
// A call or a phi may have thousands of instructions and operands, and not every pair of them is recorded.
constexpr uint32_t kMostPlaces = 64;

class FoldFinder {
 public:
  FoldFinder(const MachineFunction& code, const FindPlaces& findPlaces)
      : code_(code), function_(code.function()), findPlaces_(findPlaces), values_(function_.valueLimit()) {}

  void run() {
    forEachInstruction(code_, [&](const MachineInstruction& instruction) {
      if (instruction.source) {
        values_[instruction.source].own.push_back(&instruction);
      }
    });
    // Users come first.
    for (size_t position = code_.layout.size(); position-- > 0;) {
      for (ValueId value = function_.terminator(code_.layout[position]); value; value = function_[value].previous) {
        if (!values_[value].own.empty()) {
          exploreOperandsOf(value);
        }
        finish(value);
      }
    }
  }

 private:
  using Instructions = std::vector<const MachineInstruction*>;
  // Places in the code of the user that is being explored, in order.
  using Places = std::vector<uint32_t>;

  struct Facts {
    Instructions own;
    // What `explore` found, for this user.
    ValueId user;
    Places found;
    bool isFolded = false;
    bool isNeeded = false;
  };

  static uint64_t keyOf(const Operand& operand) { return pairKey(static_cast<uint32_t>(operand.kind), operand.id); }

  static void unite(Places& places, const Places& more) {
    places.insert(places.end(), more.begin(), more.end());
    sortStably(places);
    places.erase(std::unique(places.begin(), places.end()), places.end());
    places.resize(std::min<size_t>(places.size(), kMostPlaces));
  }

  // It only says which registers hold a value.
  bool isGlue(ValueId value) const {
    const Opcode opcode = function_.opcode(value);
    if (opcode == Opcode::ZExt || opcode == Opcode::Shl || opcode == Opcode::LShr || opcode == Opcode::Or) {
      return function_.types().isInteger(function_.type(value)) &&
             function_.types().bits(function_.type(value)) > code_.target().wordBytes * 8U;
    }
    return opcode == Opcode::Trunc || opcode == Opcode::Bitcast || opcode == Opcode::PtrToInt ||
           opcode == Opcode::IntToPtr || opcode == Opcode::AddressSpaceCast || opcode == Opcode::Freeze ||
           opcode == Opcode::ExtractValue || opcode == Opcode::InsertValue;
  }

  void exploreOperandsOf(ValueId user) {
    user_ = user;
    readers_.clear();
    writers_.clear();
    mentioned_.clear();
    const Instructions& own = values_[user].own;
    for (uint32_t place = 0; place < own.size(); ++place) {
      for (const Operand& operand : code_.operands(*own[place])) {
        if (operand.isVirtual() || operand.kind == OperandKind::Frame || operand.kind == OperandKind::Symbol) {
          Places& places = (operand.reads() ? readers_ : writers_)[keyOf(operand)];
          if (places.empty()) {
            mentioned_.push_back(keyOf(operand));
          }
          if (places.size() < kMostPlaces) {
            places.push_back(place);
          }
        }
      }
    }
    for (const ValueId operand : function_.operands(user)) {
      explore(operand, true, 0);
    }
  }

  // The sorted keys of the registers, frame object or symbol that hold a value.
  const std::vector<uint64_t>& holdersOf(ValueId value) {
    if (const std::vector<uint64_t>* known = holders_.find(value.index)) {
      return *known;
    }
    SmallVector<Operand> places;
    if (isLocal(value)) {
      findPlaces_(value, places);
    } else {
      places.push_back(Operand::symbol(value));
    }
    std::vector<uint64_t>& keys = holders_[value.index];
    std::transform(places.begin(), places.end(), std::back_inserter(keys), keyOf);
    sortStably(keys);
    return keys;
  }

  // It goes through the shorter list, since a large aggregate has many holders, and many users that mention few.
  Places mentionsOf(ValueId value, const IntegerMap<Places>& mentions) {
    const std::vector<uint64_t>& holders = holdersOf(value);
    Places found;
    for (const uint64_t key : holders.size() <= mentioned_.size() ? holders : mentioned_) {
      if (std::binary_search(holders.begin(), holders.end(), key)) {
        unite(found, mentions.lookup(key));
      }
    }
    return found;
  }

  // The user's instructions that read a value, or do its work. Behind glue, the user may have no need of it.
  Places explore(ValueId value, bool isCertain, uint32_t depth) {
    if (isBlockValue(value)) {
      return {};
    }
    if (!function_.isInstruction(value)) {
      return mentionsOf(value, readers_);
    }
    if (values_[value].user == user_ || depth > kDeepest) {
      return values_[value].user == user_ ? values_[value].found : Places();
    }
    values_[value].user = user_;
    const bool hasCode = !values_[value].own.empty();
    // A branch on an overflow does the arithmetic itself, and writes its result.
    Places found = hasCode || isGlue(value) ? Places() : mentionsOf(value, writers_);
    bool isFolded = !found.empty();
    if (!isFolded) {
      found = mentionsOf(value, readers_);
      isFolded = !found.empty() && !hasCode && function_.opcode(value) == Opcode::Alloca;
    }
    if (found.empty() && function_.opcode(value) != Opcode::Phi && !hasSideEffects(function_, value)) {
      for (const ValueId operand : function_.operands(value)) {
        unite(found, explore(operand, isCertain && !hasCode && !isGlue(value), depth + 1));
      }
      isFolded = !isGlue(value);
      if (isFolded && found.empty() && isCertain && !hasCode) {
        found = allButCopies();
      }
    }
    values_[value].isNeeded |= isCertain || !found.empty();
    if (isFolded) {
      spread(found, isComparison(function_, value));
      noteFold(value, found);
    }
    return values_[value].found = found;
  }

  Places allButCopies() const {
    const Instructions& own = values_[user_].own;
    Places places;
    for (auto place = static_cast<uint32_t>(own.size() - std::min<size_t>(own.size(), kMostPlaces)); place < own.size();
         ++place) {
      if (own[place]->opcode != kCopy || place + 1 == own.size()) {
        places.push_back(place);
      }
    }
    return places;
  }

  // The work goes on through temporaries and fixed registers, and a comparison's ends where its flags are read.
  void spread(Places& found, bool setsFlags) const {
    const Instructions& own = values_[user_].own;
    for (size_t next = 0; next < found.size(); ++next) {
      const uint32_t place = found[next];
      Places later;
      for (const Operand& operand : code_.operands(*own[place])) {
        const bool isTemporary = operand.isVirtual() && operand.writes() &&
                                 (own[place]->opcode == kCopy || code_[operand.asRegister()].value != user_);
        if (isTemporary) {
          unite(later, readers_.lookup(keyOf(operand)));
        }
      }
      if (own[place]->opcode == kCopy && !code_.operands(*own[place])[0].isVirtual()) {
        const auto reader = std::find_if(own.begin() + place + 1, own.end(), [](const MachineInstruction* candidate) {
          return candidate->opcode != kCopy;
        });
        if (reader != own.end() && !code_.target().hasFlag(**reader, kIsCall | kIsExit)) {
          later.push_back(static_cast<uint32_t>(reader - own.begin()));
        }
      }
      if (setsFlags && code_.target().hasFlag(*own[place], kWritesFlags)) {
        const auto reader = std::find_if(own.begin() + place + 1, own.end(), [&](const MachineInstruction* candidate) {
          return code_.target().hasFlag(*candidate, kReadsFlags);
        });
        if (reader != own.end()) {
          later.push_back(static_cast<uint32_t>(reader - own.begin()));
        }
      }
      std::erase_if(later, [&](uint32_t other) { return other <= place; });
      unite(found, later);
    }
  }

  void noteFold(ValueId value, const Places& places) {
    for (const uint32_t place : places) {
      function_.noteDerivation(DerivationKind::Folded, function_[value].serial, values_[user_].own[place]->serial);
      values_[value].isFolded = true;
    }
  }

  void finish(ValueId value) {
    const Facts& facts = values_[value];
    if (!facts.own.empty() || facts.isFolded) {
      return;
    }
    const uint32_t serial = function_[value].serial;
    if (isTerminator(function_.opcode(value))) {
      // The call before it has become a jump.
      function_.noteDerivation(DerivationKind::Folded, serial,
                               code_[function_.blockOf(value)].instructions.back().serial);
    } else if (isCall(function_.opcode(value)) &&
               function_.constants().is(function_.callee(value), ConstantKind::InlineAssembly)) {
      function_.noteOmission(serial, Omission::EmptyAssembly);
    } else {
      const bool isFixed = function_.operandCount(value) == 1 && isConstant(function_.operand(value, 0));
      function_.noteOmission(serial, !facts.isNeeded ? Omission::Unused
                                     : isFixed       ? Omission::Constant
                                                     : Omission::AlreadyInRegister);
    }
    for (const ValueId operand : function_.operands(value)) {
      if (facts.isNeeded && function_.isInstruction(operand) && isGlue(operand)) {
        values_[operand].isNeeded = true;
      }
    }
  }

  const MachineFunction& code_;
  const Function& function_;
  const FindPlaces& findPlaces_;
  IdVector<ValueId, Facts> values_;
  ValueId user_;
  IntegerMap<Places> readers_;
  IntegerMap<Places> writers_;
  // The keys of those two.
  std::vector<uint64_t> mentioned_;
  IntegerMap<std::vector<uint64_t>> holders_;
};

}  // namespace

void noteFolds(const MachineFunction& code, const FindPlaces& findPlaces) {
  if (code.function().provenance != nullptr) {
    FoldFinder(code, findPlaces).run();
  }
}

}  // namespace passlens
