#include "core/interpret/promises/access_history.h"

#include <algorithm>
#include <tuple>

namespace passlens::interpreter {
namespace {

// The table is not counted against the program's memory, so it starts afresh when it has this many bytes.
constexpr uint32_t kMostBytes = 1U << 19;
constexpr uint64_t kMostBytesOfAccess = 1024;

std::span<const MetadataId> operandsOf(const Module& module, MetadataId node) {
  return node ? module.metadata[node].operands : std::span<const MetadataId>();
}

MetadataId domainOf(const Module& module, MetadataId scope) {
  return operandsOf(module, scope).size() > 1 ? operandsOf(module, scope)[1] : MetadataId();
}

}  // namespace

AccessHistory::AccessHistory(const Module& module, CallPromiseChecker& calls)
    : module_(module), calls_(calls), hasInvariants_(module.metadata.isAttachedAnywhere(knownName("invariant.load"))) {}

AccessHistory::Byte& AccessHistory::byteAt(const Object& object, uint64_t address) {
  if (bytes_.size() == kMostBytes) {
    bytes_.clear();
  }
  return bytes_[pairKey(object.shadow->serial, static_cast<uint32_t>(address - object.address))];
}

void AccessHistory::declareScopes(MetadataId list) {
  for (const MetadataId scope : operandsOf(module_, list)) {
    scopeTimes_[scope.index] = calls_.tick();
  }
}

void AccessHistory::setInvariant(const Object& object, uint64_t address, uint64_t bytes, uint32_t line) {
  hasInvariants_ = true;
  for (uint64_t offset = 0; offset < std::min(bytes, kMostBytesOfAccess); ++offset) {
    byteAt(object, address + offset).invariantLine = line;
  }
}

// The oldest `noalias` loan that has run since before both visits, and that only one of them went through; or 0.
Origin AccessHistory::findDividingLoan(const Visit& earlier, const Visit& later) const {
  if (earlier.time == 0 || earlier.origin == later.origin) {
    return 0;
  }
  const Chain chains[] = {calls_.chainOf(earlier.origin), calls_.chainOf(later.origin)};
  Origin oldest = 0;
  for (size_t side = 0; side < 2 && chains[0].object != 0 && chains[1].object != 0; ++side) {
    for (const Origin origin : chains[side].loans) {
      const Loan& loan = calls_[origin];
      if (loan.promise && loan.promise.kind() == Attribute::NoAlias && loan.time < earlier.time &&
          calls_.isRunning(origin) && !chains[1 - side].loans.contains(origin) && (oldest == 0 || origin < oldest)) {
        oldest = origin;
      }
    }
  }
  return oldest;
}

// Whether, in some domain, the other's `!noalias` lists all the scopes that this one is in.
bool AccessHistory::excludes(const Visit& scoped, const Visit& other) const {
  const auto scopes = operandsOf(module_, module_.metadata.attached(scoped.attachments, knownName("alias.scope")));
  const auto excluded = operandsOf(module_, module_.metadata.attached(other.attachments, knownName("noalias")));
  const auto& [earlier, later] = scoped.time < other.time ? std::tie(scoped, other) : std::tie(other, scoped);
  // A scope that is declared lasts for one trip of a loop. Passes move accesses up past the declaration, so one on an
  // earlier line may already belong to the next trip.
  const auto isExcluded = [&](MetadataId scope) {
    const uint32_t declared = scopeTimes_.lookup(scope.index);
    return std::find(excluded.begin(), excluded.end(), scope) != excluded.end() &&
           (declared == 0 || (declared < earlier.time && earlier.line <= later.line));
  };
  return std::any_of(scopes.begin(), scopes.end(), [&](MetadataId first) {
    return std::all_of(scopes.begin(), scopes.end(), [&](MetadataId scope) {
      return domainOf(module_, scope) != domainOf(module_, first) || isExcluded(scope);
    });
  });
}

// One of the two is a write. The deed is the earlier's.
void AccessHistory::checkPair(const Access& access, const Visit& earlier, const Visit& later, const char* deed) const {
  std::string breach;
  if (const Origin loan = findDividingLoan(earlier, later)) {
    breach = calls_[loan].promise.breach(module_);
  } else if (earlier.frame == later.frame && (excludes(earlier, later) || excludes(later, earlier))) {
    breach = describeBreach("!noalias", excludes(earlier, later) ? later.line : earlier.line);
  } else {
    return;
  }
  failUndefined(access.subject() + breach + ", since line " + std::to_string(earlier.line) + deed +
                " the same memory through another pointer");
}

void AccessHistory::check(const Access& access, const Instruction& header, uint32_t frame) {
  const auto has = [&](StringId kind) { return kind && module_.metadata.attached(header.attachments, kind); };
  if (access.object.storage == Storage::Constant || !(calls_.innermost().hasNoAlias || hasInvariants_ ||
                                                      has(knownName("alias.scope")) || has(knownName("noalias")))) {
    return;
  }
  const Visit visit{calls_.tick(), access.origin, header.line, frame, header.attachments};
  const bool isInvariantLoad = header.opcode == Opcode::Load && has(knownName("invariant.load"));
  // Neighbouring bytes mostly have the same history.
  Byte last;
  Origin sharedLoan = 0;
  for (uint64_t offset = 0; offset < std::min(access.bytes, kMostBytesOfAccess); ++offset) {
    Byte& byte = byteAt(access.object, access.address + offset);
    if (byte.write.time != last.write.time && byte.write.time != 0) {
      checkPair(access, byte.write, visit, " wrote");
    }
    if (byte.read.time != last.read.time && byte.read.time != 0 && access.isWrite) {
      checkPair(access, byte.read, visit, " read");
    }
    sharedLoan = byte.read.time != last.read.time ? findDividingLoan(byte.read, visit) : sharedLoan;
    last = byte;
    if (access.isWrite && calls_.isRunning(byte.sharedLoan)) {
      failUndefined("a write " + calls_[byte.sharedLoan].promise.breach(module_) +
                    ", since the same memory was read through another pointer");
    }
    if (access.isWrite && byte.invariantLine != 0) {
      failUndefined("a write " + describeBreach(byte.isInvariantLoad ? "!invariant.load" : "llvm.invariant.start",
                                                byte.invariantLine));
    }
    if (isInvariantLoad && byte.write.time != 0) {
      failUndefined("a read " + describeBreach("!invariant.load", header.line) + ", since line " +
                    std::to_string(byte.write.line) + " wrote the same memory");
    }
    if (isInvariantLoad) {
      byte.invariantLine = header.line;
      byte.isInvariantLoad = true;
    }
    if (sharedLoan != 0 && (!calls_.isRunning(byte.sharedLoan) || sharedLoan < byte.sharedLoan)) {
      byte.sharedLoan = sharedLoan;
    }
    (access.isWrite ? byte.write : byte.read) = visit;
  }
}

}  // namespace passlens::interpreter
