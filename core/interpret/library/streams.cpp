// The three standard streams. There are no other files, and nothing is buffered.
#include "core/interpret/library/call.h"
#include "core/support/text.h"

namespace passlens::interpreter {
namespace {

using enum LibraryObject;

// A `FILE` is zeros but for glibc's flag for the end, so its headers' inline code finds no buffer and calls us.
constexpr uint64_t kFileBytes = 256;
constexpr Cell kEndFlag = 0x10;
constexpr uint64_t kPrintingSteps = 16;

Cell& flagsOfInput(Machine& machine) {
  return machine.memory.find(machine.libraryObject(Input, kFileBytes))->cells[0];
}

LibraryObject streamAt(const Call& call, size_t index) {
  for (const LibraryObject stream : {Input, Output, Error}) {
    if (call[index] != 0 && call[index] == call.machine.process.objects[static_cast<size_t>(stream)]) {
      return stream;
    }
  }
  failUndefined("a function of the C library is given a pointer that is no stream");
}

LibraryObject streamNumbered(const Call& call) {
  if (call[0] > 2) {
    throw Stop{Ending::Unsupported, "the interpreter has only the file descriptors 0, 1 and 2"};
  }
  return call[0] == 0 ? Input : call[0] == 1 ? Output : Error;
}

uint64_t print(const Call& call, LibraryObject stream, const std::string& text) {
  if (stream == Input) {
    throw Stop{Ending::Unsupported, "the program writes to its standard input"};
  }
  call.noteEffect();
  Execution& execution = call.machine.execution;
  call.machine.spend(kPrintingSteps + text.size());
  call.machine.memory.charge(text.size());
  if (!text.empty() && (stream == Error) != (execution.streamChanges.size() % 2 == 1)) {
    // A host makes a record of each stretch.
    call.machine.memory.charge(256);
    execution.streamChanges.push_back(static_cast<uint32_t>(execution.output.size()));
  }
  execution.output += text;
  return text.size();
}

uint64_t printLetter(const Call& call, LibraryObject stream, size_t index = 0) {
  const char letter = call.letter(index, Need::Output);
  print(call, stream, std::string(1, letter));
  return static_cast<uint8_t>(letter);
}

uint64_t printItems(const Call& call) {
  const std::string text = call.bytes(call[0], call[1] * call[2], Need::Output);
  return print(call, streamAt(call, 3), text) == 0 ? 0 : call[2];
}

template <size_t Position, bool TakesList>
uint64_t printFormatted(const Call& call) {
  const Formatted formatted = formatText(call, Position, TakesList);
  print(call, Position == 0 ? Output : streamAt(call, 0), formatted.text);
  return formatted.result;
}

template <bool TakesList>
uint64_t formatToString(const Call& call) {
  const auto [text, result] = formatText(call, 1, TakesList);
  call.putString(call[0], text);
  return result;
}

template <bool TakesList>
uint64_t formatToBuffer(const Call& call) {
  const auto [text, result] = formatText(call, 2, TakesList);
  if (call[1] != 0) {
    call.putString(call[0], text.substr(0, static_cast<size_t>(std::min<uint64_t>(call[1] - 1, text.size()))));
  }
  return result;
}

template <bool TakesList>
uint64_t formatToHeap(const Call& call) {
  const auto [text, result] = formatText(call, 1, TakesList);
  call.machine.writeNumber(call[0], kPointer, call.putString(call.allocate(text.size() + 1), text));
  return result;
}

uint64_t printError(const Call& call) {
  const std::string prefix = call[0] == 0 ? "" : call.shownText(0);
  const auto number =
      static_cast<uint32_t>(call.machine.readNumber(call.machine.libraryObject(Errno, 4), kI32, Need::Output));
  return print(call, Error, prefix + (prefix.empty() ? "" : ": ") + describeErrorNumber(number) + "\n");
}

class StandardInput final : public LetterSource {
 public:
  StandardInput(const Call& call, LibraryObject stream) : machine_(call.machine), process_(machine_.process) {
    if (stream != Input) {
      throw Stop{Ending::Unsupported, "the program reads from a stream that is for output"};
    }
    call.noteEffect();
    machine_.execution.readsInput = true;
  }

