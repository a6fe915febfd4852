// The functions that the front end knows without a declaration.
#pragma once

#include <optional>

#include "core/c/tree/types.h"

namespace passlens::c {

// clang-format off
enum class BuiltinKind : uint8_t {
  // A plain call of the library.
  Library,
  // `detail` is the intrinsic, for the type of the first argument. On a CPU, one that may set `errno` stays a call.
  Intrinsic, IntrinsicUnlessErrno,
  // As `Intrinsic`, with the promise that the argument is not zero, or not the least integer.
  IntrinsicWithPoison,
  Infinity, QuietNan, SignalingNan, IsConstant, ClassifyType, MakeComplex, RealPart, ImaginaryPart, Conjugate,
  FirstSet, Parity, SignBits, CountWithFallback, Rotate, Overflow, WouldOverflow,
  IsNan, IsInClass, InfinitySign, SignBit, Classify, CompareQuietly,
  Expect, Assume, AssumeAligned, Unreachable, Trap, Identity, Prefetch, Allocate, FrameAddress, ObjectSize,
  CopyMemory, SetMemory,
  ListStart, ListEnd, ListCopy, ListArgument,
  Shuffle, ShuffleByMask, ConvertVector, BitCast, InvariantLoad,
  // Their `detail` is the operation of `atomicrmw`, or the order of one that takes none.
  AtomicLoad, AtomicStore, AtomicFetchThenApply, AtomicApplyThenFetch, AtomicCompareExchange, AtomicSwapIfEqual,
  AtomicFence, AtomicIsLockFree,
  Refused,
};
// clang-format on

struct Builtin {
  // Without `__builtin_`, unless it has another prefix.
  std::string_view name;
  // The result and the parameters, or nothing if its arguments are checked one by one.
  std::string_view signature;
  BuiltinKind kind = BuiltinKind::Library;
  std::string_view detail;
  // The header that declares it, if the library has it under the plain name.
  std::string_view header;
  // What `real` stands for in the signature, or `word` in that of an operation on bits.
  Basic variant = Basic::Void;
};

// By the name in the program: `__builtin_memcpy`, or `memcpy` itself.
std::optional<Builtin> findBuiltin(std::string_view name);
// Null if it has no signature.
const Type* typeOfBuiltin(const Builtin& builtin, Types& types);

}  // namespace passlens::c
