#include "core/pipeline/results/analyses.h"

#include <algorithm>
#include <cmath>

#include "core/analysis/block_frequency.h"
#include "core/analysis/demanded_bits.h"
#include "core/analysis/descriptions.h"
#include "core/analysis/frontiers.h"
#include "core/analysis/point_facts.h"
#include "core/text/print/printer.h"
#include "core/transform/expressions.h"

namespace passlens {
namespace {

class FactWriter : FunctionView {
 public:
  explicit FactWriter(Function& function) : FunctionView(function), printer_(function) {
    graph_.build(function);
    dominators_.build(graph_);
    loops_.build(graph_);
  }

  std::vector<api::AnalysisFact> run(std::string_view analysis) {
    if (analysis == "liveness") {
      writeLiveness();
    } else if (analysis == "dominators") {
      writeDominators();
    } else if (analysis == "post-dominators") {
      writePostDominators();
    } else if (analysis == "loops") {
      writeLoops();
    } else if (analysis == "frequencies") {
      writeFrequencies();
    } else if (analysis == "frontiers") {
      writeFrontiers();
    } else if (analysis == "ranges" || analysis == "known-bits") {
      writeNumbers(analysis == "ranges");
    } else if (analysis == "memory") {
      std::vector<ValueId> sources;
      const Descriptions descriptions = describeMemory(function_, graph_, dominators_, loops_, &sources);
      for (size_t index = 0; index < descriptions.size(); ++index) {
        add(descriptions[index].first, descriptions[index].second,
            std::span(sources).subspan(index, sources[index] ? 1 : 0));
      }
    } else {
      const auto describe = analysis == "recurrences" ? describeRecurrences : describeDependences;
      for (const auto& [subject, text] : describe(function_, graph_, dominators_, loops_)) {
        add(subject, text);
      }
    }
    return std::move(facts_);
  }

 private:
  // Sets can come to the square of the function's size.
  static constexpr size_t kMostEntries = 1'000'000;

  std::string nameOf(ValueId value) const {
    return isBlockValue(value)      ? "%" + printer_.blockName(asBlock(value))
           : typeOf(value) == kVoid ? std::string(opcodeName(opcode(value)))
                                    : printer_.valueName(value);
  }

  uint32_t serialOf(ValueId value) const {
    return isBlockValue(value) ? function_[asBlock(value)].serial : function_[value].serial;
  }

  void add(ValueId subject, std::string text, std::span<const ValueId> related = {}) {
    const uint32_t line = isBlockValue(subject) ? function_[asBlock(subject)].line : lineOf(subject);
    api::AnalysisFact fact{nameOf(subject), serialOf(subject), line != 0 ? line : function_.global().line,
                           std::move(text)};
    for (const ValueId value : related) {
      fact.related.push_back(serialOf(value));
    }
    facts_.push_back(std::move(fact));
  }

  void addSet(BlockId block, const std::string& title, std::span<const ValueId> members) {
    std::string text;
    for (const ValueId member : members) {
      text += (text.empty() ? "" : ", ") + nameOf(member);
    }
    add(asValue(block), title + (text.empty() ? "none" : text), members);
  }

  [[noreturn]] void failTooLarge(std::string_view what) const {
    failUnsupported(std::string(what) + " of this function are past the limit on what an analysis shows",
                    function_.global().line);
  }

  // Each value is followed back from its uses to its definition. A phi uses its entries at the ends of their blocks.
  void writeLiveness() {
    IdVector<BlockId, std::vector<ValueId>> atStart(function_.blockLimit());
    IdVector<BlockId, std::vector<ValueId>> atEnd(function_.blockLimit());
    size_t entries = 0;
    for (uint32_t index = 0; index < function_.valueLimit(); ++index) {
      const ValueId value(index);
      std::vector<BlockId> pending;
      const auto insert = [&](std::vector<ValueId>& set) {
        const bool isNew = set.empty() || set.back() != value;
        if (isNew) {
          set.push_back(value);
          ++entries;
        }
        return isNew;
      };
      for (const UseId use : function_.uses(value)) {
        pending.push_back(function_.blockOfUse(use));
        if (is(function_[use].user, Opcode::Phi)) {
          insert(atEnd[pending.back()]);
        }
      }
      while (!pending.empty()) {
        const BlockId block = pending.back();
        pending.pop_back();
        if (block != blockOf(value) && insert(atStart[block])) {
          for (const BlockId source : graph_.predecessors(block)) {
            insert(atEnd[source]);
            pending.push_back(source);
          }
        }
      }
      if (entries > kMostEntries) {
        failTooLarge("the live sets");
      }
    }
    for (const BlockId block : function_.blocks()) {
      addSet(block, "live in: ", atStart[block]);
      addSet(block, "live out: ", atEnd[block]);
    }
  }

  void addParent(BlockId block, const std::string& title, BlockId parent) {
    const ValueId member = parent ? asValue(parent) : ValueId();
    addSet(block, title, {&member, parent ? 1U : 0U});
  }

  void writeDominators() {
    for (const BlockId block : dominators_.preorder()) {
      addParent(block, "immediate dominator: ", dominators_.parent(block));
    }
  }

