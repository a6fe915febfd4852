// Splits a stack slot that is accessed only at constant offsets into a slot for each piece, and promotes those.
// Accesses that overlap share a piece, which is then an integer that they shift and mask.
#include <algorithm>

#include "core/analysis/addresses.h"
#include "core/passes/memory/pointer_choices.h"
#include "core/passes/passes.h"
#include "core/support/sort.h"
#include "core/transform/editor.h"
#include "core/transform/promotion.h"

namespace passlens {
namespace {

class SlotSplitter : Editor {
 public:
  using Editor::Editor;

  bool run() {
    // Promoting a slot that held a pointer may bring to light the accesses of another.
    constexpr uint32_t kMostRounds = 4;
    bool changed = promoteSlots(function_, context_, false);
    for (uint32_t round = 0; round < kMostRounds; ++round) {
      std::vector<ValueId> slots;
      for (const ValueId instruction : function_.instructions(function_.entry())) {
        if (isStaticAlloca(function_, instruction) && !has(instruction, kSwiftError)) {
          slots.push_back(instruction);
        }
      }
      bool progressed = false;
      obstacles_.clear();
      for (const ValueId slot : slots) {
        progressed |= split(slot);
      }
      if (!progressed) {
        break;
      }
      changed = true;
      promoteSlots(function_, context_, false);
    }
    for (const Obstacle& obstacle : obstacles_) {
      if (is(obstacle.slot, Opcode::Alloca)) {
        context_.remarks().declined(lineOf(obstacle.slot), [&] {
          return describe(obstacle.slot) + " stays in memory: " + obstacle.reason + ", on line " +
                 std::to_string(obstacle.line);
        });
      }
    }
    return changed;
  }

 private:
  static constexpr uint64_t kLongestSplitGap = 64;
  static constexpr uint64_t kMostParts = 16;
  static constexpr size_t kMostPieces = 256;

  struct Slice {
    uint64_t begin;
    uint64_t end;
    ValueId access;
    // For a bulk access: whether it writes the slot.
    bool isDestination = false;
  };

  struct Obstacle {
    ValueId slot;
    const char* reason;
    uint32_t line;
  };

  struct Piece {
    uint64_t begin;
    uint64_t end;
    // No id if it stays in memory.
    TypeId type;
    ValueId slot;
  };

  // Accesses a struct or array part by part, so that the parts can have their own pieces.
  void splitAccess(ValueId access) {
    const TypeId type = typeOf(accessedValue(access));
    Builder builder(function_, access);
    ValueId whole = constants_.poison(type);
    for (uint32_t index = 0; index < types_.partCount(type); ++index) {
      const uint64_t offset = layout_.partOffset(type, index);
      const uint64_t alignment = alignmentAtOffset(function_[access].alignment(), offset);
      const ValueId pointer = builder.offsetPointer(pointerOf(access), static_cast<int64_t>(offset));
      if (is(access, Opcode::Store)) {
        builder.store(builder.extractValue(leftOf(access), index), pointer, alignment);
      } else {
        whole = builder.insertValue(whole, builder.load(types_.part(type, index), pointer, alignment), index);
      }
    }
    function_.replaceAndErase(access, whole);
  }