  int peek() override {
    if (!process_.pushedBack.empty()) {
      return static_cast<uint8_t>(process_.pushedBack.back());
    }
    if (!isDrained()) {
      return static_cast<uint8_t>(machine_.surroundings.input[process_.inputPosition]);
    }
    if (machine_.surroundings.hasMoreInput) {
      throw Stop{Ending::Waiting, "the program waits for more input"};
    }
    flagsOfInput(machine_) |= kEndFlag;
    return -1;
  }

  void advance() override {
    if (process_.pushedBack.empty()) {
      ++process_.inputPosition;
    } else {
      process_.pushedBack.pop_back();
    }
  }

  bool isDrained() const { return process_.inputPosition == machine_.surroundings.input.size(); }

  // It stops after the delimiter, if that is a letter.
  std::string take(uint64_t most, int delimiter = -1) {
    std::string text;
    while (text.size() < most && peek() >= 0) {
      text += static_cast<char>(peek());
      advance();
      if (static_cast<uint8_t>(text.back()) == delimiter) {
        break;
      }
    }
    machine_.spend(text.size() / 16);
    return text;
  }

 private:
  Machine& machine_;
  Process& process_;
};

class StringInput final : public LetterSource {
 public:
  explicit StringInput(std::string text) : text_(std::move(text)) {}
  int peek() override { return position_ < text_.size() ? static_cast<uint8_t>(text_[position_]) : -1; }
  void advance() override { ++position_; }

