// The rules that are in force, indexed by their patterns' opcode, predicate and kinds of operand.
#pragma once

#include <bitset>
#include <vector>

#include "core/rules/matcher.h"
#include "core/rules/rewrites.h"

namespace passlens::rules {

enum class Selection : uint8_t { All, MakingNothing, NeedingFacts, Own };

class RuleBook {
 public:
  // A user's own rules are tried first, and must outlive the book.
  RuleBook(std::span<const Rule> own, std::span<const std::string_view> disabled);
  static const RuleBook& builtIn();

  bool allows(Rewrite rewrite) const { return !disabledRewrites_[static_cast<uint8_t>(rewrite)]; }
  bool hasOwnRules() const { return hasOwnRules_; }
  bool hasRulesFor(Opcode opcode) const { return !shelves_[static_cast<uint8_t>(opcode)].empty(); }
  // The first rule that the matcher matches, or null.
  const Rule* findMatch(Matcher& matcher, const Function& function, ValueId instruction, Selection selection) const;

 private:
  // An operand's key is its opcode, or one of these for a constant. Other constants have `Opcode::Constant`.
  static constexpr uint32_t kZero = kOpcodeCount;
  static constexpr uint32_t kOne = kOpcodeCount + 1;
  static constexpr uint32_t kAllOnes = kOpcodeCount + 2;
  // One bit is both of the last two, and a vector may be any.
  static constexpr uint32_t kAnyConstant = kOpcodeCount + 3;
  // Far from the least and the greatest signed number.
  static constexpr uint32_t kModest = kOpcodeCount + 4;
  static constexpr uint32_t kKeyCount = kOpcodeCount + 5;
  static constexpr uint32_t kVariantCount = 32;

  // Up to 64 rules, and for each question the set of those that may match.
  struct Shelf {
    std::vector<const Rule*> rules;
    uint64_t byOperand[3][kKeyCount] = {};
    uint64_t byVariant[kVariantCount] = {};
    uint64_t bySelection[4] = {};
    uint64_t commuting = 0;
    // Those whose operands are single bits.
    uint64_t forBits = 0;
    // Those in which the one operand is the other, or is an operand of the other; and all of these.
    uint64_t bySharing[3][3] = {};
    uint64_t byNesting[3][3] = {};
    uint64_t repeating = 0;
  };

  void add(const Rule& rule);
  static void noteRepeats(Shelf& shelf, const Rule& rule, uint32_t operandCount);
  static void dropUnrepeated(const Shelf& shelf, const Function& function, const ValueId* operands,
                             uint64_t* candidates);
  static uint32_t keyOf(const Function& function, ValueId operand);

  std::vector<Shelf> shelves_[kOpcodeCount];
  std::bitset<std::size(kRewrites)> disabledRewrites_;
  bool hasOwnRules_;
};

// Of the built-in rules and rewrites.
std::vector<std::string_view> builtInNames();

}  // namespace passlens::rules