  const char* collectSlices(ValueId slot, uint64_t size) {
    slices_.clear();
    helpers_.clear();
    choices_.clear();
    std::vector<std::pair<ValueId, uint64_t>> pointers{{slot, 0}};
    while (!pointers.empty()) {
      const auto [pointer, offset] = pointers.back();
      pointers.pop_back();
      for (const UseId use : function_.uses(pointer)) {
        const ValueId user = function_[use].user;
        uint64_t length = 0;
        if (isMarker(user)) {
          helpers_.push_back(user);
          continue;
        }
        if (const std::optional<Address> step = splitElementPointer(function_, user)) {
          if (!step->indices.empty()) {
            obstacle_ = user;
            return "it is indexed by a variable";
          }
          helpers_.push_back(user);
          pointers.emplace_back(user, offset + static_cast<uint64_t>(step->offset));
          continue;
        }
        if (is(user, Opcode::Select) || is(user, Opcode::Phi)) {
          if (!unfolder_.canUnfold(user) || stripOffsets(function_, pointer).base != slot) {
            obstacle_ = user;
            return "its address is mixed with others";
          }
          choices_.push_back(user);
          continue;
        }
        obstacle_ = user;
        if (isSimpleAccess(user) && accessedValue(user) != pointer &&
            layout_.hasFixedSize(typeOf(accessedValue(user)))) {
          length = layout_.storeSize(typeOf(accessedValue(user)));
        } else if (isBulkAccess(user) && isNumber(operand(user, 3)) &&
                   (isFill(user) ||
                    splitAddress(function_, operand(user, 1)).base != splitAddress(function_, operand(user, 2)).base)) {
          length = number(operand(user, 3));
        } else {
          return "its address is used for more than plain loads, stores and copies";
        }
        if (offset >= size || length > size - offset || length == 0) {
          return "an access is empty or out of its bounds";
        }
        slices_.push_back({offset, offset + length, user, function_.operandIndex(use) == 1});
      }
    }
    return nullptr;
  }

  // The number or pointer that the slot's own type has at this offset, or else an integer that fits there.
  TypeId naturalType(TypeId type, uint64_t offset, uint64_t room) const {
    uint64_t inner = offset;
    while (types_.isAggregate(type) && inner < layout_.storeSize(type)) {
      const uint64_t index = layout_.partAtOffset(type, inner);
      inner -= layout_.partOffset(type, index);
      type = types_.part(type, index);
    }
    if (inner == 0 && (type == kPointer || type == kFloat || type == kDouble || type == kI32) &&
        layout_.storeSize(type) <= room) {
      return type;
    }
    return types_.integer(
        static_cast<uint32_t>(std::min(std::bit_floor(room), alignmentAtOffset(layout_.pointerBits() / 8, offset))) *
        8);
  }

  // Bytes that only bulk accesses touch.
  void addGap(TypeId slotType, uint64_t begin, uint64_t end) {
    if (end - begin > kLongestSplitGap) {
      pieces_.push_back({begin, end});
      return;
    }
    for (; begin < end; begin = pieces_.back().end) {
      const TypeId type = naturalType(slotType, begin, end - begin);
      pieces_.push_back({begin, begin + layout_.storeSize(type), type});
    }
  }

  void choosePieces(TypeId slotType, uint64_t size) {
    sortStably(slices_, [](const Slice& left, const Slice& right) {
      return std::pair(left.begin, left.access.index) < std::pair(right.begin, right.access.index);
    });
    pieces_.clear();
    const auto hasBits = [&](TypeId type) {
      return canReinterpret(type,
                            types_.integer(static_cast<uint32_t>(std::min<uint64_t>(layout_.storeSize(type), 64)) * 8));
    };
    const auto widen = [&](Piece& piece, bool possible) {
      piece.type = possible && piece.type && hasBits(piece.type) && piece.end - piece.begin <= 16
                       ? types_.integer(static_cast<uint32_t>(piece.end - piece.begin) * 8)
                       : TypeId();
    };
    for (const Slice& slice : slices_) {
      if (!isAccess(slice.access)) {
        continue;
      }
      const TypeId type = typeOf(accessedValue(slice.access));
      if (pieces_.empty() || slice.begin >= pieces_.back().end) {
        addGap(slotType, pieces_.empty() ? 0 : pieces_.back().end, slice.begin);
        pieces_.push_back({slice.begin, slice.end, type});
      } else if (Piece& piece = pieces_.back();
                 slice.begin != piece.begin || !piece.type || !canReinterpret(piece.type, type)) {
        piece.end = std::max(piece.end, slice.end);
        widen(piece, hasBits(type));
      }
    }
    addGap(slotType, pieces_.empty() ? 0 : pieces_.back().end, size);
    if (pieces_.size() > kMostPieces) {
      return;
    }
    for (const Slice& slice : slices_) {
      for (Piece& piece : isAccess(slice.access) ? std::span<Piece>() : piecesOf(slice)) {
        if (piece.type && (piece.begin < slice.begin || piece.end > slice.end || !hasBits(piece.type))) {
          widen(piece, true);
        }
      }
    }
    preferLanes();
  }

