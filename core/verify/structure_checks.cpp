// Recomputes a function's links and counts from its blocks and operands.
#include "core/support/bit_set.h"
#include "core/verify/verifier.h"

namespace passlens {
namespace {

class StructureChecker {
 public:
  explicit StructureChecker(const Function& function)
      : function_(function), useCounts_(function.valueLimit()), edgeCounts_(function.blockLimit()) {}

  void check() {
    uint32_t blockCount = 0;
    BlockId previous;
    for (BlockId block = function_.entry(); block; block = function_[block].next) {
      const Block& header = function_[block];
      require(!header.erased && header.previous == previous && serials_.insert(header.serial), "the list of blocks",
              header.line);
      checkInstructions(block);
      previous = block;
      ++blockCount;
    }
    require(previous == function_.lastBlock() && blockCount == function_.blockCount(), "the count of blocks", 0);
    require(instructionCount_ == function_.instructionCount(), "the count of instructions", 0);
    for (const ValueId value : useCounts_.ids()) {
      checkUseList(value, function_[value].firstUse, useCounts_[value]);
    }
    for (const BlockId block : edgeCounts_.ids()) {
      require(function_[block].predecessorCount == edgeCounts_[block], "a count of predecessors",
              function_[block].line);
      checkUseList(asValue(block), function_[block].firstUse, edgeCounts_[block]);
    }
  }

 private:
  static void require(bool holds, const char* what, uint32_t line) {
    if (!holds) {
      failInvalid(std::string(what) + " is corrupt", line);
    }
  }

  void checkInstructions(BlockId block) {
    ValueId previous;
    for (ValueId instruction = function_[block].first; instruction; instruction = function_[instruction].next) {
      const Instruction& header = function_[instruction];
      require(function_.isInstruction(instruction) && header.block == block && header.previous == previous &&
                  serials_.insert(header.serial),
              "a block's list of instructions", header.line);
      for (uint32_t index = 0; index < header.operandCount; ++index) {
        countUse(instruction, function_[function_.operandUse(instruction, index)]);
      }
      previous = instruction;
      ++instructionCount_;
    }
    require(previous == function_[block].last, "a block's last instruction", function_[block].line);
  }

  void countUse(ValueId instruction, const Use& use) {
    bool exists = isConstant(use.value) && constantIndex(use.value) < function_.constants().size();
    if (isLocal(use.value) && useCounts_.contains(use.value)) {
      exists = function_.opcode(use.value) != Opcode::Erased;
      ++useCounts_[use.value];
    } else if (isBlockValue(use.value) && edgeCounts_.contains(asBlock(use.value))) {
      exists = !function_[asBlock(use.value)].erased;
      edgeCounts_[asBlock(use.value)] += isTerminator(function_.opcode(instruction)) ? 1 : 0;
    }
    require(exists && use.user == instruction, "an operand, which is missing or was erased,",
            function_[instruction].line);
  }

  void checkUseList(ValueId value, UseId first, uint32_t expected) const {
    const uint32_t line = isLocal(value) ? function_[value].line : function_[asBlock(value)].line;
    UseId previous;
    for (UseId use = first; use; use = function_[use].next) {
      require(expected-- != 0 && function_[use].value == value && function_[use].previous == previous &&
                  function_.operandIndex(use) < function_.operandCount(function_[use].user),
              "a list of uses", line);
      previous = use;
    }
    require(expected == 0, "a list of uses", line);
  }

  const Function& function_;
  IdVector<ValueId, uint32_t> useCounts_;
  IdVector<BlockId, uint32_t> edgeCounts_;
  BitSet serials_;
  uint32_t instructionCount_ = 0;
};

}  // namespace

void verifyStructure(const Function& function) {
  StructureChecker(function).check();
}

}  // namespace passlens
