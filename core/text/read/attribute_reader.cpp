#include "core/text/read/attribute_reader.h"

#include <algorithm>
#include <bit>

namespace passlens {
namespace {

constexpr size_t kMostAttributes = 1000;
constexpr uint32_t kAnyEffect = kReadsAnything | kWritesAnything;
constexpr uint32_t kArgumentEffects = kReadsArguments | kWritesArguments;
constexpr uint32_t kInaccessibleEffects = kReadsInaccessible | kWritesInaccessible;

// The effects that an old function attribute leaves possible; all of them for any other word.
uint32_t effectsOfOldAttribute(uint64_t name) {
  switch (name) {
    case "readnone"_word:
      return 0;
    case "readonly"_word:
      return kReadsAnything;
    case "writeonly"_word:
      return kWritesAnything;
    case "argmemonly"_word:
      return kArgumentEffects;
    case "inaccessiblememonly"_word:
      return kInaccessibleEffects;
    case "inaccessiblemem_or_argmemonly"_word:
      return kArgumentEffects | kInaccessibleEffects;
    default:
      return kAnyEffect;
  }
}

}  // namespace

void AttributeReader::addEntry(const AttributeEntry& entry) {
  for (AttributeEntry& known : entries_) {
    if (known.kind == entry.kind && known.name == entry.name) {
      known = entry;
      return;
    }
  }
  if (entries_.size() == kMostAttributes) {
    failLimit(here(), "a function or a value may have at most 1000 attributes");
  }
  entries_.push_back(entry);
}

AttributeSetId AttributeReader::readAttributeSet(uint8_t place, SmallVector<uint32_t, 2>* groups) {
  const TypeId pointee = pointee_;
  uint32_t oldEffects = kAnyEffect;
  entries_.clear();
  while (true) {
    if (groups != nullptr && at(TokenKind::AttributeGroup)) {
      groups->push_back(static_cast<uint32_t>(token().value));
      namesGroup_ = true;
      advance();
      continue;
    }
    if (at(TokenKind::String)) {
      AttributeEntry entry{.kind = Attribute::Quoted, .name = readString()};
      entry.argument = accept('=') ? readString() : StringId();
      addEntry(entry);
      continue;
    }
    const uint64_t name = word();
    const uint32_t number = name != 0 ? words_.attributes.find(name) : WordTable::kAbsent;
    if (number == WordTable::kAbsent) {
      break;
    }
    const AttributeRule& rule = words_.attributeRules[number];
    if ((rule.places & place) == 0) {
      failAbout(here(), place == kOnFunction    ? "is not an attribute of functions"
                        : place == kOnParameter ? "is not an attribute of parameters"
                                                : "is not an attribute of results");
    }
    AttributeEntry entry{.kind = rule.kind, .name = rule.kind == Attribute::Other ? internText() : StringId()};
    advance();
    if (place == kOnFunction && effectsOfOldAttribute(name) != kAnyEffect) {
      oldEffects &= effectsOfOldAttribute(name);
      continue;
    }
    if (name == "nocapture"_word) {
      entry = {.kind = Attribute::Captures};
    } else if (rule.syntax == AttributeSyntax::Number) {
      readNumberArgument(entry);
    } else if (rule.syntax == AttributeSyntax::Type) {
      readTypeArgument(entry, pointee);
    } else if (rule.syntax == AttributeSyntax::Text && (at('(') || rule.kind != Attribute::UnwindTable)) {
      readTextArgument(entry, name);
    }
    addEntry(entry);
  }
  if (oldEffects != kAnyEffect) {
    addEntry({.kind = Attribute::Memory, .number = oldEffects});
  }
  return module_.attributes.internSet(entries_);
}

void AttributeReader::readNumberArgument(AttributeEntry& entry) {
  const bool isAlignment = entry.kind == Attribute::Align || entry.kind == Attribute::AlignStack;
  const bool bare = isAlignment && (accept('=') || (entry.kind == Attribute::Align && !at('(')));
  if (!bare) {
    expect('(');
  }
  const SourcePlace place = here();
  entry.number = isAlignment ? readAlignment() : readUnsigned(~uint64_t{0}, "a number of bytes");
  if (entry.number == 0) {
    fail(place, "the number of dereferenceable bytes cannot be zero");
  }
  if (!bare) {
    expect(')');
  }
}

void AttributeReader::readTypeArgument(AttributeEntry& entry, TypeId pointee) {
  const bool onceHadNoType =
      entry.kind == Attribute::ByVal || entry.kind == Attribute::StructReturn || entry.kind == Attribute::InAlloca;
  if (!at('(') && pointee && onceHadNoType) {
    noteOmittedType("'('");
    entry.type = pointee;
    return;
  }
  expect('(');
  entry.type = readType();
  expect(')');
}

// Checks the text between the parentheses, and keeps it with its spacing made regular.
void AttributeReader::readTextArgument(AttributeEntry& entry, uint64_t name) {
  expect('(');
  const Lexer start = lexer_;
  switch (name) {
    case "memory"_word:
      entry.number = readMemoryEffects();
      break;
    case "range"_word:
      readRange(entry);
      break;
    case "captures"_word:
      entry.number = at("none") && peek().kind == TokenKind::RightParenthesis ? 0 : 1;
      readWordList(" none address address_is_null provenance read_provenance ret: , ", "what is captured");
      break;
    case "nofpclass"_word:
      if (!accept(TokenKind::Integer)) {
        readWordList(" all nan snan qnan inf ninf pinf norm nnorm pnorm sub nsub psub zero nzero pzero ",
                     "a float class");
      }
      break;
    case "uwtable"_word:
      if (!accept("sync") && !accept("async")) {
        failExpected("'sync' or 'async'");
      }
      break;
    case "allockind"_word:
      readAllocationKind();
      break;
    case "initializes"_word:
      do {
        expect('(');
        while (accept(TokenKind::Integer) && accept(',')) {
        }
        expect(')');
      } while (accept(','));
      break;
    default:
      readNumberPair(name == "vscale_range"_word);
  }
  const char* end = token().start;
  lexer_ = start;
  std::string text;
  while (token().start != end) {
    copyToken(text);
  }
  expect(')');
  if (entry.kind != Attribute::Captures || entry.number != 0) {
    entry.argument = module_.strings.intern(text);
  }
}

void AttributeReader::readWordList(std::string_view allowed, const char* what) {
  do {
    if (at(TokenKind::End) || allowed.find(" " + std::string(lexer_.spelling()) + " ") == std::string_view::npos) {
      failExpected(what);
    }
    advance();
  } while (!at(')'));
}

uint32_t AttributeReader::readMemoryEffects() {
  // Places that we do not tell apart add their effects to the one that we count them in.
  uint32_t effects = 0;
  bool first = true;
  do {
    const SourcePlace place = here();
    const uint64_t location = at(TokenKind::Label) ? token().value : 0;
    accept(TokenKind::Label);
    const uint32_t access = readWord(words_.memoryAccesses, "'none', 'read', 'write' or 'readwrite'");
    if (location == 0 && first) {
      effects = access * kReadsAnything;
    } else if (location == "argmem"_word) {
      effects = (effects & ~kArgumentEffects) | (access * kReadsArguments);
    } else if (location == "inaccessiblemem"_word) {
      effects = (effects & ~kInaccessibleEffects) | (access * kReadsInaccessible);
    } else if (location == "errnomem"_word || location == "target_mem0"_word || location == "target_mem1"_word) {
      effects |= access * kReadsOther;
    } else {
      failAbout(place, location == 0 ? "must come first, since it names no kind of memory" : "is not a kind of memory");
    }
    first = false;
  } while (accept(','));
  return effects;
}

void AttributeReader::readRange(AttributeEntry& entry) {
  if (!at(TokenKind::IntegerType)) {
    failExpected("an integer type");
  }
  entry.type = readType();
  const SourcePlace place = here();
  const std::string_view lower = token().text;
  if (!accept(TokenKind::Integer) || !accept(',') || !at(TokenKind::Integer)) {
    failExpected("the two bounds of a range");
  }
  if (lower == token().text && lower != "0") {
    fail(place, "the bounds of a range must differ");
  }
  advance();
}

void AttributeReader::readAllocationKind() {
  const SourcePlace place = here();
  std::string words(module_.strings[readString()]);
  std::replace(words.begin(), words.end(), ',', ' ');
  const WordTable known("alloc realloc free uninitialized zeroed aligned");
  const WordTable given(words);
  uint32_t kinds = 0;
  for (uint32_t index = 0; index < given.size(); ++index) {
    const uint32_t bit = known.find(wordHash(given[index]));
    if (bit == WordTable::kAbsent) {
      fail(place, "'" + std::string(given[index]) + "' is not a kind of allocation");
    }
    kinds |= 1U << bit;
  }
  constexpr uint32_t kActions = 0b111;
  constexpr uint32_t kFree = 0b100;
  constexpr uint32_t kContents = 0b11000;
  if (!std::has_single_bit(kinds & kActions) || ((kinds & kFree) != 0 && kinds != kFree) ||
      (kinds & kContents) == kContents) {
    fail(place, "'allockind' needs one of alloc, realloc and free, and modifiers that agree with it and each other");
  }
}

void AttributeReader::readNumberPair(bool isScaleRange) {
  const SourcePlace place = here();
  const uint32_t first = readUnsigned32("a number");
  const bool hasSecond = accept(',');
  const uint32_t second = hasSecond ? readUnsigned32("a number") : 0;
  if (isScaleRange &&
      (!std::has_single_bit(first) || (second != 0 && (!std::has_single_bit(second) || second < first)))) {
    fail(place, "'vscale_range' needs powers of two, the smaller first");
  }
  if (!isScaleRange && hasSecond && first == second) {
    fail(place, "'allocsize' cannot name one parameter twice");
  }
}

AttributeReader::FunctionAttributes AttributeReader::readFunctionAttributes() {
  FunctionAttributes written;
  written.direct = readAttributeSet(kOnFunction, &written.groups);
  return written;
}

AttributeSetId AttributeReader::resolve(const FunctionAttributes& written) {
  if (!written.direct && written.groups.size() == 1) {
    return groups_.lookup(written.groups[0]);
  }
  const std::span<const AttributeEntry> direct = module_.attributes.entries(written.direct);
  entries_.assign(direct.begin(), direct.end());
  for (const uint32_t group : written.groups) {
    for (const AttributeEntry& entry : module_.attributes.entries(groups_.lookup(group))) {
      addEntry(entry);
    }
  }
  return module_.attributes.internSet(entries_);
}

void AttributeReader::readAttributeGroup() {
  const SourcePlace place = here();
  const auto number = static_cast<uint32_t>(token().value);
  if (!accept(TokenKind::AttributeGroup)) {
    failExpected("a group's number, such as '#0'");
  }
  expect('=');
  expect('{');
  FunctionAttributes written{groups_.lookup(number), {number}};
  groups_[number] = readAttributeSet(kOnFunction, nullptr);
  if (!accept('}')) {
    failExpected("an attribute or '}'");
  }
  // A second definition adds to the first.
  const AttributeSetId set = resolve(written);
  if (!set) {
    failAbout(place, "has no attributes");
  }
  groups_[number] = set;
  definesGroup_ = true;
  if (!input_.isAddition && !written.direct) {
    module_.attributeGroupNumbers.record(set, number);
  }
}

uint32_t AttributeReader::readCallingConvention() {
  constexpr uint32_t kLastConvention = 1023;
  uint32_t convention = kCConvention;
  if (!at(TokenKind::Word) || accept(words_.conventions, convention)) {
    return convention;
  }
  if (accept("cc")) {
    return static_cast<uint32_t>(readUnsigned(kLastConvention, "a calling convention"));
  }
  if (token().text.starts_with("cc")) {
    const std::optional<WideInteger> number = WideInteger::fromDecimal(32, token().text.substr(2));
    if (number && number->low64() <= kLastConvention) {
      advance();
      return static_cast<uint32_t>(number->low64());
    }
  }
  return convention;
}

}  // namespace passlens