 private:
  std::string text_;
  size_t position_ = 0;
};

uint64_t readLetter(const Call& call, LibraryObject stream) {
  const std::string text = StandardInput(call, stream).take(1);
  return text.empty() ? kEndOfFile : static_cast<uint8_t>(text[0]);
}

uint64_t pushBack(const Call& call) {
  const StandardInput input(call, streamAt(call, 1));
  if (call.integer(0) == -1) {
    return kEndOfFile;
  }
  call.machine.process.pushedBack += call.letter(0);
  flagsOfInput(call.machine) &= ~kEndFlag;
  return static_cast<uint8_t>(call.letter(0));
}

uint64_t readLine(const Call& call) {
  const int32_t room = call.integer(1);
  const std::string text = StandardInput(call, streamAt(call, 2)).take(std::max(room, 1) - 1, '\n');
  return text.empty() && room != 1 ? 0 : call.putString(call[0], text);
}

// The buffer grows as glibc's does.
uint64_t readDelimited(const Call& call, LibraryObject stream, int delimiter) {
  constexpr uint64_t kFirstRoom = 120;
  Machine& machine = call.machine;
  const std::string text = StandardInput(call, stream).take(UINT64_MAX, delimiter);
  uint64_t buffer = machine.readNumber(call[0], kPointer, Need::Address);
  const uint64_t room = buffer == 0 ? 0 : machine.readNumber(call[1], kPointer, Need::Size);
  if (room <= text.size()) {
    const uint64_t larger = room == 0 && text.size() < kFirstRoom
                                ? kFirstRoom
                                : std::max<uint64_t>(text.size() + 1, 2 * (room == 0 ? kFirstRoom : room));
    buffer = call.reallocate(buffer, larger);
    machine.writeNumber(call[0], kPointer, buffer);
    machine.writeNumber(call[1], kPointer, larger);
  }
  if (text.empty()) {
    return kEndOfFile;
  }
  call.putString(buffer, text);
  return text.size();
}

uint64_t readItems(const Call& call) {
  const std::string text = StandardInput(call, streamAt(call, 3)).take(call[1] * call[2]);
  call.machine.writeBytes(call[0], text);
  return text.empty() ? 0 : text.size() / call[1];
}

// It gives what there is, and waits only if that is nothing.
uint64_t readAvailable(const Call& call) {
  StandardInput input(call, streamNumbered(call));
  const uint64_t left = call.machine.surroundings.input.size() - call.machine.process.inputPosition;
  const std::string text = input.take(std::min(call[2], std::max<uint64_t>(left, 1)));
  call.machine.writeBytes(call[1], text);
  return text.size();
}

template <size_t Position, bool TakesList>
uint64_t scanStream(const Call& call) {
  StandardInput input(call, Position == 0 ? Input : streamAt(call, 0));
  return scanText(call, input, Position, TakesList);
}

template <bool TakesList>
uint64_t scanString(const Call& call) {
  StringInput input(call.text(0));
  return scanText(call, input, 1, TakesList);
}

constexpr Entry kStreamFunctions[] = {
    {"printf", printFormatted<0, false>},
    {"vprintf", printFormatted<0, true>},
    {"fprintf", printFormatted<1, false>},
    {"vfprintf", printFormatted<1, true>},
    {"sprintf", formatToString<false>},
    {"vsprintf", formatToString<true>},
    {"snprintf", formatToBuffer<false>},
    {"vsnprintf", formatToBuffer<true>},
    {"asprintf", formatToHeap<false>},
    {"vasprintf", formatToHeap<true>},
    {"puts", [](const Call& call) { return print(call, Output, call.shownText(0) + "\n"); }},
    {"fputs", [](const Call& call) { return (print(call, streamAt(call, 1), call.shownText(0)), uint64_t{1}); }},
    {"putchar", [](const Call& call) { return printLetter(call, Output); }},
    {"fputc,putc", [](const Call& call) { return printLetter(call, streamAt(call, 1)); }},
    {"__overflow", [](const Call& call) { return printLetter(call, streamAt(call, 0), 1); }},
    {"fwrite", printItems},
    {"write",
     [](const Call& call) { return print(call, streamNumbered(call), call.bytes(call[1], call[2], Need::Output)); }},
    {"perror", printError},

    {"scanf", scanStream<0, false>},
    {"vscanf", scanStream<0, true>},
    {"fscanf", scanStream<1, false>},
    {"vfscanf", scanStream<1, true>},
    {"sscanf", scanString<false>},
    {"vsscanf", scanString<true>},
    {"getchar", [](const Call& call) { return readLetter(call, Input); }},
    {"fgetc,getc,__uflow", [](const Call& call) { return readLetter(call, streamAt(call, 0)); }},
    {"ungetc", pushBack},
    {"fgets", readLine},
    {"getline", [](const Call& call) { return readDelimited(call, streamAt(call, 2), '\n'); }},
    {"getdelim,__getdelim",
     [](const Call& call) { return readDelimited(call, streamAt(call, 3), static_cast<uint8_t>(call.letter(2))); }},
    {"fread", readItems},
    {"read", readAvailable},

    {"feof",
     [](const Call& call) -> uint64_t {
       return streamAt(call, 0) == Input && (flagsOfInput(call.machine) & kEndFlag) != 0 ? 1 : 0;
     }},
    {"clearerr",
     [](const Call& call) -> uint64_t {
       return flagsOfInput(call.machine) &= streamAt(call, 0) == Input ? ~kEndFlag : ~0;
     }},
    {"fileno",
     [](const Call& call) { return static_cast<uint64_t>(streamAt(call, 0)) - static_cast<uint64_t>(Input); }},
    {"fflush,fclose,ferror,setbuf,setvbuf,setlinebuf,isatty", [](const Call& /*call*/) { return uint64_t{0}; }},
};

}  // namespace

std::span<const Entry> streamFunctions() {
  return kStreamFunctions;
}

std::string describeErrorNumber(uint32_t number) {
  constexpr std::pair<uint32_t, std::string_view> kTexts[] = {{0, "Success"},
                                                              {1, "Operation not permitted"},
                                                              {2, "No such file or directory"},
                                                              {5, "Input/output error"},
                                                              {12, "Cannot allocate memory"},
                                                              {13, "Permission denied"},
                                                              {17, "File exists"},
                                                              {kInvalidArgument, "Invalid argument"},
                                                              {kOutOfDomain, "Numerical argument out of domain"},
                                                              {kOutOfRange, "Numerical result out of range"}};
  for (const auto& [known, text] : kTexts) {
    if (known == number) {
      return std::string(text);
    }
  }
  throw Stop{Ending::Unsupported, "the interpreter's library has no text for the error " + std::to_string(number)};
}

uint64_t Machine::streamOfVariable(std::string_view name) {
  constexpr std::pair<std::string_view, LibraryObject> kVariables[] = {
      {"stdin,__stdinp", Input}, {"stdout,__stdoutp", Output}, {"stderr,__stderrp", Error}};
  for (const auto& [names, stream] : kVariables) {
    if (isListed(names, name)) {
      return libraryObject(stream, kFileBytes);
    }
  }
  return 0;
}

}  // namespace passlens::interpreter
