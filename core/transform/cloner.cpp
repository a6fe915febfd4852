// The copies first keep the originals' operands. Once the edges and the phis' entries are in place, each value and its
// copies are one variable with several definitions, and SSA repair finds which of them reaches each use.
#include "core/transform/cloner.h"

#include <algorithm>

#include "core/support/sort.h"
#include "core/transform/simplify.h"

namespace passlens {
namespace {

constexpr uint8_t kEntering = 1;
constexpr uint8_t kIntoCopy = 2;
constexpr uint8_t kBackToOriginal = 4;

void require(bool holds, const char* rule) {
  if (!holds) {
    failInternal(std::string("the cloner was given a plan in which ") + rule);
  }
}

}  // namespace

void Cloner::clone(const CloningPlan& plan) {
  number(plan);
  classifyEdges(plan);
  copyBlocks(plan.suffix);
  rewireEdges(plan);
  for (uint32_t index = 0; index < valueCount_; ++index) {
    repairUses(values_[index]);
  }
  removeRedundantPhis();
  if (nest_ != nullptr) {
    nest_->touch(plan.region);
  }
}

BlockId Cloner::blockIn(uint32_t version, BlockId original) const {
  return isInRegion(original) ? blocks_[(version * regionSize_) + blockNumbers_[original] - 1] : original;
}

ValueId Cloner::valueIn(uint32_t version, ValueId original) const {
  ValueId value =
      valueNumbers_.lookup(original) != 0 ? values_[(version * valueCount_) + valueNumbers_[original] - 1] : original;
  while (is(value, Opcode::Erased) && replacements_.lookup(value.index)) {
    value = replacements_.lookup(value.index);
  }
  return value;
}

void Cloner::number(const CloningPlan& plan) {
  for (uint32_t index = 0; index < regionSize_; ++index) {
    blockNumbers_[blocks_[index]] = 0;
  }
  for (uint32_t index = 0; index < valueCount_; ++index) {
    valueNumbers_[values_[index]] = 0;
  }
  blocks_.clear();
  values_.clear();
  phis_.clear();
  replacements_.clear();
  copies_ = plan.copies;
  for (const BlockId block : plan.region) {
    require(!isInRegion(block) && block != function_.entry(), "a block is the entry, or is listed twice");
    blocks_.push_back(block);
    blockNumbers_.grownTo(block) = static_cast<uint32_t>(blocks_.size());
    for (const ValueId instruction : function_.instructions(block)) {
      values_.push_back(instruction);
      valueNumbers_.grownTo(instruction) = static_cast<uint32_t>(values_.size());
    }
  }
  regionSize_ = static_cast<uint32_t>(blocks_.size());
  valueCount_ = static_cast<uint32_t>(values_.size());
}

void Cloner::classifyEdges(const CloningPlan& plan) {
  require(copies_ != 0 && (!plan.entering.empty() || !plan.intoCopy.empty()), "nothing leads to the copy");
  require(copies_ == 1 || !plan.intoCopy.empty() || !plan.backToOriginal.empty(),
          "nothing leads from one copy to the next");
  edgeSets_.clear();
  const auto add = [&](std::span<const Edge> edges, uint8_t set) {
    for (const auto& [from, to] : edges) {
      require(!function_.edgesBetween(from, to).empty(), "an edge does not exist");
      require(isInRegion(to) && isInRegion(from) == (set != kEntering), "an edge is in the wrong set");
      edgeSets_[pairKey(from.index, to.index)] |= set;
    }
  };
  add(plan.entering, kEntering);
  add(plan.intoCopy, kIntoCopy);
  add(plan.backToOriginal, kBackToOriginal);
}

// The version of `to` at which an edge arrives from this version of `from`.
uint32_t Cloner::versionReached(uint32_t version, BlockId from, BlockId to) const {
  const uint8_t sets = edgeSets_.lookup(pairKey(from.index, to.index));
  if (version == 0) {
    return (sets & (kEntering | kIntoCopy)) != 0 ? 1 : 0;
  }
  if (version == copies_) {
    return (sets & kBackToOriginal) != 0 ? 0 : version;
  }
  return sets != 0 ? version + 1 : version;
}

void Cloner::copyBlocks(std::string_view suffix) {
  BlockId last = blocks_.back();
  for (uint32_t version = 1; version <= copies_; ++version) {
    for (uint32_t index = 0; index < regionSize_; ++index) {
      const BlockId original = blocks_[index];
      last = function_.createBlock(derivedName(function_[original].name, suffix), last);
      function_[last].line = function_[original].line;
      function_.noteDerivation(DerivationKind::Cloned, function_[original].serial, function_[last].serial);
      blocks_.push_back(last);
      for (const ValueId instruction : function_.instructions(original)) {
        values_.push_back(function_.clone(instruction, Function::atEnd(last)));
        dropAliasScopes(values_.back());
      }
    }
    for (uint32_t index = 0; index < valueCount_ && function_.hasDebugRecords(); ++index) {
      copyDebugRecords(version, values_[index]);
    }
  }
}

void Cloner::copyDebugRecords(uint32_t version, ValueId original) {
  for (DebugRecordId id = function_.firstDebugRecord(original); id; id = function_[id].next) {
    DebugRecord record = function_[id];
    for (ValueId& value : record.values) {
      value = valueIn(version, function_.resolveDebugValue(value));
    }
    record.address = valueIn(version, function_.resolveDebugValue(record.address));
    function_.addDebugRecord(valueIn(version, original), std::move(record));
  }
}

// Each edge that an entry stood for now ends at some version of the phi's block, and so does each copy of that edge.
void Cloner::distributeEntries(ValueId phi) {
  const BlockId block = blockOf(phi);
  const SmallVector<ValueId, 8> entries = function_.copyOperands(phi);
  entriesRead_ += entries.size() / 2;
  const bool isCopied = isInRegion(block);
  for (uint32_t version = 0; isCopied && version <= copies_; ++version) {
    phis_.push_back(valueIn(version, phi));
    function_.truncateOperands(phis_.back(), 0);
  }
  for (uint32_t index = 0; index < entries.size(); index += 2) {
    const BlockId source = asBlock(entries[index + 1]);
    for (uint32_t version = isCopied ? 0 : 1; version <= (isInRegion(source) ? copies_ : 0); ++version) {
      function_.addIncoming(valueIn(versionReached(version, source, block), phi), entries[index],
                            blockIn(version, source));
    }
  }
}

void Cloner::rewireEdges(const CloningPlan& plan) {
  std::vector<BlockId> targets(plan.region.begin(), plan.region.end());
  for (const BlockId block : plan.region) {
    for (const BlockId successor : function_.successors(block)) {
      if (!isInRegion(successor)) {
        targets.push_back(successor);
      }
    }
  }
  sortStably(targets);
  targets.erase(std::unique(targets.begin(), targets.end()), targets.end());
  for (const BlockId block : targets) {
    for (const ValueId phi : function_.phis(block)) {
      distributeEntries(phi);
    }
  }
  const auto rewire = [&](uint32_t version, BlockId block) {
    const ValueId branch = terminator(blockIn(version, block));
    for (uint32_t index = 0; index < function_.successorCount(branch); ++index) {
      const BlockId target = function_.successor(branch, index);
      function_.setSuccessor(branch, index, blockIn(versionReached(version, block, target), target));
    }
  };
  for (uint32_t version = 0; version <= copies_; ++version) {
    for (const BlockId block : plan.region) {
      rewire(version, block);
    }
  }
  for (const auto& [from, to] : plan.entering) {
    for (const UseId edge : function_.edgesBetween(from, to)) {
      function_.setUse(edge, asValue(blockIn(1, to)));
    }
  }
}

void Cloner::repairUses(ValueId original) {
  const BlockId home = blockOf(original);
  const uint32_t firstCopy = blocks_[regionSize_].index;
  SmallVector<UseId, 8> distant;
  for (const UseId use : function_.uses(original)) {
    const BlockId block = function_.blockOfUse(use);
    // The copies were made in a row, so a block's id tells its version.
    const uint32_t version = block.index < firstCopy ? 0 : 1 + ((block.index - firstCopy) / regionSize_);
    if (block == blockIn(version, home)) {
      function_.setUse(use, valueIn(version, original));
    } else {
      distant.push_back(use);
    }
  }
  if (distant.empty()) {
    return;
  }
  repair_.startVariable(original, typeOf(original) == kToken ? constants_.zero(kToken) : poisonLike(original));
  for (uint32_t version = 0; version <= copies_; ++version) {
    repair_.define(blockIn(version, home), valueIn(version, original));
  }
  for (const UseId use : distant) {
    repair_.need(function_.blockOfUse(use));
  }
  repair_.solve();
  for (const UseId use : distant) {
    function_.setUse(use, repair_.valueAtStart(function_.blockOfUse(use)));
  }
  phis_.insert(phis_.end(), repair_.newPhis().begin(), repair_.newPhis().end());
}

void Cloner::removeRedundantPhis() {
  for (size_t next = 0; next < phis_.size(); ++next) {
    const ValueId phi = phis_[next];
    if (const ValueId simpler = is(phi, Opcode::Phi) ? simplifyInstruction(function_, context_, phi) : ValueId()) {
      for (const ValueId user : function_.users(phi)) {
        if (is(user, Opcode::Phi) && user != phi) {
          phis_.push_back(user);
        }
      }
      replacements_[phi.index] = simpler;
      function_.replaceAndErase(phi, simpler);
    }
  }
}

}  // namespace passlens