  bool isLaneOf(TypeId vector, uint64_t offset, TypeId type) const {
    const TypeId lane = types_.scalar(vector);
    return types_.isVector(vector) && layout_.sizeInBits(lane) == layout_.allocationSize(lane) * 8 &&
           offset % layout_.allocationSize(lane) == 0 && canReinterpret(lane, type);
  }

  // A vector that is also accessed lane by lane stays one. As an integer, each write would need masks and a `freeze`.
  void preferLanes() {
    std::vector<TypeId> vectors;
    for (const Slice& slice : slices_) {
      const TypeId type = isAccess(slice.access) ? typeOf(accessedValue(slice.access)) : kVoid;
      const Piece* piece = types_.isVector(type) ? piecesOf(slice).data() : nullptr;
      if (piece != nullptr && piece->type && types_.isInteger(piece->type) && canReinterpret(piece->type, type)) {
        vectors.resize(pieces_.size());
        vectors[static_cast<size_t>(piece - pieces_.data())] = type;
      }
    }
    for (const Slice& slice : vectors.empty() ? std::span<const Slice>() : slices_) {
      for (const Piece& piece : piecesOf(slice)) {
        TypeId& vector = vectors[static_cast<size_t>(&piece - pieces_.data())];
        const TypeId type = isAccess(slice.access) ? typeOf(accessedValue(slice.access)) : TypeId();
        const bool fits =
            vector && (type ? canReinterpret(vector, type) || isLaneOf(vector, slice.begin - piece.begin, type)
                            : slice.begin <= piece.begin && slice.end >= piece.end);
        vector = fits ? vector : TypeId();
      }
    }
    for (size_t index = 0; index < vectors.size(); ++index) {
      pieces_[index].type = vectors[index] ? vectors[index] : pieces_[index].type;
    }
  }

  std::span<Piece> piecesOf(const Slice& slice) {
    const auto first = std::partition_point(pieces_.begin(), pieces_.end(),
                                            [&](const Piece& piece) { return piece.end <= slice.begin; });
    return {first,
            std::partition_point(first, pieces_.end(), [&](const Piece& piece) { return piece.begin < slice.end; })};
  }

  // A choice is listed once for each of its pointers into the slot, and unfolding one may change another's users.
  void unfoldChoices(ValueId slot) {
    for (const ValueId choice : choices_) {
      if (function_.isInstruction(choice) && unfolder_.canUnfold(choice)) {
        unfolder_.unfold(choice, slot);
      }
    }
  }

  std::string describePieces(ValueId slot) const {
    constexpr size_t kMostNamed = 8;
    if (pieces_.size() == 1) {
      return describe(slot) + " is now accessed as one whole value";
    }
    std::string text = "split " + describe(slot) + " into pieces that start at bytes 0";
    for (size_t index = 1; index < std::min(pieces_.size(), kMostNamed); ++index) {
      text += (index + 1 == pieces_.size() ? " and " : ", ") + std::to_string(pieces_[index].begin);
    }
    return pieces_.size() > kMostNamed ? text + " and " + std::to_string(pieces_.size() - kMostNamed) + " more" : text;
  }

