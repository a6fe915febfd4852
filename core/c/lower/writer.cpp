#include "core/c/lower/writer.h"

#include <algorithm>

#include "core/support/bits.h"

namespace passlens::c {

void Lines::add(Span span, std::string_view pattern, Fillers fillers) {
  appendFilled(text, pattern, fillers);
  text += '\n';
  spans.push_back(span);
  if (text.size() > kMostIrBytes) {
    throw TooMuchIr{span};
  }
}

void Lines::append(const Lines& more) {
  text += more.text;
  spans.append(more.spans);
  if (text.size() > kMostIrBytes) {
    throw TooMuchIr{spans.back()};
  }
}

std::string escapeBytes(std::string_view bytes) {
  std::string text;
  for (const char byte : bytes) {
    if (byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\') {
      text += byte;
    } else {
      constexpr const char* kDigits = "0123456789ABCDEF";
      text.append({'\\', kDigits[(byte >> 4) & 15], kDigits[byte & 15]});
    }
  }
  return text;
}

std::string_view spellName(Arena& arena, char sigil, std::string_view name) {
  const auto isPlain = [](char byte) {
    return ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z') || (byte >= '0' && byte <= '9') || byte == '_' || byte == '.';
  };
  if (!std::ranges::all_of(name, isPlain) || (name[0] >= '0' && name[0] <= '9')) {
    return arena.fill("{}\"{}\"", {std::string_view(&sigil, 1), escapeBytes(name)});
  }
  auto* spelled = static_cast<char*>(arena.allocate(name.size() + 1));
  spelled[0] = sigil;
  std::ranges::copy(name, spelled + 1);
  return {spelled, name.size() + 1};
}

void Writer::begin() {
  for (Lines* lines : {&allocations_, &body_}) {
    lines->text.clear();
    lines->spans.clear();
  }
  names_.clear();
  nameIndex_.clear();
  numberCount_ = 0;
  suffixCount_ = 0;
  current_ = newBlock("entry");
  allocations_.add(span, "entry:");
}

void Writer::finish(Lines& output) {
  output.append(allocations_);
  output.append(body_);
}

std::string_view Writer::newName(std::string_view hint) {
  for (std::string_view name = hint;; name = arena_.fill("{}{}", {hint, ++suffixCount_})) {
    const uint64_t hash = hashBytes(name);
    if (nameIndex_.find(hash, [&](uint32_t entry) { return names_[entry] == name; }) == HashIndex::kAbsent) {
      nameIndex_.insert(hash, names_.size());
      names_.push_back(name);
      return spellName(arena_, '%', name);
    }
  }
}

Value Writer::compute(std::string_view hint, std::string_view type, std::string_view pattern, Fillers fillers) {
  if (!isOpen()) {
    return {{type, "poison"}};
  }
  const std::string_view name = hint.empty() ? arena_.fill("%{}", {numberCount_++}) : newName(hint);
  appendFilled(body_.text, "  {} = ", {name});
  body_.add(span, pattern, fillers);
  return {{type, name}};
}

void Writer::emit(std::string_view pattern, Fillers fillers) {
  if (isOpen()) {
    body_.text += "  ";
    body_.add(span, pattern, fillers);
  }
}

void Writer::terminate(std::string_view pattern, Fillers fillers) {
  emit(pattern, fillers);
  current_ = nullptr;
}

Value Writer::allocate(std::string_view hint, std::string_view type, uint32_t alignment) {
  const std::string_view name = newName(hint);
  allocations_.add(span, "  {} = alloca {}, align {}", {name, type, alignment});
  return pointerValue(name, alignment);
}

Value Writer::load(std::string_view hint, std::string_view type, const Value& address) {
  return compute(hint, type, "load {}, {}, align {}", {type, address, address.alignment});
}

void Writer::store(const Value& value, const Value& address) {
  emit("store {}, {}, align {}", {value, address, address.alignment});
}

Value Writer::offset(std::string_view hint, const Value& address, uint64_t bytes) {
  Value moved = bytes == 0 ? address : compute(hint, "ptr", "getelementptr inbounds i8, {}, i64 {}", {address, bytes});
  moved.alignment = static_cast<uint32_t>(alignmentAtOffset(address.alignment, bytes));
  return moved;
}

std::string_view Writer::integerType(uint64_t bits) {
  return bits == 32 ? "i32" : bits == 64 ? "i64" : arena_.fill("i{}", {bits});
}

Value Writer::resize(std::string_view hint, const Value& value, uint32_t fromBits, uint32_t toBits, bool isSigned) {
  if (fromBits == toBits) {
    return value;
  }
  const std::string_view type = integerType(toBits);
  const bool isNumber = value.text[0] == '-' || (value.text[0] >= '0' && value.text[0] <= '9');
  if (isNumber && toBits > fromBits && (isSigned || value.text[0] != '-')) {
    return {{type, value.text}};
  }
  const char* widening = isSigned ? "sext" : "zext";
  return compute(hint, type, "{} {} to {}", {toBits < fromBits ? "trunc" : widening, value, type});
}

void Writer::place(Block* block, bool mayBeTarget) {
  jump(block);
  if (block->isTarget || mayBeTarget) {
    current_ = block;
    body_.add(span, "{}:", {block->name.substr(1)});
  }
}

void Writer::jump(Block* target, std::string_view suffix) {
  target->isTarget |= isOpen();
  terminate("br label {}{}", {target->name, suffix});
}

void Writer::branch(const Value& condition, Block* whenTrue, Block* whenFalse, std::string_view suffix) {
  if (condition.text == "true" || condition.text == "false") {
    jump(condition.text == "true" ? whenTrue : whenFalse, condition.text == "true" ? suffix : "");
    return;
  }
  whenTrue->isTarget |= isOpen();
  whenFalse->isTarget |= isOpen();
  terminate("br {}, label {}, label {}{}", {condition, whenTrue->name, whenFalse->name, suffix});
}

Value Writer::merge(std::string_view hint, std::string_view type, std::span<const Incoming> incoming) {
  Value result{{type, "poison"}};
  std::string reals;
  std::string imaginaries;
  uint32_t count = 0;
  for (const auto& [value, block] : incoming) {
    if (block != nullptr) {
      result = value;
      appendFilled(reals, ", [ {}, {} ]", {value.text, block->name});
      if (!value.imaginary.empty()) {
        appendFilled(imaginaries, ", [ {}, {} ]", {value.imaginary, block->name});
      }
      ++count;
    }
  }
  if (count > 1) {
    result = compute(hint, type, "phi {} {}", {type, std::string_view(reals).substr(2)});
    if (!imaginaries.empty()) {
      result.imaginary = compute(hint, type, "phi {} {}", {type, std::string_view(imaginaries).substr(2)}).text;
    }
  }
  return result;
}

}  // namespace passlens::c
