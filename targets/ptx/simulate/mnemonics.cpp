// What the words of a mnemonic mean.
#include <algorithm>

#include "targets/ptx/simulate/program.h"

namespace passlens::ptx::simulator {

namespace {

// Each list has a space after every word.
#define PASSLENS_WORD(name, word, ...) word " "
constexpr std::string_view kOperationWords = PASSLENS_PTX_OPERATIONS(PASSLENS_WORD);
constexpr std::string_view kQualifierWords = PASSLENS_PTX_QUALIFIERS(PASSLENS_WORD);
#undef PASSLENS_WORD
#define PASSLENS_COUNT(name, word, count) count,
constexpr uint8_t kOperandCounts[] = {PASSLENS_PTX_OPERATIONS(PASSLENS_COUNT)};
#undef PASSLENS_COUNT

static_assert(std::count(kQualifierWords.begin(), kQualifierWords.end(), ' ') <= kMostQualifiers);

// These qualifiers are defaults, or concern caches.
constexpr std::string_view kIdleOperations = "nanosleep prefetch prefetchu pmevent brkpt ";
constexpr std::string_view kIdleQualifiers =
    "rn approx full noftz uni sync idx r clamp v2 v4 v8 nc ca cg cs lu cv wb wt weak cluster gpu sys ";

constexpr uint32_t kAbsent = 0xff;

uint32_t findWord(std::string_view list, std::string_view word) {
  for (uint32_t position = 0; !list.empty() && !word.empty(); ++position) {
    const size_t end = list.find(' ');
    if (list.substr(0, end) == word) {
      return position;
    }
    list.remove_prefix(end + 1);
  }
  return kAbsent;
}

// Returns whether the word is known.
bool applyQualifier(std::string_view word, Statement& statement) {
  const uint32_t space = findWord(" global param shared const local ", word.substr(0, word.find("::")));
  if (const ValueType type = decodeType(word); type.letter != 0) {
    (statement.type.letter == 0 ? statement.type : statement.sourceType) = type;
  } else if (space != kAbsent) {
    statement.space = static_cast<Space>(space);
  } else if (const uint32_t qualifier = findWord(kQualifierWords, word); qualifier != kAbsent) {
    statement.qualifiers[qualifier] = true;
  } else {
    return findWord(kIdleQualifiers, word) != kAbsent || word.starts_with("L1::") || word.starts_with("L2::");
  }
  return true;
}

bool hasUsableTypes(const Statement& statement) {
  const Operation operation = statement.operation;
  const bool needsType = (operation <= Operation::Red && operation != Operation::IsSpace) ||
                         (operation >= Operation::Shfl && operation <= Operation::Redux);
  const bool isIntegerOnly = operation >= Operation::Rem && operation < Operation::Selp;
  const bool isFloatOnly =
      operation == Operation::Fma || (operation >= Operation::CopySign && operation <= Operation::Tanh);
  return (!needsType || statement.type.letter != 0) &&
         (operation != Operation::Cvt || statement.sourceType.letter != 0) &&
         !(statement.type.isFloat() ? isIntegerOnly : isFloatOnly) &&
         !(operation == Operation::Setp && statement.type.isPair);
}

}  // namespace

ValueType decodeType(std::string_view word) {
  if (word == "pred") {
    return {'b', 1};
  }
  const bool isBrain = word.starts_with("bf16");
  const char letter = isBrain ? 'B' : word.empty() ? ' ' : word[0];
  const uint32_t size = findWord("8 16 32 64 16x2 ", word.substr(std::min<size_t>(isBrain ? 2 : 1, word.size())));
  const ValueType type{letter, static_cast<uint8_t>(size < 4 ? 8U << size : 16), size == 4};
  const bool isInteger = letter == 'b' || letter == 'u' || letter == 's';
  return (isInteger ? size < 4 : type.isFloat() && size != 0 && size != kAbsent) ? type : ValueType();
}

uint32_t decodeMnemonic(std::string_view mnemonic, Statement& statement) {
  statement.name = mnemonic;
  const std::string_view stem = mnemonic.substr(0, mnemonic.find('.'));
  uint32_t operation = findWord(kOperationWords, stem == "barrier" ? "bar" : stem == "ldu" ? "ld" : stem);
  for (size_t start = stem.size(); start < mnemonic.size();) {
    const size_t end = std::min(mnemonic.find('.', start + 1), mnemonic.size());
    operation = applyQualifier(mnemonic.substr(start + 1, end - start - 1), statement) ? operation : kAbsent;
    start = end;
  }
  statement.operation = findWord(kIdleOperations, stem) != kAbsent ? Operation::Nothing
                        : stem == "membar" || stem == "fence"      ? Operation::Fence
                        : operation == kAbsent                     ? Operation::Unsupported
                                                                   : static_cast<Operation>(operation);
  if (stem == "bar") {
    statement.qualifiers[static_cast<size_t>(Qualifier::Aligned)] = true;
  }
  if (statement.operation == Operation::Bar && statement.has(Qualifier::Warp)) {
    statement.operation = Operation::WarpBarrier;
  }
  if (!hasUsableTypes(statement)) {
    statement.operation = Operation::Unsupported;
  }
  return statement.operation == Operation::Bar && statement.has(Qualifier::Red)
             ? 3
             : kOperandCounts[static_cast<size_t>(statement.operation)];
}

}  // namespace passlens::ptx::simulator