  bool split(ValueId slot) {
    const uint64_t size = objectSize(function_, slot).value_or(0);
    bool changed = false;
    for (bool again = true; std::exchange(again, false);) {
      if (const char* obstacle = collectSlices(slot, size)) {
        obstacles_.push_back({slot, obstacle, lineOf(obstacle_)});
        return changed;
      }
      if (!choices_.empty()) {
        unfoldChoices(slot);
        again = changed = true;
        continue;
      }
      for (const Slice& slice : slices_) {
        const TypeId type = isAccess(slice.access) ? typeOf(accessedValue(slice.access)) : kVoid;
        if (types_.isAggregate(type) && types_.partCount(type) <= kMostParts &&
            layout_.storeSize(type) <= kMostParts * 16) {
          splitAccess(slice.access);
          again = changed = true;
        }
      }
    }
    choosePieces(function_[slot].sourceType(), size);
    if (pieces_.size() > kMostPieces || std::none_of(pieces_.begin(), pieces_.end(), [](const Piece& piece) {
          return static_cast<bool>(piece.type);
        })) {
      return changed;
    }
    context_.remarks().applied(lineOf(slot), [&] { return describePieces(slot); });
    Builder builder(function_, slot);
    for (Piece& piece : pieces_) {
      piece.slot = builder.stackSlot(piece.type ? piece.type : types_.array(kI8, piece.end - piece.begin),
                                     alignmentAtOffset(function_[slot].alignment(), piece.begin));
      function_[piece.slot].type = typeOf(slot);
      function_[piece.slot].name = derivedName(function_[slot].name, "." + std::to_string(piece.begin));
    }
    for (const Slice& slice : slices_) {
      builder.placeBefore(slice.access);
      for (const Piece& piece : piecesOf(slice)) {
        if (!isAccess(slice.access)) {
          rewriteBulk(builder, slice, piece);
        } else if (is(slice.access, Opcode::Store)) {
          write(builder, piece, slice.begin, leftOf(slice.access));
        } else {
          function_.replaceAllUses(slice.access, read(builder, piece, slice.begin, typeOf(slice.access)));
        }
      }
      function_.erase(slice.access);
    }
    for (size_t index = helpers_.size(); index-- > 0;) {
      function_.erase(helpers_[index]);
    }
    function_.erase(slot);
    return true;
  }

  ValueId pointerInto(Builder& builder, const Piece& piece, uint64_t offset) {
    return builder.offsetPointer(piece.slot, static_cast<int64_t>(offset - piece.begin));
  }
  uint64_t alignmentIn(const Piece& piece, uint64_t offset) const {
    return alignmentAtOffset(function_[piece.slot].alignment(), offset - piece.begin);
  }
  TypeId bitsOf(TypeId type) const { return types_.integer(static_cast<uint32_t>(layout_.sizeInBits(type))); }
  uint32_t shiftFor(const Piece& piece, uint64_t offset, TypeId type) const {
    return static_cast<uint32_t>(layout_.isBigEndian() ? piece.end - offset - layout_.storeSize(type)
                                                       : offset - piece.begin) *
           8;
  }

  uint32_t laneAt(const Piece& piece, uint64_t offset) const {
    return static_cast<uint32_t>((offset - piece.begin) / layout_.allocationSize(types_.scalar(piece.type)));
  }

  ValueId read(Builder& builder, const Piece& piece, uint64_t offset, TypeId type) {
    if (!piece.type) {
      return builder.load(type, pointerInto(builder, piece, offset), alignmentIn(piece, offset));
    }
    ValueId value = builder.load(piece.type, piece.slot, alignmentIn(piece, piece.begin));
    if (!canReinterpret(piece.type, type) && types_.isVector(piece.type)) {
      value = builder.extractElement(value, laneAt(piece, offset));
    } else if (!canReinterpret(piece.type, type)) {
      value =
          builder.cast(Opcode::Trunc, builder.binary(Opcode::LShr, value, shiftFor(piece, offset, type)), bitsOf(type));
    }
    return reinterpret(builder, value, type);
  }

