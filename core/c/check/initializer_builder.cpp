#include "core/c/check/initializer_builder.h"

#include <algorithm>

#include "core/c/tree/constants.h"

namespace passlens::c {
namespace {

bool hasParts(const Type* type) {
  return type->isAggregate() || type->isVector();
}

uint64_t keyOf(const Initializer& node, uint64_t index) {
  return (uint64_t{node.disorder} << 40) | index;
}

bool isStringFor(const Expression* value, const Type* type) {
  return type->isArray() && value->is(ExpressionKind::String) && type->base->isInteger() && !type->base->isBool() &&
         type->base->size() == value->type->base->size();
}

}  // namespace

InitializerBuilder::InitializerBuilder(Program& program, Checker& checker, const Type* type, bool isStatic)
    : program_(program),
      checker_(checker),
      type_(type),
      isStatic_(isStatic),
      result_(program.arena.make<Initializer>()) {
  levels_.push_back({.node = result_, .type = type, .hasBrace = true, .isWrapper = true});
}

const Type* InitializerBuilder::typeOfNext() const {
  const Level& level = levels_.back();
  if (isLost_) {
    return program_.types.error();
  }
  return level.isWrapper ? level.type : typeOfPart(level.type, level.next);
}

bool InitializerBuilder::isFull(Level& level) const {
  if (level.isWrapper) {
    return level.next > 0 && !level.type->isError();
  }
  if (!level.type->isRecord()) {
    return level.next >= (level.type->length != nullptr ? 0 : level.type->count);
  }
  const std::span<const Member> members = level.type->tag->members;
  while (level.next < members.size() && members[static_cast<size_t>(level.next)].isPadding()) {
    ++level.next;
  }
  return level.next >= members.size();
}

void InitializerBuilder::advance() {
  Level& level = levels_.back();
  if (!std::exchange(isLost_, false)) {
    level.next = level.type->isUnion() ? UINT32_MAX : level.next + 1;
  }
}

void InitializerBuilder::findRoom(TokenRange range) {
  if (std::exchange(isDesignated_, false)) {
    return;
  }
  while (isFull(levels_.back()) && !levels_.back().hasBrace) {
    levels_.pop_back();
    advance();
  }
  isLost_ = isFull(levels_.back());
  if (isLost_ && !std::exchange(hasWarned_, true)) {
    program_.warn(range, "{} has no room for this value, which is dropped",
                  {program_.types.quote(levels_.back().type)});
  }
}

Initializer* InitializerBuilder::nextNode() {
  Arena& arena = program_.arena;
  const Level& level = levels_.back();
  Initializer& node = *level.node;
  if (isLost_ || level.isWrapper) {
    return isLost_ ? arena.make<Initializer>() : &node;
  }
  if (level.type->isUnion() && node.partCount == 1 && node.firstPart->index != level.next) {
    node.partCount = 0;
  }
  if (node.disorder == 0 && node.partCount > 0 && node.parts().back().index >= level.next) {
    if (node.parts().back().index == level.next) {
      return node.parts().back().value;
    }
    disordered_.push_back(&node);
    node.disorder = disordered_.size();
    for (const Initializer::Part& part : node.parts()) {
      disorderedParts_[keyOf(node, part.index)] = part.value;
    }
  }
  if (Initializer* known = node.disorder != 0 ? disorderedParts_.lookup(keyOf(node, level.next)) : nullptr) {
    return known;
  }
  if (node.partCount == node.capacity) {
    node.capacity = std::max(2 * node.capacity, 2U);
    auto* larger = static_cast<Initializer::Part*>(arena.allocate(node.capacity * sizeof(Initializer::Part)));
    std::ranges::copy(node.parts(), larger);
    node.firstPart = larger;
  }
  auto* added = arena.make<Initializer>();
  node.firstPart[node.partCount++] = {level.next, added};
  if (node.disorder != 0) {
    disorderedParts_[keyOf(node, level.next)] = added;
  }
  return added;
}

Initializer* InitializerBuilder::finish() {
  for (const Initializer* node : disordered_) {
    std::ranges::make_heap(node->parts(), {}, &Initializer::Part::index);
    std::ranges::sort_heap(node->parts(), {}, &Initializer::Part::index);
  }
  return result_;
}

void InitializerBuilder::descend(bool hasBrace) {
  const Type* type = typeOfNext();
  Initializer* node = nextNode();
  if (hasBrace) {
    *node = {};
  }
  const Expression* string = node->whole != nullptr && node->whole->is(ExpressionKind::String) ? node->whole : nullptr;
  levels_.push_back({.node = node, .type = type, .hasBrace = hasBrace, .isWrapper = !hasParts(type)});
  isLost_ = false;
  if (string != nullptr) {
    // A designator is about to change one of its characters.
    node->whole = nullptr;
    const auto size = static_cast<size_t>(type->base->size());
    for (Level& level = levels_.back(); level.next < std::min<uint64_t>(type->count, string->count / size);
         ++level.next) {
      uint64_t character = 0;
      std::memcpy(&character, string->bytes + (level.next * size), size);
      nextNode()->whole = checker_.integer(type->base->unqualified, character, string->range);
    }
    levels_.back().next = 0;
  }
}

void InitializerBuilder::openBrace(uint32_t token) {
  findRoom(at(token));
  descend(true);
}

void InitializerBuilder::closeBrace() {
  while (!levels_.back().hasBrace) {
    levels_.pop_back();
  }
  while (isDimensions(program_, levels_.back().type) && levels_.back().node->whole == nullptr && !isLost_ &&
         !isFull(levels_.back())) {
    add(checker_.integer(program_.types.integer(), 1, at(levels_.back().type->tag->token)));
  }
  const Level closed = levels_.back();
  levels_.pop_back();
  if (closed.type->isOpenArray() && levels_.size() > 1 && (!isStatic_ || levels_.size() > 2) &&
      (closed.node->partCount != 0 || closed.node->whole != nullptr)) {
    program_.error(closed.node->whole != nullptr ? closed.node->whole->range : at(levels_.back().type->tag->token),
                   "only a static struct can have values for its array with no length");
  }
  isLost_ = closed.type->isError() && isFull(levels_.back());
  advance();
}

bool InitializerBuilder::prepareDesignator(bool isFirst) {
  isDesignated_ = true;
  if (isFirst) {
    isLost_ = false;
    while (!levels_.back().hasBrace) {
      levels_.pop_back();
    }
  } else if (!isLost_) {
    descend(false);
  }
  isLost_ |= levels_.back().type->isError();
  return !isLost_;
}

void InitializerBuilder::designateMember(uint32_t token, bool isFirst) {
  if (!prepareDesignator(isFirst)) {
    return;
  }
  const Type* type = levels_.back().type;
  if (!type->isRecord()) {
    program_.error(at(token), "{} has no members", {program_.types.quote(type)});
  }
  const SmallVector<uint32_t, 4> path =
      type->isRecord() ? checker_.findMember(type, token) : SmallVector<uint32_t, 4>();
  for (uint32_t step = 0; step < path.size(); ++step) {
    if (step > 0) {
      descend(false);
    }
    levels_.back().next = path[step];
  }
  isLost_ = path.empty();
}

void InitializerBuilder::designateIndex(uint64_t index, TokenRange range, bool isFirst) {
  if (!prepareDesignator(isFirst)) {
    return;
  }
  const Type* type = levels_.back().type;
  isLost_ = !type->isArray() || type->length != nullptr || index >= std::min<uint64_t>(type->count, UINT32_MAX);
  if (isLost_) {
    program_.error(range, "{} has no element {}", {program_.types.quote(type), index});
  } else {
    levels_.back().next = index;
  }
}

bool InitializerBuilder::takeWhole(Initializer* node, const Type* type, Expression* value) {
  if (isStringFor(value, type)) {
    if (value->type->count - 1 > type->count) {
      program_.warn(value->range, "this string does not fit in {}, and is cut short", {program_.types.quote(type)});
    }
    *node = {.whole = value};
    return true;
  }
  if (hasParts(type) && !value->type->isError() &&
      (type->isArray() || !(areAlike(type, value->type) || (type->isVector() && value->type->isVector())))) {
    return false;
  }
  *node = {.whole = checker_.convertFor(Purpose::Initializing, value, type)};
  return true;
}

void InitializerBuilder::add(Expression* value) {
  checker_.effectCount += value->hasEffects ? 1 : 0;
  Level& brace = levels_.back();
  // Braces may stand round a string, and in CUDA round a struct.
  const bool isAlone = !isDesignated_ && brace.hasBrace && brace.next == 0 && !brace.isWrapper;
  if (isAlone && (isStringFor(value, brace.type) ||
                  (program_.isCuda() && brace.type->isRecord() && areAlike(brace.type, value->type)))) {
    takeWhole(brace.node, brace.type, value);
    brace = {.node = brace.node, .type = brace.type, .next = 1, .hasBrace = true, .isWrapper = true};
    return;
  }
  findRoom(value->range);
  while (!takeWhole(nextNode(), typeOfNext(), value)) {
    const Type* type = typeOfNext();
    if (levels_.size() == 1) {
      const bool isLiteral =
          type->isArray() && value->is(ExpressionKind::CompoundLiteral) && areAlike(type, value->type);
      if (isLiteral) {
        *result_ = *value->symbol->initializer;
      } else if (type->isArray()) {
        result_->whole =
            checker_.fail(value->range, "the array {} needs its values in braces", {program_.types.quote(type)});
      } else {
        result_->whole = checker_.convertFor(Purpose::Initializing, value, type);
      }
      break;
    }
    if (type->isOpenArray() && (!isStatic_ || levels_.size() > 2)) {
      program_.error(value->range, "only a static struct can have values for its array with no length");
    }
    descend(false);
    if (isFull(levels_.back())) {
      levels_.pop_back();
      break;
    }
  }
  advance();
}

const Type* InitializerBuilder::completedType() const {
  if (!type_->isOpenArray()) {
    return type_;
  }
  if (result_->whole != nullptr) {
    return result_->whole->type->isError() ? result_->whole->type
                                           : program_.types.arrayOf(type_->base, result_->whole->type->count);
  }
  return program_.types.arrayOf(type_->base, result_->partCount == 0 ? 0 : result_->parts().back().index + 1);
}

}  // namespace passlens::c
