// PTX text as the simulator runs it. Names are gone: a register is a slot of its function's frame, and so is a local or
// parameter variable, whose slot holds its address.
#pragma once

#include <bitset>
#include <string>
#include <string_view>
#include <vector>

#include "targets/ptx/spaces.h"

namespace passlens::ptx::simulator {

// Each row: the enumerator, the mnemonic, and the least number of operands.
// clang-format off
#define PASSLENS_PTX_OPERATIONS(X) \
  X(Add, "add", 3) X(Sub, "sub", 3) X(Mul, "mul", 3) X(Mad, "mad", 4) X(Fma, "fma", 4) X(Div, "div", 3) \
  X(Neg, "neg", 2) X(Abs, "abs", 2) X(Min, "min", 3) X(Max, "max", 3) X(CopySign, "copysign", 3) \
  X(Testp, "testp", 2) \
  X(Sqrt, "sqrt", 2) X(Rsqrt, "rsqrt", 2) X(Rcp, "rcp", 2) X(Ex2, "ex2", 2) X(Lg2, "lg2", 2) X(Sin, "sin", 2) \
  X(Cos, "cos", 2) X(Tanh, "tanh", 2) \
  X(Rem, "rem", 3) X(AddCarry, "addc", 3) X(SubCarry, "subc", 3) X(MadCarry, "madc", 4) X(Mul24, "mul24", 3) \
  X(Sad, "sad", 4) X(Dp4a, "dp4a", 4) X(And, "and", 3) X(Or, "or", 3) X(Xor, "xor", 3) X(Not, "not", 2) \
  X(Lop3, "lop3", 5) X(Shl, "shl", 3) X(Shr, "shr", 3) X(Shf, "shf", 4) X(Bfe, "bfe", 4) X(Bfi, "bfi", 5) \
  X(Bfind, "bfind", 2) X(Bmsk, "bmsk", 3) X(Szext, "szext", 3) X(Prmt, "prmt", 4) X(Popc, "popc", 2) \
  X(Clz, "clz", 2) X(Brev, "brev", 2) X(Selp, "selp", 4) \
  X(Mov, "mov", 2) X(Setp, "setp", 3) X(Cvt, "cvt", 2) X(Cvta, "cvta", 2) X(IsSpace, "isspacep", 2) \
  X(Load, "ld", 2) X(Store, "st", 2) X(Atom, "atom", 3) X(Red, "red", 2) \
  X(Alloca, "alloca", 2) X(StackSave, "stacksave", 1) X(StackRestore, "stackrestore", 1) \
  X(Bra, "bra", 1) X(Brx, "brx", 2) X(Call, "call", 1) X(Ret, "ret", 0) X(Exit, "exit", 0) X(Trap, "trap", 0) \
  X(ActiveMask, "activemask", 1) X(Bar, "bar", 1) X(Shfl, "shfl", 5) X(Vote, "vote", 3) X(Match, "match", 3) \
  X(Redux, "redux", 3) X(WarpBarrier, "", 1) X(Nothing, "", 0) X(Fence, "", 0) X(Unsupported, "", 0)

// The comparisons come first, in the order of `Predicate`, so that each is the set of outcomes that satisfy it.
#define PASSLENS_PTX_QUALIFIERS(X) \
  X(Never, "") X(Eq, "eq") X(Gt, "gt") X(Ge, "ge") X(Lt, "lt") X(Le, "le") X(Ne, "ne") X(Num, "num") X(Nan, "nan") \
  X(Equ, "equ") X(Gtu, "gtu") X(Geu, "geu") X(Ltu, "ltu") X(Leu, "leu") X(Neu, "neu") \
  X(Lo, "lo") X(Ls, "ls") X(Hi, "hi") X(Hs, "hs") X(Wide, "wide") X(Carry, "cc") X(Sat, "sat") X(Ftz, "ftz") \
  X(Relu, "relu") X(KeepsNan, "NaN") X(Rz, "rz") X(Rm, "rm") X(Rp, "rp") X(Rni, "rni") X(Rzi, "rzi") X(Rmi, "rmi") \
  X(Rpi, "rpi") X(Left, "l") X(Wrap, "wrap") X(ShiftAmount, "shiftamt") X(To, "to") \
  X(Add, "add") X(And, "and") X(Or, "or") X(Xor, "xor") X(Min, "min") X(Max, "max") X(Inc, "inc") X(Dec, "dec") \
  X(Exch, "exch") X(Cas, "cas") X(Popc, "popc") X(Up, "up") X(Down, "down") X(Bfly, "bfly") X(All, "all") \
  X(Any, "any") X(Ballot, "ballot") X(Warp, "warp") X(Arrive, "arrive") X(Red, "red") X(Aligned, "aligned") \
  X(Volatile, "volatile") X(Relaxed, "relaxed") X(Acquire, "acquire") X(Release, "release") \
  X(AcquireRelease, "acq_rel") X(InBlock, "cta") \
  X(Finite, "finite") X(Infinite, "infinite") X(NotANumber, "notanumber")
// clang-format on

#define PASSLENS_ENUMERATOR(name, ...) name,
enum class Operation : uint8_t { PASSLENS_PTX_OPERATIONS(PASSLENS_ENUMERATOR) };
enum class Qualifier : uint8_t { PASSLENS_PTX_QUALIFIERS(PASSLENS_ENUMERATOR) };
#undef PASSLENS_ENUMERATOR

// A generic address is one within a space plus that space's window. Global addresses are generic as they are, and
// parameters lie in local memory.
constexpr uint64_t kWindowSize = uint64_t{1} << 48;

constexpr uint64_t windowOf(Space space) {
  return space <= kGlobal ? 0 : kWindowSize * (space == kParameter ? kLocal : space) * 2;
}

struct ValueType {
  // 'b', 'u', 's' or 'f' as in PTX, 'B' for `bf16`, and 0 for no type. A predicate is one bit.
  char letter = 0;
  uint8_t bits = 0;
  // Two halves in a word.
  bool isPair = false;

