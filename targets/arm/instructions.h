// The opcodes of AArch64 and ARMv7. The two have the same conditions and mostly the same operations under other
// spellings, so they share one table, with a format for each, and one selector.
//
// After an operand's number: w or x sets a general register's width, s or d a floating one's, and r the size in
// `condition`; l and h are the halves of an ARMv7 vector; a is an address without brackets; n a bare number; f a float
// in 128ths. Alone in braces: c is the condition and n its opposite, z and nz the same for a test against zero, m a
// memory size (b, h or none), and t a lane's or float's bits. neon_instructions.h has those of vectors.
#pragma once

#include "core/machine/ir/target.h"
#include "targets/arm/neon_instructions.h"

namespace passlens::arm {

enum Condition : uint8_t { kEq, kNe, kHs, kLo, kMi, kPl, kVs, kVc, kHi, kLs, kGe, kLt, kGt, kLe };

constexpr std::string_view kConditionNames[] = {"eq", "ne", "hs", "lo", "mi", "pl", "vs",
                                                "vc", "hi", "ls", "ge", "lt", "gt", "le"};

inline std::optional<uint8_t> findCondition(std::string_view name) {
  for (uint8_t condition = kEq; condition <= kLe; ++condition) {
    if (kConditionNames[condition] == (name == "cs" ? "hs" : name == "cc" ? "lo" : name)) {
      return condition;
    }
  }
  return std::nullopt;
}

// A register operand's modifier is one of these plus the distance; an index's is just the distance.
enum Shift : uint8_t { kLsl = 0, kLsr = 64, kAsr = 128, kRor = 192 };
// An address's modifier: its offset is also added to its base, after the access or before it.
enum Writeback : uint8_t { kNoWriteback, kPostIndex, kPreIndex };
// On AArch64, the `offset` of a register operand that is 32 bits in a 64-bit instruction.
enum Widening : uint8_t { kNoWidening, kUxtw, kSxtw };
// The `offset` of a vector operand that is only the lane in its modifier.
constexpr int32_t kOneLane = 3;
// An atomic instruction's `condition` is its AtomicOperation, plus these.
constexpr uint8_t kAcquires = 0x40;
constexpr uint8_t kReleases = 0x80;

// clang-format off
#define PASSLENS_ARM_SAME(X, name, format, roles, flags, help) X(name, format, format, roles, flags, help)
#define PASSLENS_ARM_OPCODES(X) \
  PASSLENS_ARM_SAME(X, Constant, "mov {0}, {1}", "du", kIsRepeatable, "Sets a register to a constant, 16 bits at a time if need be.") \
  PASSLENS_ARM_SAME(X, Offset, "add {0}, {1a}", "du", 0, "Adds a constant to an address.") \
  PASSLENS_ARM_SAME(X, FrameAddress, "add {0}, {1a}", "du", kIsRepeatable, "Takes the address of a stack object.") \
  X(SymbolAddress, "adrp {0}, {1};add {0}, {0}, :lo12:{1}", "movw {0}, #:lower16:({1}-(2f+8));movt {0}, #:upper16:({1}-(2f+8));2:;add {0}, pc, {0}", "du", kIsRepeatable, "Takes a symbol's address, relative to the code.") \
  X(SymbolPage, "adrp {0}, {1}", "", "du", kIsRepeatable, "Takes the address of the 4 KB page that a symbol lies in.") \
  X(LoadAddress, "adrp {0}, :got:{1};ldr {0}, [{0}, :got_lo12:{1}]", "movw {0}, #:lower16:({1i}-(2f+8));movt {0}, #:upper16:({1i}-(2f+8));2:;ldr {0}, [pc, {0}]", "du", kIsRepeatable, "Loads an address that the dynamic linker fills in.") \
  X(ThreadOffset, "adrp {0}, :gottprel:{1};ldr {0}, [{0}, :gottprel_lo12:{1}]", "ldr {0}, 3f;2:;ldr {0}, [pc, {0}];b 4f;3:;.long {1}(gottpoff)+(.-(2b+8));4:", "du", 0, "Loads a thread-local's distance from the thread pointer.") \
  X(AddThreadOffset, "add {0}, {1}, #:tprel_hi12:{2}, lsl #12;add {0}, {0}, #:tprel_lo12_nc:{2}", "ldr {0}, 3f;b 4f;3:;.long {2}(tpoff);4:;add {0}, {1}, {0}", "euu", 0, "Adds a thread-local's distance, which the linker knows, to the thread pointer.") \
  X(DescribedThreadOffset, "adrp x0, :tlsdesc:{0};ldr x1, [x0, :tlsdesc_lo12:{0}];add x0, x0, :tlsdesc_lo12:{0};.tlsdesccall {0};blr x1", "", "u", kWritesFlags, "Asks the loader for a thread-local's distance from the thread pointer.") \
  X(FindThreadLocal, "", "ldr r0, 3f;2:;add r0, pc, r0;b 4f;3:;.long {0}(tlsgd)+(.-(2b+8));4:;bl __tls_get_addr", "u", kIsCall | kWritesFlags, "Asks the loader where a thread-local is.") \
  X(ThreadPointer, "mrs {0}, tpidr_el0", "mrc p15, 0, {0}, c13, c0, 3", "d", 0, "Reads the thread pointer.") \
  X(Load, "ldr{m} {0}, {1}", "ldr{m} {0}, {1}", "du", 0, "Loads a register, extending with zeros.") \
  X(LoadSigned, "ldrs{signed} {0r}, {1}", "ldrs{m} {0}, {1}", "du", 0, "Loads a register, extending with the sign.") \
  X(Store, "str{m} {0}, {1}", "str{m} {0}, {1}", "uu", 0, "Stores a register.") \
  PASSLENS_ARM_SAME(X, Add, "add {0}, {1}, {2}", "duu", 0, "Adds.") \
  PASSLENS_ARM_SAME(X, Sub, "sub {0}, {1}, {2}", "duu", 0, "Subtracts.") \
  PASSLENS_ARM_SAME(X, AddFlags, "adds {0}, {1}, {2}", "duu", kWritesFlags, "Adds, and sets the flags.") \
  PASSLENS_ARM_SAME(X, SubFlags, "subs {0}, {1}, {2}", "duu", kWritesFlags, "Subtracts, and sets the flags.") \
  PASSLENS_ARM_SAME(X, AddCarry, "adc {0}, {1}, {2}", "duu", kReadsFlags, "Adds, with the carry flag.") \
  PASSLENS_ARM_SAME(X, SubBorrow, "sbc {0}, {1}, {2}", "duu", kReadsFlags, "Subtracts, with the borrow.") \
  PASSLENS_ARM_SAME(X, SubBorrowFlags, "sbcs {0}, {1}, {2}", "duu", kReadsFlags | kWritesFlags, "Subtracts, with the borrow, and sets the flags.") \
  X(ReverseSub, "", "rsb {0}, {1}, {2}", "duu", 0, "Subtracts the first operand from the second.") \
  X(Negate, "neg {0}, {1}", "rsb {0}, {1}, #0", "du", 0, "Negates.") \
  PASSLENS_ARM_SAME(X, And, "and {0}, {1}, {2}", "duu", 0, "Bitwise and.") \
  PASSLENS_ARM_SAME(X, Or, "orr {0}, {1}, {2}", "duu", 0, "Bitwise or.") \
  PASSLENS_ARM_SAME(X, Xor, "eor {0}, {1}, {2}", "duu", 0, "Bitwise exclusive or.") \
  PASSLENS_ARM_SAME(X, AndNot, "bic {0}, {1}, {2}", "duu", 0, "Clears the bits that the last operand has set.") \
  X(OrNot, "orn {0}, {1}, {2}", "", "duu", 0, "Sets the bits that the last operand has clear.") \
  X(XorNot, "eon {0}, {1}, {2}", "", "duu", 0, "Flips the bits that the last operand has clear.") \
  PASSLENS_ARM_SAME(X, AndFlags, "ands {0}, {1}, {2}", "duu", kWritesFlags, "Bitwise and, which also sets the flags.") \
  PASSLENS_ARM_SAME(X, Not, "mvn {0}, {1}", "du", 0, "Flips every bit.") \
  PASSLENS_ARM_SAME(X, Shl, "lsl {0}, {1}, {2}", "duu", 0, "Shifts left.") \
  PASSLENS_ARM_SAME(X, Shr, "lsr {0}, {1}, {2}", "duu", 0, "Shifts right, filling with zeros.") \
  PASSLENS_ARM_SAME(X, Sar, "asr {0}, {1}, {2}", "duu", 0, "Shifts right, filling with the sign.") \
  PASSLENS_ARM_SAME(X, Rotate, "ror {0}, {1}, {2}", "duu", 0, "Rotates right.") \
  X(Extract, "extr {0}, {1}, {2}, {3}", "", "duuu", 0, "Takes a register's worth of bits from a pair.") \
  PASSLENS_ARM_SAME(X, UnsignedField, "ubfx {0}, {1}, {2}, {3}", "duuu", 0, "Takes a field of bits, extending with zeros.") \
  PASSLENS_ARM_SAME(X, SignedField, "sbfx {0}, {1}, {2}, {3}", "duuu", 0, "Takes a field of bits, extending with its sign.") \
  X(PlaceUnsigned, "ubfiz {0}, {1}, {2}, {3}", "", "duuu", 0, "Moves the low bits up to a position, with zeros around them.") \
  X(PlaceSigned, "sbfiz {0}, {1}, {2}, {3}", "", "duuu", 0, "Moves the low bits up to a position, with zeros below and their sign above.") \
  X(Abs, "cmp {1}, #0;cneg {0}, {1}, mi", "eor {0}, {1}, {1}, asr #31;sub {0}, {0}, {1}, asr #31", "eu", kWritesFlags, "Takes the magnitude.") \
  X(ZeroExtend, "uxt{m} {0w}, {1w}", "uxt{m} {0}, {1}", "du", 0, "Extends a byte or 16 bits with zeros.") \
  X(ZeroExtend32, "mov {0w}, {1w}", "", "du", 0, "Copies 32 bits, which clears the upper half.") \
  X(SignExtend, "sxt{signed} {0r}, {1w}", "sxt{m} {0}, {1}", "du", 0, "Extends with the sign.") \
  PASSLENS_ARM_SAME(X, Mul, "mul {0}, {1}, {2}", "duu", 0, "Multiplies, keeping the low half.") \
  X(MulAdd, "madd {0}, {1}, {2}, {3}", "mla {0}, {1}, {2}, {3}", "duuu", 0, "Adds a product to the last operand.") \
  X(MulSub, "msub {0}, {1}, {2}, {3}", "mls {0}, {1}, {2}, {3}", "duuu", 0, "Subtracts a product from the last operand.") \
  X(UMulWords, "umull {0}, {1w}, {2w}", "", "duu", 0, "Multiplies two unsigned words into 64 bits.") \
  X(SMulWords, "smull {0}, {1w}, {2w}", "", "duu", 0, "Multiplies two signed words into 64 bits.") \
  X(UMulAddLong, "umaddl {0}, {1w}, {2w}, {3}", "", "duuu", 0, "Adds the 64-bit product of two unsigned words to the last operand.") \
  X(SMulAddLong, "smaddl {0}, {1w}, {2w}, {3}", "", "duuu", 0, "Adds the 64-bit product of two signed words to the last operand.") \
  X(UMulHigh, "umulh {0}, {1}, {2}", "", "duu", 0, "Multiplies, unsigned, keeping the high half.") \
  X(SMulHigh, "smulh {0}, {1}, {2}", "", "duu", 0, "Multiplies, signed, keeping the high half.") \
  X(UMulLong, "", "umull {0}, {1}, {2}, {3}", "dduu", 0, "Multiplies, unsigned, into two registers.") \
  X(SMulLong, "", "smull {0}, {1}, {2}, {3}", "dduu", 0, "Multiplies, signed, into two registers.") \
  X(UMulAddPair, "", "umlal {0}, {1}, {2}, {3}", "xxuu", 0, "Adds an unsigned product to a number in two registers.") \
  X(SMulAddPair, "", "smlal {0}, {1}, {2}, {3}", "xxuu", 0, "Adds a signed product to a number in two registers.") \
  PASSLENS_ARM_SAME(X, UDiv, "udiv {0}, {1}, {2}", "duu", 0, "Divides, unsigned.") \
  PASSLENS_ARM_SAME(X, SDiv, "sdiv {0}, {1}, {2}", "duu", 0, "Divides, signed.") \
  X(Checksum, "crc32{check} {0w}, {1w}, {2}", "", "duu", 0, "Adds bytes to a CRC-32 checksum.") \
  X(ChecksumC, "crc32c{check} {0w}, {1w}, {2}", "", "duu", 0, "Adds bytes to a CRC-32C checksum.") \
  PASSLENS_ARM_SAME(X, LeadingZeros, "clz {0}, {1}", "du", 0, "Counts the leading zeros.") \
  PASSLENS_ARM_SAME(X, ReverseBits, "rbit {0}, {1}", "du", 0, "Reverses the bits.") \
  PASSLENS_ARM_SAME(X, ReverseBytes, "rev {0}, {1}", "du", 0, "Reverses the bytes.") \
  PASSLENS_ARM_SAME(X, Cmp, "cmp {0}, {1}", "uu", kWritesFlags, "Sets the flags as a subtraction would.") \
  PASSLENS_ARM_SAME(X, Cmn, "cmn {0}, {1}", "uu", kWritesFlags, "Sets the flags as an addition would.") \
  PASSLENS_ARM_SAME(X, Test, "tst {0}, {1}", "uu", kWritesFlags, "Sets the flags as a bitwise and would.") \
  X(CmpIf, "ccmp {0}, {1}, {2}, {c}", "cmp{c} {0}, {1}", "uuu", kReadsFlags | kWritesFlags, "Compares if the condition holds. Otherwise the flags stay, or are set to the given ones.") \
  X(CmnIf, "ccmn {0}, {1}, {2}, {c}", "cmn{c} {0}, {1}", "uuu", kReadsFlags | kWritesFlags, "Compares with the negated operand if the condition holds. Otherwise the flags stay, or are set to the given ones.") \
  X(Set, "cset {0}, {c}", "mov {0}, #0;mov{c} {0}, #1", "d", kReadsFlags, "Gives 1 if the condition holds, else 0.") \
  X(SetMask, "csetm {0}, {c}", "mov {0}, #0;mvn{c} {0}, #0", "d", kReadsFlags, "Gives all ones if the condition holds, else 0.") \
  X(Choose, "csel {0}, {1}, {2}, {c}", "", "duu", kReadsFlags, "Gives the first value if the condition holds, else the second.") \
  X(MoveIf, "", "mov{c} {0}, {1}", "xu", kReadsFlags, "Copies if the condition holds.") \
  X(ChooseNext, "csinc {0}, {1}, {2}, {c}", "", "duu", kReadsFlags, "Gives the first value if the condition holds, else the second plus 1.") \
  X(ChooseNot, "csinv {0}, {1}, {2}, {c}", "", "duu", kReadsFlags, "Gives the first value if the condition holds, else the second with its bits flipped.") \
  X(ChooseNegated, "csneg {0}, {1}, {2}, {c}", "", "duu", kReadsFlags, "Gives the first value if the condition holds, else the second negated.") \
  X(AddIf, "", "add{c} {0}, {1}, {2}", "xuu", kReadsFlags, "Adds if the condition holds.") \
  X(SubIf, "", "sub{c} {0}, {1}, {2}", "xuu", kReadsFlags, "Subtracts if the condition holds.") \
  X(ReverseSubIf, "", "rsb{c} {0}, {1}, {2}", "xuu", kReadsFlags, "Subtracts the first operand from the second if the condition holds.") \
  X(AndIf, "", "and{c} {0}, {1}, {2}", "xuu", kReadsFlags, "Bitwise and, if the condition holds.") \
  X(OrIf, "", "orr{c} {0}, {1}, {2}", "xuu", kReadsFlags, "Bitwise or, if the condition holds.") \
  X(XorIf, "", "eor{c} {0}, {1}, {2}", "xuu", kReadsFlags, "Bitwise exclusive or, if the condition holds.") \
  X(NotIf, "", "mvn{c} {0}, {1}", "xu", kReadsFlags, "Gives the operand with its bits flipped, if the condition holds.") \
  X(Branch, "b.{c} {0}", "b{c} {0}", "uu", kIsBranch | kReadsFlags, "Jumps if the condition holds.") \
  X(ZeroBranch, "cb{z} {0}, {1}", "", "uuu", kIsBranch, "Jumps if a register is zero, or is not.") \
  X(BitBranch, "tb{z} {0}, {1}, {2}", "", "uuuu", kIsBranch, "Jumps if a bit is zero, or is not.") \
  X(FarBranch, "b.{n} 2f;b {0};2:", "", "uu", kIsBranch | kReadsFlags, "Jumps any distance if the condition holds.") \
  X(FarZeroBranch, "cb{nz} {0}, 2f;b {1};2:", "", "uuu", kIsBranch, "Jumps any distance if a register is zero, or is not.") \
  X(FarBitBranch, "tb{nz} {0}, {1}, 2f;b {2};2:", "", "uuuu", kIsBranch, "Jumps any distance if a bit is zero, or is not.") \
  X(JumpIndirect, "br {0}", "bx {0}", "u", 0, "Jumps to the address in a register.") \
  X(JumpTable, "adrp x16, {table};add x16, x16, :lo12:{table};ldrsw x17, [x16, {0}, lsl #2];add x16, x16, x17;br x16", "", "u", kHasTable, "Jumps through a table of distances.") \
  X(BranchTable, "", "add pc, pc, {0}, lsl #2;nop", "u", 0, "Jumps into the list of branches that follows.") \
  PASSLENS_ARM_SAME(X, Call, "bl {0}", "u", kIsCall | kWritesFlags, "Calls a function.") \
  X(CallIndirect, "blr {0}", "blx {0}", "u", kIsCall | kWritesFlags, "Calls the address in a register.") \
  PASSLENS_ARM_SAME(X, TailCall, "b {0}", "u", kIsExit, "Jumps to a function, which returns to this one's caller.") \
  X(TailCallIndirect, "br {0}", "bx {0}", "u", kIsExit, "Jumps to a function's address, which returns to this one's caller.") \
  X(Return, "ret", "bx lr", "", kIsExit, "Returns to the caller.") \
  X(ReturnIf, "", "bx{c} lr", "", kReadsFlags, "Returns to the caller if the condition holds.") \
  X(PopIf, "", "pop{c} {0}", "u", kReadsFlags, "Restores registers and returns, if the condition holds.") \
  X(CallTarget, "bti c", "", "", 0, "Marks a place that an indirect call may come to.") \
  X(JumpTarget, "bti j", "", "", 0, "Marks a place that an indirect jump may come to.") \
  X(Sign, "paci{key}sp", "", "", 0, "Signs the return address.") \
  X(Authenticate, "auti{key}sp", "", "", 0, "Checks the return address's signature, and takes it off.") \
  X(StripSignature, "mov x30, {0};xpaclri;mov {0}, x30", "", "x", 0, "Takes any signature off an address.") \
  X(Push, "stp {0}, {1}, [sp, {2}]!", "push {0}", "uuu", 0, "Lowers the stack pointer and saves registers.") \
  X(Pop, "ldp {0}, {1}, [sp], {2}", "pop {0}", "ddu", 0, "Restores registers and raises the stack pointer.") \
  X(FPush, "", "vpush {0}", "u", 0, "Saves floating-point registers on the stack.") \
  X(FPop, "", "vpop {0}", "u", 0, "Restores floating-point registers from the stack.") \
  X(StorePair, "stp {0}, {1}, {2}", "strd {0}, {1}, {2}", "uuu", 0, "Stores two registers side by side.") \
  X(LoadPair, "ldp {0}, {1}, {2}", "ldrd {0}, {1}, {2}", "ddu", 0, "Loads two registers that lie side by side.") \
  X(PushOne, "str {0}, [sp, {1}]!", "", "uu", 0, "Lowers the stack pointer and saves a register.") \
  X(PopOne, "ldr {0}, [sp], {1}", "", "du", 0, "Restores a register and raises the stack pointer.") \
  X(ProbeDown, "2:;cmp sp, {0};b.ls 3f;ldr xzr, [sp];sub sp, sp, #4096;b 2b;3:;mov sp, {0}", "2:;cmp sp, {0};bls 3f;push {{{0}};sub sp, sp, #4096;b 2b;3:;mov sp, {0}", "u", kWritesFlags, "Lowers the stack pointer a page at a time, touching each.") \
  X(CopyBytes, "2:;ldrb w16, [{1}], #1;strb w16, [{0}], #1;subs {2}, {2}, #1;b.ne 2b", "2:;ldrb lr, [{1}], #1;strb lr, [{0}], #1;subs {2}, {2}, #1;bne 2b", "xxx", kWritesFlags, "Copies bytes in a loop.") \
  X(LoadAcquire, "ldar{m} {0}, {1}", "", "du", 0, "Loads, before any later access, and after any earlier releasing store.") \
  X(LoadAcquireOnly, "ldapr{m} {0}, {1}", "", "du", 0, "Loads, before any later access.") \
  X(StoreRelease, "stlr{m} {0}, {1}", "", "uu", 0, "Stores, after every earlier access.") \
  X(Exchange, "2:;ld{acquire}xr{m} {0}, {1};st{release}xr{m} w16, {2}, {1};cbnz w16, 2b", "2:;ldrex{m} {0}, {1};strex{m} lr, {2}, {1};cmp lr, #0;bne 2b", "euu", kWritesFlags, "Swaps a register with memory, atomically.") \
  X(Update, "2:;ld{acquire}xr{m} {0}, {1};{update} {3}, {0}, {2};st{release}xr{m} w16, {3}, {1};cbnz w16, 2b", "2:;ldrex{m} {0}, {1};{update} {3}, {0}, {2};strex{m} lr, {3}, {1};cmp lr, #0;bne 2b", "euue", kWritesFlags, "Updates memory atomically, giving the old value.") \
  X(CompareExchange, "2:;ld{acquire}xr{m} {0}, {1};cmp {0}, {2};b.ne 3f;st{release}xr{m} w16, {3}, {1};cbnz w16, 2b;3:", "2:;ldrex{m} {0}, {1};cmp {0}, {2};bne 3f;strex{m} lr, {3}, {1};cmp lr, #0;bne 2b;3:", "euuu", kWritesFlags, "Stores if memory has the expected value, atomically.") \
  X(UpdateAtOnce, "{atomic}{acquire}{release}{m} {2}, {0}, {1}", "", "duu", 0, "Swaps or updates memory atomically, giving the old value.") \
  X(CompareAndSwap, "cas{acquire}{release}{m} {0}, {2}, {1}", "", "xuu", 0, "Stores if memory has the expected value, atomically, and gives what it had.") \
  X(LoadDouble, "", "ldrexd r0, r1, {0};clrex", "u", 0, "Loads two words, atomically.") \
  X(ExchangeDouble, "", "2:;ldrexd r0, r1, {0};strexd lr, r2, r3, {0};cmp lr, #0;bne 2b", "u", kWritesFlags, "Swaps two words with memory, atomically.") \
  X(CompareExchangeDouble, "", "2:;ldrexd r0, r1, {0};cmp r0, r4;cmpeq r1, r5;bne 3f;strexd lr, r2, r3, {0};cmp lr, #0;bne 2b;3:", "u", kWritesFlags, "Stores two words if memory has the expected ones, atomically.") \
  X(LoadFence, "dmb ishld", "", "", 0, "Orders all earlier loads before all later memory accesses.") \
  X(SignalFence, "// fence within one thread", "@ fence within one thread", "", 0, "Needs no instruction: it only keeps the compiler from moving memory accesses across.") \
  PASSLENS_ARM_SAME(X, Fence, "dmb ish", "", 0, "Orders all earlier memory accesses before all later ones.") \
  PASSLENS_ARM_SAME(X, Yield, "yield", "", 0, "Tells the processor that this is a spin loop.") \
  X(Hint, "hint {0}", "nop {{{0n}}", "u", 0, "Gives the processor a hint.") \
  PASSLENS_ARM_SAME(X, Isb, "isb", "", 0, "Waits for the pipeline to drain.") \
  X(Trap, "brk #1", "udf #254", "", 0, "Raises a fault.") \
  X(Breakpoint, "brk #0xf000", "bkpt #0", "", 0, "Stops in the debugger.") \
  X(ReadCycles, "mrs {0}, cntvct_el0", "mrrc p15, 1, {0}, {1}, c14", "dd", 0, "Reads the virtual counter.") \
  X(ReadFloatControl, "mrs {0x}, fpcr", "vmrs {0}, fpscr", "d", 0, "Reads the register that has the rounding mode.") \
  X(FLoad, "ldr {0}, {1}", "vldr {0}, {1}", "du", 0, "Loads a floating-point register.") \
  X(FStore, "str {0}, {1}", "vstr {0}, {1}", "uu", 0, "Stores a floating-point register.") \
  X(VLoad, "ldr {0}, {1}", "vld1.8 {{{0l}, {0h}}, {1}", "du", 0, "Loads a vector.") \
  X(VStore, "str {0}, {1}", "vst1.8 {{{0l}, {0h}}, {1}", "uu", 0, "Stores a vector.") \
  X(FConstant, "adrp x16, {1};ldr {0}, [x16, :lo12:{1}]", "movw lr, #:lower16:({1}-(2f+8));movt lr, #:upper16:({1}-(2f+8));2:;add lr, pc, lr;vldr {0}, [lr]", "du", kIsRepeatable, "Loads a constant into a floating-point register.") \
  X(FImmediate, "fmov {0v}, {1f}", "vmov.f{t} {0}, {1f}", "du", kIsRepeatable, "Sets a floating-point register to a short constant.") \
  X(VConstant, "adrp x16, {1};ldr {0}, [x16, :lo12:{1}]", "movw lr, #:lower16:({1}-(2f+8));movt lr, #:upper16:({1}-(2f+8));2:;add lr, pc, lr;vld1.8 {{{0l}, {0h}}, [lr]", "du", kIsRepeatable, "Loads a constant vector.") \
  X(FClear, "movi {0B}, #0", "vmov.i32 {0}, #0", "d", kIsRepeatable, "Sets a floating-point or vector register to zero.") \
  X(Transfer, "fmov {0}, {1}", "vmov {0}, {1}", "du", 0, "Moves bits between a general and a floating-point register.") \
  X(JoinDouble, "", "vmov {0l}, {1}, {2}", "duu", 0, "Moves two general registers into 64 floating-point bits.") \
  X(JoinUpper, "", "vmov {0h}, {1}, {2}", "xuu", 0, "Moves two general registers into a vector's upper half.") \
  X(SplitDouble, "", "vmov {0}, {1}, {2l}", "ddu", 0, "Moves 64 floating-point bits into two general registers.") \
  X(SplitUpper, "", "vmov {0}, {1}, {2h}", "ddu", 0, "Moves a vector's upper half into two general registers.") \
  X(FAdd, "fadd {0f}, {1f}, {2f}", "vadd.f{t} {0}, {1}, {2}", "duu", 0, "Adds floats.") \
  X(FSub, "fsub {0f}, {1f}, {2f}", "vsub.f{t} {0}, {1}, {2}", "duu", 0, "Subtracts floats.") \
  X(FMul, "fmul {0f}, {1f}, {2f}", "vmul.f{t} {0}, {1}, {2}", "duu", 0, "Multiplies floats.") \
  X(FDiv, "fdiv {0f}, {1f}, {2f}", "vdiv.f{t} {0}, {1}, {2}", "duu", 0, "Divides floats.") \
  X(FNeg, "fneg {0f}, {1f}", "vneg.f{t} {0}, {1}", "du", 0, "Negates a float.") \
  X(FAbs, "fabs {0f}, {1f}", "vabs.f{t} {0}, {1}", "du", 0, "Clears a float's sign.") \
  X(FSqrt, "fsqrt {0f}, {1f}", "vsqrt.f{t} {0}, {1}", "du", 0, "Takes a square root.") \
  X(FFloor, "frintm {0f}, {1f}", "", "du", 0, "Rounds down.") \
  X(FCeil, "frintp {0f}, {1f}", "", "du", 0, "Rounds up.") \
  X(FTrunc, "frintz {0f}, {1f}", "", "du", 0, "Rounds toward zero.") \
  X(FRound, "frinta {0f}, {1f}", "", "du", 0, "Rounds to the nearest, and ties away from zero.") \
  X(FRoundEven, "frintn {0f}, {1f}", "", "du", 0, "Rounds to the nearest, and ties to even.") \
  X(FRint, "frintx {0f}, {1f}", "", "du", 0, "Rounds in the current mode.") \
  X(FNearby, "frinti {0f}, {1f}", "", "du", 0, "Rounds in the current mode, and raises no exception for a fraction.") \
  X(FMinimum, "fmin {0f}, {1f}, {2f}", "vmin.f{t} {0}, {1}, {2}", "duu", 0, "Keeps the lesser float, or a NaN.") \
  X(FMaximum, "fmax {0f}, {1f}, {2f}", "vmax.f{t} {0}, {1}, {2}", "duu", 0, "Keeps the greater float, or a NaN.") \
  X(FMinNumber, "fminnm {0f}, {1f}, {2f}", "", "duu", 0, "Keeps the lesser float, passing over a quiet NaN.") \
  X(FMaxNumber, "fmaxnm {0f}, {1f}, {2f}", "", "duu", 0, "Keeps the greater float, passing over a quiet NaN.") \
  X(Fused, "fmadd {0}, {1}, {2}, {3}", "", "duuu", 0, "Adds a product to the last operand, rounding once.") \
  X(FusedSub, "fmsub {0}, {1}, {2}, {3}", "", "duuu", 0, "Subtracts a product from the last operand, rounding once.") \
  X(FusedLess, "fnmsub {0}, {1}, {2}, {3}", "", "duuu", 0, "Subtracts the last operand from a product, rounding once.") \
  X(FusedNegated, "fnmadd {0}, {1}, {2}, {3}", "", "duuu", 0, "Subtracts a product from the negated last operand, rounding once.") \
  X(FusedInto, "fmla {0v}, {1v}, {2v}", "vfma.f{t} {0}, {1}, {2}", "xuu", 0, "Adds a product, rounding once.") \
  X(FusedSubInto, "fmls {0v}, {1v}, {2v}", "vfms.f{t} {0}, {1}, {2}", "xuu", 0, "Subtracts a product, rounding once.") \
  X(FusedLessInto, "", "vfnms.f{t} {0}, {1}, {2}", "xuu", 0, "Subtracts the first operand from a product, rounding once.") \
  X(FusedNegatedInto, "", "vfnma.f{t} {0}, {1}, {2}", "xuu", 0, "Subtracts a product from the negated first operand, rounding once.") \
  X(FMulAdd, "", "vmla.f{t} {0}, {1}, {2}", "xuu", 0, "Adds a product, which is rounded first.") \
  X(FMulSub, "", "vmls.f{t} {0}, {1}, {2}", "xuu", 0, "Subtracts a product, which is rounded first.") \
  X(FMulLess, "", "vnmls.f{t} {0}, {1}, {2}", "xuu", 0, "Subtracts the first operand from a product, which is rounded first.") \
  X(FMulNegated, "", "vnmla.f{t} {0}, {1}, {2}", "xuu", 0, "Subtracts a product, which is rounded first, from the negated first operand.") \
  X(FCompare, "fcmp {0}, {1f}", "vcmp.f{t} {0}, {1};vmrs APSR_nzcv, fpscr", "uu", kWritesFlags, "Compares floats; a NaN sets the overflow flag.") \
  X(FChoose, "fcsel {0}, {1}, {2}, {c}", "", "duu", kReadsFlags, "Gives the first float if the condition holds, else the second.") \
  X(FMoveIf, "", "vmov{c}.f{t} {0}, {1}", "xu", kReadsFlags, "Copies a float if the condition holds.") \
  X(VMoveIf, "b.{n} 2f;mov {0B}, {1B};2:", "b{n} 2f;vmov {0}, {1};2:", "xu", kReadsFlags, "Copies a vector if the condition holds.") \
  X(ConvertFloat, "fcvt {0}, {1r}", "vcvt.f{t}.f{from} {0}, {1}", "du", 0, "Converts a float to another precision.") \
  X(FromSigned, "scvtf {0f}, {1r}", "vcvt.f{t}.s32 {0}, {1}", "du", 0, "Converts a signed integer to a float.") \
  X(FromUnsigned, "ucvtf {0f}, {1r}", "vcvt.f{t}.u32 {0}, {1}", "du", 0, "Converts an unsigned integer to a float.") \
  X(ToSigned, "fcvtzs {0r}, {1f}", "vcvt.s32.f{t} {0}, {1}", "du", 0, "Converts a float to a signed integer, toward zero.") \
  X(ToUnsigned, "fcvtzu {0r}, {1f}", "vcvt.u32.f{t} {0}, {1}", "du", 0, "Converts a float to an unsigned integer, toward zero.") \
  PASSLENS_NEON_OPCODES(X)
// clang-format on

enum MachineOpcode : uint16_t {
  kBeforeFirstOpcode = kFirstTargetOpcode - 1,
#define PASSLENS_ENUMERATOR(name, wide, narrow, roles, flags, help) k##name,
  PASSLENS_ARM_OPCODES(PASSLENS_ENUMERATOR)
#undef PASSLENS_ENUMERATOR
};

constexpr bool isWidening(uint16_t opcode) {
  return opcode >= kVExtend && opcode <= kVWidenFloat;
}

constexpr bool isNarrowing(uint16_t opcode) {
  return opcode >= kVNarrow && opcode <= kVNarrowFloat;
}

// Its address is a register alone, which it can only step past the bytes that it moves.
constexpr bool isElementAccess(uint16_t opcode) {
  return opcode >= kLoadLane && opcode <= kStoreGroup;
}

}  // namespace passlens::arm