  void write(Builder& builder, const Piece& piece, uint64_t offset, ValueId value) {
    const TypeId type = typeOf(value);
    if (piece.type && !canReinterpret(piece.type, type) && types_.isVector(piece.type)) {
      const ValueId lane = reinterpret(builder, value, types_.scalar(piece.type));
      value = builder.insertElement(read(builder, piece, piece.begin, piece.type), lane, laneAt(piece, offset));
    } else if (piece.type && !canReinterpret(piece.type, type)) {
      const uint32_t shift = shiftFor(piece, offset, type);
      const WideInteger mask = WideInteger::lowBits(types_.bits(piece.type), types_.bits(bitsOf(type))).shl(shift);
      // Poison in one part must not spread to the others.
      const ValueId old = builder.unary(Opcode::Freeze, read(builder, piece, piece.begin, piece.type));
      const ValueId rest = builder.binary(Opcode::And, old, constants_.fromBits(piece.type, ~mask));
      value = builder.cast(Opcode::ZExt, frozen(builder, reinterpret(builder, value, bitsOf(type))), piece.type);
      value = builder.binary(Opcode::Or, rest, builder.binary(Opcode::Shl, value, shift));
    }
    if (piece.type) {
      builder.store(reinterpret(builder, value, piece.type), piece.slot, alignmentIn(piece, piece.begin));
    } else {
      builder.store(value, pointerInto(builder, piece, offset), alignmentIn(piece, offset));
    }
  }

  void rewriteBulk(Builder& builder, const Slice& slice, const Piece& piece) {
    const ValueId call = slice.access;
    const uint64_t begin = std::max(slice.begin, piece.begin);
    const uint64_t length = std::min(slice.end, piece.end) - begin;
    const uint32_t otherSide = slice.isDestination ? 2 : 1;
    const ValueId other =
        isFill(call) ? operand(call, 2)
                     : builder.offsetPointer(operand(call, otherSide), static_cast<int64_t>(begin - slice.begin));
    if (!piece.type) {
      const ValueId own = pointerInto(builder, piece, begin);
      builder.intrinsic(function_.intrinsic(call), kVoid,
                        {slice.isDestination ? own : other, slice.isDestination ? other : own,
                         numberLike(operand(call, 3), length), constants_.boolean(false)});
      return;
    }
    const TypeId type =
        length == piece.end - piece.begin ? piece.type : types_.integer(static_cast<uint32_t>(length) * 8);
    if (isFill(call)) {
      const uint32_t width = static_cast<uint32_t>(length) * 8;
      const ValueId ones = constants_.fromBits(bitsOf(type), WideInteger::allOnes(width).udiv({width, 0xff}));
      write(builder, piece, begin,
            constants_.isZero(other) ? constants_.zero(type)
                                     : builder.binary(Opcode::Mul, builder.resize(other, bitsOf(type), false), ones));
      return;
    }
    const AttributeEntry* stated = function_.callArgumentAttribute(call, otherSide - 1, Attribute::Align);
    const uint64_t alignment = alignmentAtOffset(stated != nullptr ? stated->number : 1, begin - slice.begin);
    if (slice.isDestination) {
      write(builder, piece, begin, builder.load(type, other, alignment));
    } else {
      builder.store(read(builder, piece, begin, type), other, alignment);
    }
  }

  std::vector<Slice> slices_;
  // Lifetime markers and address arithmetic, each after its operand.
  std::vector<ValueId> helpers_;
  std::vector<Piece> pieces_;
  // The selects and phis that take the slot's address.
  std::vector<ValueId> choices_;
  ChoiceUnfolder unfolder_{function_, context_};
  // The instruction at which `collectSlices` gave up.
  ValueId obstacle_;
  std::vector<Obstacle> obstacles_;
};

}  // namespace

bool splitAggregates(Function& function, PassContext& context) {
  return SlotSplitter(function, context).run();
}

}  // namespace passlens
