// x86-64's registers, conditions and opcodes.
//
// Formats are in Intel order. After an operand's number, b, w, d, q, t or o sets its size, m makes it at least d, `a`
// makes it a bare address and `j` a jump's target. Alone in braces: s is AT&T's size suffix, c the condition and n its
// opposite, p a float shape (ss, sd, ps, pd), l a lane size (b, w, d, q), %name a register, $number an immediate, and
// x|y is x for Intel and y for AT&T.
#pragma once

#include "core/machine/ir/target.h"
#include "targets/x86_64/features.h"
#include "targets/x86_64/vector_instructions.h"

namespace passlens::x86 {

constexpr Register kRax{0};
constexpr Register kRcx{1};
constexpr Register kRdx{2};
constexpr Register kRbx{3};
constexpr Register kRsp{4};
constexpr Register kRbp{5};
constexpr Register kRsi{6};
constexpr Register kRdi{7};
constexpr Register kR8{8};
constexpr Register kR9{9};
constexpr Register kR10{10};
constexpr Register kR11{11};
constexpr uint32_t kFirstXmm = 16;
constexpr uint32_t kFirstX87 = 32;
constexpr Register kIntegerArguments[] = {kRdi, kRsi, kRdx, kRcx, kR8, kR9};
constexpr uint32_t kXmmArgumentCount = 8;

// Of the narrowest part that holds so many bytes.
inline std::string_view generalName(uint32_t number, uint32_t bytes) {
  static constexpr std::string_view kNames[][16] = {
      {"al", "cl", "dl", "bl", "spl", "bpl", "sil", "dil", "r8b", "r9b", "r10b", "r11b", "r12b", "r13b", "r14b",
       "r15b"},
      {"ax", "cx", "dx", "bx", "sp", "bp", "si", "di", "r8w", "r9w", "r10w", "r11w", "r12w", "r13w", "r14w", "r15w"},
      {"eax", "ecx", "edx", "ebx", "esp", "ebp", "esi", "edi", "r8d", "r9d", "r10d", "r11d", "r12d", "r13d", "r14d",
       "r15d"},
      {"rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15"}};
  return kNames[bytes == 1 ? 0 : bytes == 2 ? 1 : bytes <= 4 ? 2 : 3][number];
}

constexpr RegisterClassId kXmmClass = 1;
constexpr RegisterClassId kX87Class = 2;

// The last two follow a float comparison, and take two jumps.
enum Condition : uint8_t { kO, kNo, kB, kAe, kE, kNe, kBe, kA, kS, kNs, kP, kNp, kL, kGe, kLe, kG, kNeOrP, kEAndNp };

// A symbol operand's modifier.
enum Relocation : uint8_t { kDirect, kGot, kPlt, kThreadOffset, kFixedThreadOffset, kThreadIndex };

// The `condition` of a fused multiply-add is its shape, these, and 16 times its order: 132, 213 or 231.
constexpr uint8_t kNegatesAddend = 4;
constexpr uint8_t kNegatesProduct = 8;

// That of a gather is the size of its lanes, and these.
constexpr uint8_t kGathersFloats = 4;
constexpr uint8_t kHasLongIndices = 8;
constexpr uint8_t kHasWideIndices = 16;

// The `condition` of an indirect jump or call whose target has no `endbr64`.
constexpr uint8_t kUntracked = 1;

// clang-format off
#define PASSLENS_X86_OPCODES(X) \
  X(Load, "mov{s} {0}, {1}", "dU", 0, "Loads a register from memory.") \
  X(Store, "mov{s} {0}, {1}", "uu", 0, "Stores a register or a constant to memory.") \
  X(Constant, "mov{s} {0}, {1}", "du", kIsRepeatable, "Sets a register to a constant.") \
  X(WideConstant, "movabs{s} {0}, {1}", "du", kIsRepeatable, "Sets a register to a 64-bit constant.") \
  X(Clear, "xor{|l} {0d}, {0d}", "d", kWritesFlags, "Sets a register to zero.") \
  X(LoadFixed, "mov{s} {0}, {1}", "du", kIsRepeatable, "Loads an address from the global offset table.") \
  X(Lea, "lea{s} {0}, {1a}", "du", 0, "Computes an address without touching memory or the flags.") \
  X(LeaFixed, "lea{s} {0}, {1a}", "du", kIsRepeatable, "Takes the address of a symbol or a stack object.") \
  X(LeaScaled, "lea{s} {0}, {scaled}", "du", 0, "Multiplies by 4 or 8 into another register, as an address would.") \
  X(ZeroExtend8, "{movzx|movzbl} {0d}, {1b}", "dU", 0, "Extends a byte with zeros.") \
  X(ZeroExtend16, "{movzx|movzwl} {0d}, {1w}", "dU", 0, "Extends 16 bits with zeros.") \
  X(ZeroExtend32, "mov{|l} {0d}, {1d}", "dU", 0, "Copies 32 bits, which clears the upper half.") \
  X(SignExtend8, "{movsx|movsb}{s} {0}, {1b}", "dU", 0, "Extends a byte with its sign.") \
  X(SignExtend16, "{movsx|movsw}{s} {0}, {1w}", "dU", 0, "Extends 16 bits with their sign.") \
  X(SignExtend32, "{movsxd|movslq} {0q}, {1d}", "dU", 0, "Extends 32 bits with their sign.") \
  X(Add, "add{s} {0}, {1}", "XU", kWritesFlags, "Adds.") \
  X(AddCarry, "adc{s} {0}, {1}", "XU", kReadsFlags | kWritesFlags, "Adds, with the carry flag.") \
  X(Sub, "sub{s} {0}, {1}", "XU", kWritesFlags, "Subtracts.") \
  X(SubBorrow, "sbb{s} {0}, {1}", "XU", kReadsFlags | kWritesFlags, "Subtracts, with the carry flag.") \
  X(And, "and{s} {0}, {1}", "XU", kWritesFlags, "Bitwise and.") \
  X(Or, "or{s} {0}, {1}", "XU", kWritesFlags, "Bitwise or.") \
  X(Xor, "xor{s} {0}, {1}", "XU", kWritesFlags, "Bitwise exclusive or.") \
  X(Not, "not{s} {0}", "X", 0, "Flips every bit.") \
  X(Neg, "neg{s} {0}", "X", kWritesFlags, "Negates.") \
  X(Abs, "mov{s} {0}, {1};neg{s} {0};cmovs{s} {0}, {1}", "eu", kWritesFlags, "Takes the magnitude.") \
  X(Mul, "imul{s} {0}, {1}", "xU", kWritesFlags, "Multiplies, keeping the low half.") \
  X(MulConstant, "imul{s} {0}, {1}, {2}", "dUu", kWritesFlags, "Multiplies by a constant.") \
  X(UMulWide, "mul{s} {0}", "U", kWritesFlags, "Multiplies rax, unsigned, into rdx:rax.") \
  X(SMulWide, "imul{s} {0}", "U", kWritesFlags, "Multiplies rax, signed, into rdx:rax.") \
  X(UDiv, "div{s} {0}", "U", kWritesFlags, "Divides rdx:rax, unsigned: the quotient to rax, the remainder to rdx.") \
  X(SDiv, "idiv{s} {0}", "U", kWritesFlags, "Divides rdx:rax, signed: the quotient to rax, the remainder to rdx.") \
  X(SpreadSign32, "{cdq|cltd}", "", 0, "Fills edx with the sign of eax.") \
  X(SpreadSign64, "{cqo|cqto}", "", 0, "Fills rdx with the sign of rax.") \
  X(Shl, "shl{s} {0}, {1b}", "Xu", kWritesFlags, "Shifts left.") \
  X(Shr, "shr{s} {0}, {1b}", "Xu", kWritesFlags, "Shifts right, filling with zeros.") \
  X(Sar, "sar{s} {0}, {1b}", "Xu", kWritesFlags, "Shifts right, filling with the sign.") \
  X(Rol, "rol{s} {0}, {1b}", "Xu", kWritesFlags, "Rotates left.") \
  X(Ror, "ror{s} {0}, {1b}", "Xu", kWritesFlags, "Rotates right.") \
  X(Shld, "shld{s} {0}, {1}, {2b}", "xuu", kWritesFlags, "Shifts left, filling from another register.") \
  X(Shrd, "shrd{s} {0}, {1}, {2b}", "xuu", kWritesFlags, "Shifts right, filling from another register.") \
  X(Bsf, "bsf{s} {0}, {1}", "dU", kWritesFlags, "Finds the lowest set bit.") \
  X(Bsr, "bsr{s} {0}, {1}", "dU", kWritesFlags, "Finds the highest set bit.") \
  X(Bswap, "bswap{s} {0}", "x", 0, "Reverses the bytes.") \
  X(LoadSwapped, "movbe{s} {0}, {1}", "du", 0, "Loads a register with the bytes reversed.") \
  X(StoreSwapped, "movbe{s} {0}, {1}", "uu", 0, "Stores a register with the bytes reversed.") \
  X(CountOnes, "popcnt{s} {0}, {1}", "dU", kWritesFlags, "Counts the set bits.") \
  X(CountLeading, "lzcnt{s} {0}, {1}", "dU", kWritesFlags, "Counts the zeros above the highest set bit.") \
  X(CountTrailing, "tzcnt{s} {0}, {1}", "dU", kWritesFlags, "Counts the zeros below the lowest set bit.") \
  X(AndNot, "andn{s} {0}, {1}, {2}", "duU", kWritesFlags, "Bitwise and, with the first source flipped.") \
  X(ClearLowest, "blsr{s} {0}, {1}", "dU", kWritesFlags, "Clears the lowest set bit.") \
  X(KeepLowest, "blsi{s} {0}, {1}", "dU", kWritesFlags, "Keeps only the lowest set bit.") \
  X(MaskToLowest, "blsmsk{s} {0}, {1}", "dU", kWritesFlags, "Sets the bits up to the lowest set one, and no others.") \
  X(KeepLowBits, "bzhi{s} {0}, {1}, {2}", "dUu", kWritesFlags, "Clears the bits from the given one up.") \
  X(ExtractField, "bextr{s} {0}, {1}, {2}", "dUu", kWritesFlags, "Takes a field of bits; the last operand's low bytes are its start and its length.") \
  X(Deposit, "pdep{s} {0}, {1}, {2}", "duU", 0, "Spreads the low bits over the places where a mask has ones.") \
  X(Compress, "pext{s} {0}, {1}, {2}", "duU", 0, "Gathers the bits at the places where a mask has ones.") \
  X(Checksum, "crc32{s} {0m}, {1}", "xU", 0, "Adds data to a CRC-32C checksum.") \
  X(Shlx, "shlx{s} {0}, {1}, {2}", "dUu", 0, "Shifts left by any register, leaving the flags alone.") \
  X(Shrx, "shrx{s} {0}, {1}, {2}", "dUu", 0, "Shifts right by any register, filling with zeros.") \
  X(Sarx, "sarx{s} {0}, {1}, {2}", "dUu", 0, "Shifts right by any register, filling with the sign.") \
  X(Rorx, "rorx{s} {0}, {1}, {2}", "dUu", 0, "Rotates right into another register.") \
  X(Cmp, "cmp{s} {0}, {1}", "UU", kWritesFlags, "Sets the flags as a subtraction would.") \
  X(Test, "test{s} {0}, {1}", "Uu", kWritesFlags, "Sets the flags as a bitwise and would.") \
  X(TestBit, "bt{s} {0}, {1}", "uu", kWritesFlags, "Copies one bit to the carry flag.") \
  X(Set, "set{c} {0b};{movzx|movzbl} {0d}, {0b}", "d", kReadsFlags, "Gives 1 if the condition holds, else 0.") \
  X(SetByte, "set{c} {0b}", "x", kReadsFlags, "Sets the low byte to 1 if the condition holds, else to 0.") \
  X(Cmov, "cmov{c}{s} {0}, {1}", "xU", kReadsFlags, "Copies if the condition holds.") \
  X(Branch, "j{c} {0}", "uu", kIsBranch | kReadsFlags, "Jumps if the condition holds.") \
  X(JumpIndirect, "jmp {0j}", "U", 0, "Jumps to the address in a register.") \
  X(JumpTable, "lea{|q} {0}, {table};{movsxd|movslq} {1}, {entry};add{|q} {1}, {0};{notrack}jmp {1j}", "eeu", kHasTable | kWritesFlags, "Jumps through a table of distances.") \
  X(Call, "{notrack}call {0j}", "U", kIsCall | kWritesFlags, "Calls a function.") \
  X(TailCall, "{notrack}jmp {0j}", "u", kIsExit, "Jumps to a function, which returns to this one's caller.") \
  X(Return, "ret", "", kIsExit, "Returns to the caller.") \
  X(ReturnPopping, "ret {0}", "u", kIsExit, "Returns to the caller, and takes this many more bytes off the stack.") \
  X(BranchTarget, "endbr64", "", 0, "Marks a place that an indirect jump or call may come to.") \
  X(Push, "push{s} {0}", "u", 0, "Pushes a register on the stack.") \
  X(Pop, "pop{s} {0}", "d", 0, "Pops a register from the stack.") \
  X(ProbeDown, "2:;cmp{|q} {%rsp}, {0};jbe 3f;or{|q} {top}, {$0};sub{|q} {%rsp}, {$4096};jmp 2b;3:;mov{|q} {%rsp}, {0}", "u", kWritesFlags, "Lowers the stack pointer a page at a time, touching each.") \
  X(CopyBytes, "rep movsb", "", 0, "Copies rcx bytes from rsi to rdi.") \
  X(ThreadPointer, "mov{|q} {0}, {QWORD PTR fs:0|%fs:0}", "d", 0, "Reads the thread pointer.") \
  X(ThreadLoad, "mov{s} {0}, {thread}", "du", 0, "Loads from the thread's own block.") \
  X(FindThreadLocal, ".byte 0x66;lea{|q} {%rdi}, {0a};.short 0x6666;rex64;call __tls_get_addr@PLT", "u", kIsCall | kWritesFlags, "Asks the loader where a thread-local is. The prefixes leave room for the linker to rewrite it.") \
  X(Exchange, "xchg{s} {0}, {1}", "ux", 0, "Swaps a register with memory, atomically.") \
  X(ExchangeAdd, "lock;xadd{s} {0}, {1}", "ux", kWritesFlags, "Adds to memory atomically, giving the old value.") \
  X(CompareExchange, "lock;cmpxchg{s} {0}, {1}", "uu", kWritesFlags, "Stores if memory equals rax, atomically.") \
  X(Fence, "mfence", "", 0, "Orders all earlier memory accesses before all later ones.") \
  X(LoadFence, "lfence", "", 0, "Lets no later instruction start before the earlier ones are done.") \
  X(StoreFence, "sfence", "", 0, "Orders all earlier stores before all later ones.") \
  X(FlushLine, "clflush {0b}", "u", 0, "Writes a line of the caches back to memory, and drops it.") \
  X(Pause, "pause", "", 0, "Tells the processor that this is a spin loop.") \
  X(Trap, "ud2", "", 0, "Raises an invalid-opcode fault.") \
  X(Breakpoint, "int3", "", 0, "Stops in the debugger.") \
  X(ReadCycles, "rdtsc", "", 0, "Reads the time-stamp counter into edx:eax.") \
  X(X87Move, "fld{|t} {1t};fstp{|t} {0t}", "DU", 0, "Copies an 80-bit float.") \
  X(X87Add, "fld{|t} {2t};fld{|t} {1t};fadd {%st(0)}, {%st(1)};fstp{|t} {0t};fstp {%st(0)}", "DUU", 0, "Adds 80-bit floats.") \
  X(X87Sub, "fld{|t} {2t};fld{|t} {1t};fsub {%st(0)}, {%st(1)};fstp{|t} {0t};fstp {%st(0)}", "DUU", 0, "Subtracts 80-bit floats.") \
  X(X87Mul, "fld{|t} {2t};fld{|t} {1t};fmul {%st(0)}, {%st(1)};fstp{|t} {0t};fstp {%st(0)}", "DUU", 0, "Multiplies 80-bit floats.") \
  X(X87Div, "fld{|t} {2t};fld{|t} {1t};fdiv {%st(0)}, {%st(1)};fstp{|t} {0t};fstp {%st(0)}", "DUU", 0, "Divides 80-bit floats.") \
  X(X87Neg, "fld{|t} {1t};fchs;fstp{|t} {0t}", "DU", 0, "Negates an 80-bit float.") \
  X(X87Abs, "fld{|t} {1t};fabs;fstp{|t} {0t}", "DU", 0, "Clears an 80-bit float's sign.") \
  X(X87Sqrt, "fld{|t} {1t};fsqrt;fstp{|t} {0t}", "DU", 0, "Takes an 80-bit float's square root.") \
  X(X87Compare, "fld{|t} {1t};fld{|t} {0t};fucomip {%st(0)}, {%st(1)};fstp {%st(0)}", "UU", kWritesFlags, "Compares 80-bit floats.") \
  X(X87Select, "j{n} 2f;fld{|t} {1t};fstp{|t} {0t};2:", "XU", kReadsFlags, "Copies an 80-bit float if the condition holds.") \
  X(X87Widen, "fld{x87} {1};fstp{|t} {0t}", "Du", 0, "Converts a float or double in memory to 80 bits.") \
  X(X87Narrow, "fld{|t} {1t};fstp{x87} {0}", "uU", 0, "Rounds an 80-bit float to a float or double in memory.") \
  X(X87FromInt, "fild{|ll} {1q};fstp{|t} {0t}", "Du", 0, "Converts a 64-bit integer in memory to an 80-bit float.") \
  X(X87ToInt, "fld{|t} {1t};fnstcw {2w};fldcw {3w};fistp{|ll} {0q};fldcw {2w}", "uUuu", 0, "Converts an 80-bit float to a 64-bit integer, toward zero.") \
  X(X87Control, "fnstcw {0w}", "u", 0, "Stores the x87 control word, which has the rounding mode.")
// clang-format on

enum MachineOpcode : uint16_t {
  kBeforeFirstOpcode = kFirstTargetOpcode - 1,
#define PASSLENS_ENUMERATOR(name, ...) k##name,
  PASSLENS_X86_OPCODES(PASSLENS_ENUMERATOR) PASSLENS_X86_VECTOR_OPCODES(
      PASSLENS_ENUMERATOR, PASSLENS_ENUMERATOR, PASSLENS_ENUMERATOR, PASSLENS_ENUMERATOR, PASSLENS_ENUMERATOR)
#undef PASSLENS_ENUMERATOR
};

}  // namespace passlens::x86
