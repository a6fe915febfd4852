// Terms that must have one type are joined, as in union-find. A rule holds for every type that is left open.
#include "core/rules/notation/typing.h"

#include <algorithm>
#include <bit>

#include "core/rules/notation/words.h"
#include "core/support/diagnostics.h"

namespace passlens::rules {
namespace {

template <typename Visit>
void forEachTerm(Term& term, Visit visit) {
  for (Term& operand : term.operands) {
    forEachTerm(operand, visit);
  }
  visit(term);
}

class TypeInferrer {
 public:
  void run(WrittenRule& written, Rule& rule) {
    std::vector<Term*> parts{&written.pattern, &written.result};
    for (Term& condition : written.condition) {
      parts.push_back(&condition);
    }
    for (Term* part : parts) {
      forEachTerm(*part, [&](Term& term) { constrain(term); });
    }
    for (const Term& condition : written.condition) {
      narrow(condition.unknown, kTruth, condition);
    }
    join(written.pattern.unknown, written.result.unknown, written.result);
    // Two pointers that compare equal may still not stand for each other.
    if (at(written.pattern.unknown).type.sort == TypeSort::Compared && hasSeveralValues(written.pattern.unknown)) {
      narrow(written.pattern.unknown, {TypeSort::Integer}, written.pattern);
    }
    for (Term* part : parts) {
      forEachTerm(*part, [&](Term& term) { place(term, rule, part == &written.pattern); });
    }
    for (Term* part : parts) {
      forEachTerm(*part, [&](Term& term) { orderWidths(term, rule); });
    }
  }

 private:
  struct Unknown {
    uint32_t parent;
    TypeVariable type;
    // Among the rule's types, from 1.
    uint8_t place = 0;
  };

  [[noreturn]] static void fail(const Term& term, std::string message) {
    failInvalid(std::move(message), term.line, term.column);
  }

  Unknown& at(uint32_t unknown) {
    while (unknowns_[unknown].parent != unknown) {
      unknown = unknowns_[unknown].parent;
    }
    return unknowns_[unknown];
  }

  bool hasSeveralValues(uint32_t unknown) {
    std::string_view first;
    for (const Term* term : named_) {
      if (&at(term->unknown) == &at(unknown) && !first.empty() && term->name != first) {
        return true;
      }
      first = &at(term->unknown) == &at(unknown) ? term->name : first;
    }
    return false;
  }

  uint32_t fresh() {
    unknowns_.push_back({static_cast<uint32_t>(unknowns_.size())});
    return unknowns_.back().parent;
  }

  void narrow(uint32_t unknown, const TypeVariable& demand, const Term& term) {
    TypeVariable& type = at(unknown).type;
    const auto [looser, stricter] = std::minmax(type.sort, demand.sort);
    const bool sortsAgree = looser == stricter || looser == TypeSort::Any || stricter == TypeSort::Integer;
    if (!sortsAgree || (type.width != 0 && demand.width != 0 && type.width != demand.width)) {
      fail(term, "this would need two different types at once");
    }
    type = {stricter, 0, std::max(type.leastWidth, demand.leastWidth), std::max(type.width, demand.width)};
  }

  void join(uint32_t first, uint32_t second, const Term& term) {
    narrow(first, TypeVariable(at(second).type), term);
    at(second).parent = at(first).parent;
  }

  static TypeVariable demandOf(char letter) {
    switch (letter) {
      case 'a':
        return {};
      case 'b':
        return kTruth;
      case 'c':
        return {TypeSort::Compared};
      case 'p':
        return {.sort = TypeSort::Predicate, .width = 8};
      default:
        return {letter == 'f' || letter == 'g' ? TypeSort::Float : TypeSort::Integer};
    }
  }

  static TypeVariable demandOfLeaf(const Term& term) {
    switch (term.node.kind) {
      case NodeKind::Predicate:
        return demandOf('p');
      case NodeKind::Float:
        return demandOf('f');
      case NodeKind::Number: {
        const auto magnitude = static_cast<uint64_t>(term.node.number < 0 ? ~term.node.number : term.node.number);
        const TypeSort sort = term.node.number == 0 ? TypeSort::Compared : TypeSort::Integer;
        return {term.stated.width != 0 ? term.stated.sort : sort, 0,
                static_cast<uint8_t>(std::bit_width(magnitude) + 1)};
      }
      default:
        return {};
    }
  }

