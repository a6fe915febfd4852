// Assembly as it is written: text, and the input line behind each of its lines.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace passlens {

// The lines that one machine instruction was printed as. They count from 0.
struct PrintedInstruction {
  uint32_t firstLine;
  uint32_t lineCount;
  uint32_t serial;
  uint16_t opcode;
};

class AssemblyText {
 public:
  AssemblyText& operator<<(std::string_view text);
  AssemblyText& operator<<(char character) {
    *claim(1) = character;
    return *this;
  }
  AssemblyText& operator<<(int64_t number);
  AssemblyText& operator<<(int32_t number) { return *this << int64_t{number}; }
  AssemblyText& operator<<(uint32_t number) { return *this << int64_t{number}; }
  // "+8", "-8", or nothing for 0.
  void writeAddend(int64_t number, std::string_view plus = "+", std::string_view minus = "-");
  void writeHex(uint64_t number);
  // In quotes, with all but printable ASCII escaped.
  void writeString(std::string_view bytes);

  // Only this may write a newline.
  void endLine() {
    *this << '\n';
    lines_.push_back(inputLine);
  }
  template <typename... Parts>
  void line(const Parts&... parts) {
    (*this << ... << parts);
    endLine();
  }

  size_t size() const { return size_; }
  std::string_view text() const { return {buffer_.data(), size_}; }
  const std::vector<uint32_t>& inputLines() const { return lines_; }
  uint32_t lineCount() const { return static_cast<uint32_t>(lines_.size()); }
  // Says that the lines from `firstLine` on are one instruction's.
  void noteInstruction(uint32_t firstLine, uint32_t serial, uint16_t opcode) {
    instructions_.push_back({firstLine, lineCount() - firstLine, serial, opcode});
  }
  const std::vector<PrintedInstruction>& instructions() const { return instructions_; }
  void clear();

  uint32_t inputLine = 0;

 private:
  char* claim(size_t count) {
    if (buffer_.size() - size_ < count) [[unlikely]] {
      grow(count);
    }
    size_ += count;
    return buffer_.data() + size_ - count;
  }
  void grow(size_t count);

  std::vector<char> buffer_;
  size_t size_ = 0;
  std::vector<uint32_t> lines_;
  std::vector<PrintedInstruction> instructions_;
};

}  // namespace passlens
