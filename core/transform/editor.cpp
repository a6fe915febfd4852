// The editor's changes to values, and its words for remarks.
#include "core/transform/editor.h"

#include <algorithm>

#include "core/transform/simplify.h"

namespace passlens {

void Editor::eraseIfDead(ValueId value) {
  SmallVector<ValueId, 16> pending{value};
  while (!pending.empty()) {
    const ValueId next = pending.back();
    pending.pop_back();
    if (isDead(next)) {
      for (const ValueId source : function_.operands(next)) {
        pending.push_back(source);
      }
      function_.erase(next);
    }
  }
}

void Editor::simplifyBlock(BlockId block) {
  for (const ValueId instruction : function_.instructions(block)) {
    if (const ValueId simpler = simplifyInstruction(function_, context_, instruction)) {
      function_.replaceAllUses(instruction, simpler);
    }
    eraseIfDead(instruction);
  }
}

void Editor::speculate(ValueId instruction, Position position) {
  function_.move(instruction, position);
  Instruction& header = function_[instruction];
  if (header.attachments) {
    const StringId tbaa = knownName("tbaa");
    header.attachments = module_.metadata.withAttachment({}, tbaa, module_.metadata.attached(header.attachments, tbaa));
  }
  if (header.opcode == Opcode::Call && function_.callInfo(instruction).attributes) {
    CallInfo info = function_.callInfo(instruction);
    info.attributes = {};
    header.detail = module_.internCallInfo(info);
  }
}

void Editor::keepCommonHints(ValueId kept, ValueId duplicate) {
  Instruction& header = function_[kept];
  const Instruction& other = function_[duplicate];
  header.flags &= other.flags | ~(kPoisonFlags | kFastMathFlags);
  if (header.attachments && header.attachments != other.attachments) {
    SmallVector<Attachment> common;
    for (const Attachment& attachment : module_.metadata.attachments(header.attachments)) {
      if (module_.metadata.attached(other.attachments, attachment.kind) == attachment.node) {
        common.push_back(attachment);
      }
    }
    header.attachments = module_.metadata.internAttachments(common);
  }
}

void Editor::mergeDuplicate(ValueId duplicate, ValueId kept) {
  keepCommonHints(kept, duplicate);
  function_.replaceAndErase(duplicate, kept);
}

void Editor::dropAliasScopes(ValueId copy) {
  AttachmentsId& attachments = function_[copy].attachments;
  if (attachments) {
    attachments = module_.metadata.withAttachment(attachments, knownName("alias.scope"), {});
    attachments = module_.metadata.withAttachment(attachments, knownName("noalias"), {});
  }
}

ValueId Editor::frozen(Builder& builder, ValueId value) const {
  return isNeverPoison(function_, value) ? value : builder.unary(Opcode::Freeze, value);
}

bool Editor::canReinterpret(TypeId from, TypeId to) const {
  const auto isPlain = [&](TypeId type) {
    return (type == kPointer || types_.bits(types_.isVector(type) ? types_.element(type) : type) != 0) &&
           type != kPpcFp128 && layout_.sizeInBits(type) % 8 == 0;
  };
  return from == to || (isPlain(from) && isPlain(to) && layout_.sizeInBits(from) == layout_.sizeInBits(to));
}

ValueId Editor::reinterpret(Builder& builder, ValueId value, TypeId type) const {
  if (typeOf(value) == type) {
    return value;
  }
  if (typeOf(value) == kPointer) {
    value = builder.cast(Opcode::PtrToInt, value, module_.pointerSizedInteger());
  }
  if (type != kPointer) {
    return builder.cast(Opcode::Bitcast, value, type);
  }
  return builder.cast(Opcode::IntToPtr, builder.cast(Opcode::Bitcast, value, module_.pointerSizedInteger()), type);
}

uint32_t Editor::countInstructions(std::span<const BlockId> blocks) const {
  uint32_t count = 0;
  for (const BlockId block : blocks) {
    for (const ValueId instruction : function_.instructions(block)) {
      count += is(instruction, Opcode::Phi) || is(instruction, Opcode::Jump) || isMarker(instruction)
                   ? 0
                   : 1 + (function_.operandCount(instruction) / 4);
    }
  }
  return count;
}

StringId Editor::derivedName(StringId name, std::string_view suffix) const {
  constexpr size_t kLongestName = 40;
  if (!name) {
    return name;
  }
  const std::string_view text = module_.strings[name];
  if (text.size() > kLongestName || text.ends_with(suffix)) {
    return name;
  }
  SmallVector<char, 2 * kLongestName> joined(text);
  joined.append(suffix);
  return module_.strings.intern({joined.data(), joined.size()});
}

std::string Editor::describe(ValueId value) const {
  if (const GlobalId global = module_.asGlobal(value)) {
    return "@" + std::string(module_.name(global));
  }
  if (isConstant(value)) {
    return "a constant";
  }
  const bool isBlock = isBlockValue(value);
  if (const StringId name = isBlock ? function_[asBlock(value)].name : function_[value].name) {
    return "%" + std::string(module_.strings[name]);
  }
  return "the " + std::string(isBlock ? "block" : opcodeName(opcode(value))) + " of line " +
         std::to_string(isBlock ? lineOf(asBlock(value)) : lineOf(value));
}

void Editor::remark(RemarkKind kind, uint32_t line, std::string_view message, ValueId subject, uint64_t count) const {
  context_.remarks().add(kind, line, fillIn(message, subject, count));
}

std::string Editor::fillIn(std::string_view message, ValueId subject, uint64_t count) const {
  std::string text;
  for (const char letter : message) {
    if (letter == '#') {
      text += std::to_string(count);
    } else if (letter == '{') {
      text += describe(subject);
    } else if (letter != '}') {
      text += letter;
    }
  }
  return text;
}

}  // namespace passlens