  void constrain(Term& term) {
    term.unknown = fresh();
    narrow(term.unknown, term.stated, term);
    narrow(term.unknown, demandOfLeaf(term), term);
    if (!term.name.empty()) {
      const auto earlier =
          std::find_if(named_.begin(), named_.end(), [&](const Term* other) { return other->name == term.name; });
      join(earlier != named_.end() ? (*earlier)->unknown : term.unknown, term.unknown, term);
      named_.push_back(&term);
    }
    if (term.operands.empty() && term.node.kind != NodeKind::Function) {
      return;
    }
    const std::string_view letters = signatureOf(term.node);
    const auto termAt = [&](size_t index) -> Term& { return index == 0 ? term : term.operands[index - 1]; };
    for (size_t index = 0; index <= term.operands.size(); ++index) {
      narrow(termAt(index).unknown, demandOf(letters[index]), termAt(index));
      join(termAt(letters.find(letters[index])).unknown, termAt(index).unknown, termAt(index));
    }
    if (isOfFamily(term.node.intrinsic(), IntrinsicFamily::Bits) && letters == "ijj") {
      narrow(term.unknown, {.leastWidth = 2}, term);
    }
    if (term.node.kind == NodeKind::Function && term.node.builtin() == Builtin::Width) {
      narrow(term.unknown, {.leastWidth = 3}, term);
    }
  }

  void place(Term& term, Rule& rule, bool isInPattern) {
    Unknown& unknown = at(term.unknown);
    if (unknown.place == 0) {
      // As in `width(%x) > 8`.
      if (term.node.kind == NodeKind::Function && term.node.builtin() == Builtin::WidthOf && unknown.type.width == 0) {
        unknown.type.width = 32;
      }
      if (!isInPattern && unknown.type.width == 0) {
        fail(term, "nothing in the pattern says how wide this is");
      }
      const auto isSame = [&](const TypeVariable& other) {
        return other.width != 0 && other.width == unknown.type.width && other.sort == unknown.type.sort;
      };
      const auto index =
          static_cast<uint8_t>(std::find_if(rule.types, rule.types + rule.typeCount, isSame) - rule.types);
      if (index == kMostTypes) {
        fail(term, "this rule has too many types");
      }
      rule.types[index] = unknown.type;
      rule.types[index].leastWidth = unknown.type.width != 0 ? 1 : unknown.type.leastWidth;
      unknown.place = index + 1;
      rule.typeCount = std::max(rule.typeCount, unknown.place);
    }
    term.node.type = unknown.place - 1;
    // Only a number can be computed with.
    const bool isComputed = term.node.kind == NodeKind::Constant || term.node.kind == NodeKind::Calculation;
    if (isComputed && unknown.type.sort < TypeSort::Integer) {
      rule.types[term.node.type].sort = unknown.type.sort = TypeSort::Integer;
    }
    const uint32_t width = unknown.type.width;
    if (term.node.kind == NodeKind::Number && width != 0 && width < 64 && term.node.number >> width != 0 &&
        term.node.number >> (width - 1) != -1) {
      fail(term, "this number does not fit in i" + std::to_string(width));
    }
  }

  static void orderWidths(const Term& term, Rule& rule) {
    const Opcode opcode = term.node.opcode;
    if (term.node.kind == NodeKind::Calculation && rule.types[term.operands[0].node.type].sort == TypeSort::Float) {
      fail(term, "a rule cannot compute with floats; use an instruction");
    }
    if (!isIntegerResize(opcode) && !isFloatResize(opcode)) {
      return;
    }
    const bool narrows = opcode == Opcode::Trunc || opcode == Opcode::FpTrunc;
    const uint8_t wide = narrows ? term.operands[0].node.type : term.node.type;
    const uint8_t narrow = narrows ? term.node.type : term.operands[0].node.type;
    if (wide == narrow) {
      fail(term, "this cast would have the type of its operand");
    }
    rule.types[wide].widerThan |= 1U << narrow;
  }

  std::vector<Unknown> unknowns_;
  std::vector<const Term*> named_;
};

}  // namespace

void inferTypes(WrittenRule& written, Rule& rule) {
  TypeInferrer().run(written, rule);
}

}  // namespace passlens::rules