  bool isFloat() const { return letter == 'f' || letter == 'B'; }
  bool isSigned() const { return letter == 's'; }
  uint32_t bytes() const { return (bits + 7U) / 8 * (isPair ? 2 : 1); }
};

enum class Source : uint8_t { Nothing, Register, Constant, Variable, Function, Special, Label };

// The first twelve are the x, y and z of four vectors.
// clang-format off
constexpr std::string_view kSpecialRegisters[] = {
    "%tid.x", "%tid.y", "%tid.z", "%ntid.x", "%ntid.y", "%ntid.z", "%ctaid.x", "%ctaid.y", "%ctaid.z",
    "%nctaid.x", "%nctaid.y", "%nctaid.z", "%laneid", "%warpid", "%lanemask_eq", "%lanemask_lt", "%lanemask_le",
    "%lanemask_gt", "%lanemask_ge", "%dynamic_smem_size", "%clock", "%clock64", "%globaltimer", "%globaltimer_lo",
    "%nwarpid", "%nsmid", "%smid", "%gridid", "%tid.w", "%ntid.w", "%ctaid.w", "%nctaid.w",
    "%reserved_smem_offset_1"};
// clang-format on

struct Argument {
  Source source = Source::Nothing;
  bool isNegated = false;
  // Of the variable that it names, if any.
  Space space = kGeneric;
  // The width of a float constant as it was written, or 0.
  uint8_t floatBits = 0;
  // A slot, a position in one of the program's lists, or the instruction that a label marks.
  uint32_t index = 0;
  // A constant, or what is added to the rest.
  uint64_t value = 0;
};

// An operand: one argument, or those of a vector, a list or a pair of results.
struct Group {
  uint32_t first = 0;
  uint32_t count = 0;
};

constexpr size_t kMostQualifiers = 96;

struct Statement {
  static constexpr uint32_t kMostOperands = 5;

  Operation operation = Operation::Unsupported;
  ValueType type;
  ValueType sourceType;
  Space space = kGeneric;
  // The reader made it for a declaration, so it is not counted.
  bool isImplicit = false;
  uint32_t line = 0;
  // Where threads have parted, those at the lower rank run first, and so catch up with the others.
  uint32_t rank = 0;
  std::bitset<kMostQualifiers> qualifiers;
  Argument guard;
  // A call's are its results, its callee and its arguments. Any other is not empty if an operand was written.
  Group operands[kMostOperands];
  // The mnemonic, or the variable that an implicit `alloca` is for.
  std::string_view name;

  bool has(Qualifier qualifier) const { return qualifiers[static_cast<size_t>(qualifier)]; }
};

struct Variable {
  struct Address {
    uint64_t offset = 0;
    Argument target;
    // The bytes of the address that lie there.
    uint32_t firstByte = 0;
    uint32_t byteCount = 8;
  };

  std::string_view name;
  std::string_view typeName;
  ValueType type;
  Space space = kGeneric;
  uint64_t size = 0;
  uint64_t alignment = 1;
  bool isExternal = false;
  bool isArray = false;
  bool isPointer = false;
  uint32_t line = 0;
  std::vector<uint8_t> bytes;
  std::vector<Address> addresses;
};

struct Routine {
  std::string_view name;
  bool isKernel = false;
  bool isDefined = false;
  uint32_t line = 0;
  // The results take the first slots, and the parameters the next. One that is a register has the generic space.
  std::vector<Variable> results;
  std::vector<Variable> parameters;
  uint32_t slotCount = 0;
  uint32_t firstStatement = 0;
  // From `.maxntid` and `.reqntid`; 0 if there is none.
  uint64_t mostThreads = 0;
  uint64_t requiredThreads = 0;
};

struct Program {
  std::vector<Routine> routines;
  std::vector<Variable> variables;
  std::vector<Statement> statements;
  std::vector<Argument> arguments;
};

// Whether the text starts as PTX does.
bool isPtx(std::string_view text);
// The program refers to the text. Throws CompileError, with the text's line, if it is malformed. Its time and memory
// are linear in the text's length. An instruction that the simulator lacks is an error only when it runs.
Program readProgram(std::string_view text);

// For the reader: fills in all that a mnemonic says, and gives the least number of operands.
uint32_t decodeMnemonic(std::string_view mnemonic, Statement& statement);
// No type for a word that names none. The word has no dot.
ValueType decodeType(std::string_view word);
// For the reader: ranks a routine's statements, which are the program's last.
void rankStatements(Program& program, uint32_t first);

}  // namespace passlens::ptx::simulator