  void writePostDominators() {
    const FlowGraph reversed = graph_.reversed([&](BlockId block) { return graph_.successors(block).empty(); });
    DominatorTree tree;
    tree.build(reversed);
    for (const BlockId block : graph_.reversePostorder()) {
      if (tree.contains(block)) {
        addParent(block, "immediate post-dominator: ",
                  tree.parent(block) == reversed.entry() ? BlockId() : tree.parent(block));
      } else {
        add(asValue(block), "no path from here ends");
      }
    }
  }

  void writeLoops() {
    size_t entries = 0;
    for (const BlockId header : loops_.order()) {
      if (!loops_.isHeader(header)) {
        continue;
      }
      const LoopId loop = loops_.loopOf(header);
      std::vector<ValueId> members;
      for (const BlockId block : loops_.blocks(loop)) {
        members.push_back(asValue(block));
      }
      if ((entries += members.size()) > kMostEntries) {
        failTooLarge("the loops");
      }
      const std::string kind = loops_[loop].irreducible ? "an irreducible loop" : "a loop";
      addSet(header, "heads " + kind + " at depth " + std::to_string(loops_[loop].depth) + ": ", members);
    }
  }

  void writeFrequencies() {
    BlockFrequency frequency;
    frequency.build(graph_, loops_, estimateEdgeWeights(function_, graph_));
    const auto inHundredths = [](double number) {
      return static_cast<uint64_t>(std::round(std::min(number, 1e15) * 100));
    };
    for (const BlockId block : graph_.reversePostorder()) {
      std::string text =
          "is guessed to run " + Fraction{inHundredths(frequency.ofBlock(block))}.text() + " times a call";
      const std::span<const BlockId> successors = graph_.successors(block);
      for (uint32_t index = 0; successors.size() > 1 && index < successors.size(); ++index) {
        const float share = frequency.ofEdge(graph_.firstEdge(block) + index) / frequency.ofBlock(block);
        text += (index == 0 ? "; " : ", ") + std::to_string(inHundredths(share)) + "% to " +
                nameOf(asValue(successors[index]));
      }
      add(asValue(block), text);
    }
  }

  void writeFrontiers() {
    DominanceFrontiers frontiers;
    if (!frontiers.build(graph_, dominators_)) {
      failTooLarge("the dominance frontiers");
    }
    for (const BlockId block : function_.blocks()) {
      SmallVector<ValueId> members;
      for (const BlockId join : frontiers.of(block)) {
        members.push_back(asValue(join));
      }
      addSet(block, "dominance frontier: ", members);
    }
  }

  void writeNumbers(bool wantsRanges) {
    PointFacts facts(function_, dominators_);
    const IdVector<ValueId, uint64_t> demanded = findDemandedBits(function_);
    const auto write = [&](ValueId value) {
      std::string text = wantsRanges ? facts.of(value).describeRange() : facts.of(value).describeBits();
      if (!wantsRanges && isSmallInteger(typeOf(value)) && (~demanded[value] & lowMask(widthOf(value))) != 0) {
        text += (text.empty() ? "only the bits 0x" : "; only the bits 0x") +
                WideInteger(widthOf(value), demanded[value]).toHexadecimal() + " matter";
      }
      if (!text.empty()) {
        add(value, text);
      }
    };
    for (const BlockId block : dominators_.preorder()) {
      facts.enter(block);
      for (uint32_t index = 0; block == function_.entry() && index < function_.argumentCount(); ++index) {
        write(Function::argument(index));
      }
      for (const PointFacts::Relation& relation :
           wantsRanges ? facts.newRelations() : std::span<const PointFacts::Relation>()) {
        const auto& [predicate, left, right] = relation.comparison;
        const std::string range = facts.of(left).describeRange();
        add(asValue(block),
            nameOf(left) + " " + std::string(symbolOf(predicate)) + " " + nameOf(right) + ", by line " +
                std::to_string(relation.line) + (range.empty() ? "" : ", so " + nameOf(left) + " is " + range),
            {&left, 1});
      }
      for (const ValueId value : function_.instructions(block)) {
        write(value);
        facts.pass(value);
      }
      facts.leave(block);
    }
  }

  FunctionPrinter printer_;
  FlowGraph graph_;
  DominatorTree dominators_;
  LoopForest loops_;
  std::vector<api::AnalysisFact> facts_;
};

}  // namespace

std::vector<api::AnalysisFact> findFacts(std::string_view analysis, Function& function,
                                         std::span<const PassEvent> events, std::span<const api::Snapshot> codes) {
  if (!isOfEvents(analysis)) {
    return FactWriter(function).run(analysis);
  }
  std::vector<api::AnalysisFact> facts;
  for (const PassEvent& event : events) {
    if (kAnalysisNames[static_cast<uint8_t>(event.kind)] == analysis) {
      facts.push_back({event.subject, event.serial, event.line, event.text, event.related});
      if (event.kind == EventKind::Rewrite && facts.size() <= codes.size()) {
        facts.back().code = codes[facts.size() - 1].blocks;
      }
    }
  }
  return facts;
}

}  // namespace passlens
