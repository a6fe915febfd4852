#include "core/text/read/local_reader.h"

#include <algorithm>

namespace passlens {

LocalReader::LocalName LocalReader::takeLocalName() {
  LocalName name{.place = here()};
  if (at(TokenKind::LocalNumber) || at(TokenKind::NumberedLabel)) {
    name.number = static_cast<uint32_t>(token().value);
  } else if (token().text.empty()) {
    name.place = {};
  } else {
    name.text = internText();
  }
  advance();
  return name;
}

void LocalReader::beginLocals(Function& function) {
  function_ = &function;
  ++generation_;
  numberedLocals_.clear();
  forwardUses_.clear();
}

uint64_t LocalReader::defineLocal(const LocalName& name, ValueId value) {
  if (name.text) {
    NamedLocal& local = namedLocals_.grownTo(name.text);
    if (local.generation == generation_) {
      failAbout(name.place, "is defined twice; in SSA form each name has one definition");
    }
    local = {generation_, value};
    return name.text.index;
  }
  const uint32_t next = numberedLocals_.empty() ? 0 : numberedLocals_.back().number + 1;
  if (name.place && name.number < next) {
    fail(name.place, quoteAt(name.place) + " is out of order: the next free number is " + std::to_string(next) +
                         " (unnamed arguments, blocks and results each take one)");
  }
  numberedLocals_.push_back({name.place ? name.number : next, value});
  return pairKey(1, numberedLocals_.back().number);
}

ValueId LocalReader::findLocal(const LocalName& name) const {
  if (name.text) {
    const NamedLocal local = namedLocals_.lookup(name.text);
    return local.generation == generation_ ? local.value : ValueId();
  }
  if (name.number < numberedLocals_.size() && numberedLocals_[name.number].number == name.number) {
    return numberedLocals_[name.number].value;
  }
  const auto found = std::partition_point(numberedLocals_.begin(), numberedLocals_.end(),
                                          [&](const NumberedLocal& local) { return local.number < name.number; });
  return found != numberedLocals_.end() && found->number == name.number ? found->value : ValueId();
}

bool LocalReader::atKnownValue() {
  const bool isNumbered = at(TokenKind::LocalNumber);
  return static_cast<bool>(findLocal({isNumbered ? StringId() : internText(), static_cast<uint32_t>(token().value)}));
}

void LocalReader::failWrongType(const LocalName& name, ValueId value, TypeId type) const {
  fail(name.place,
       quoteAt(name.place) + " has type " + spell(function_->type(value)) + ", but is used as " + spell(type));
}

ValueId LocalReader::readValue(TypeId type) {
  if (!atLocal()) {
    if (type == kLabel) {
      failExpected("the name of a block");
    }
    return readConstant(type);
  }
  if (token().text.empty()) {
    failExpected("a name that is not empty");
  }
  const LocalName name = takeLocalName();
  const ValueId value = findLocal(name);
  if (!value) {
    forwardUses_.push_back({name, type, {}});
    return ValueId(kForwardTag + static_cast<uint32_t>(forwardUses_.size() - 1));
  }
  if (function_->type(value) != type) {
    failWrongType(name, value, type);
  }
  return value;
}

void LocalReader::resolveForwardUses() {
  if (forwardUses_.empty()) {
    return;
  }
  Function& function = *function_;
  for (ForwardUse& use : forwardUses_) {
    use.value = findLocal(use.name);
    if (!use.value) {
      failAbout(use.name.place,
                use.type == kLabel ? "is not a block of this function" : "is not defined in this function");
    }
    if (function.type(use.value) != use.type) {
      failWrongType(use.name, use.value, use.type);
    }
  }
  for (const ValueId instruction : IdRange<ValueId>(function.valueLimit())) {
    for (uint32_t index = 0; index < function.operandCount(instruction); ++index) {
      if (const ValueId operand = function.operand(instruction, index); isForward(operand)) {
        function.setOperand(instruction, index, resolved(operand));
      }
    }
    for (DebugRecordId id = function.firstDebugRecord(instruction); id; id = function[id].next) {
      for (ValueId& value : function[id].values) {
        value = resolved(value);
      }
      function[id].address = resolved(function[id].address);
    }
  }
}

}  // namespace passlens
