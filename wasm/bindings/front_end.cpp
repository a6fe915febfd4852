// The C front end as a wasm module of its own. It has plain exports and no glue; wasm/api/front-end.ts calls them.
#include <emscripten/emscripten.h>

#include "core/translation/translated_source.h"
#include "targets/c_abis.h"

// If there is such a file, the host has put it in the inbox.
extern "C" [[clang::import_module("host"), clang::import_name("readFile")]] bool hostReadFile(const char* path,
                                                                                              size_t length);

namespace passlens {
namespace {

// What the host has written, and what it is to read.
std::string inbox;
std::string outbox;

// The host reads these as 32-bit words.
struct Answer {
  const char* text;
  size_t length;
  uint32_t numbers[5];
};

const Answer* answer(std::string_view text, std::array<uint32_t, 5> numbers = {}) {
  static Answer last;
  last = {text.data(), text.size(), {numbers[0], numbers[1], numbers[2], numbers[3], numbers[4]}};
  return &last;
}

class HostFiles final : public c::FileReader {
 public:
  std::optional<std::string> read(const std::string& path) override {
    return hostReadFile(path.data(), path.size()) ? std::optional(std::move(inbox)) : std::nullopt;
  }
};

}  // namespace

extern "C" {

EMSCRIPTEN_KEEPALIVE char* reserve(size_t length) {
  inbox.resize(length);
  return inbox.data();
}

// The inbox has the options, whose target is one's own name, and then the text.
EMSCRIPTEN_KEEPALIVE TranslatedSource* translate(size_t optionsLength) {
  const CompileOptions options = EncodedOptions(std::string_view(inbox).substr(0, optionsLength)).compile;
  HostFiles files;
  const c::Abi& abi = *findCAbi(options.target, {options.cpu, options.features});
  return new TranslatedSource(std::move(inbox.erase(0, optionsLength)), options, abi, &files);
}

EMSCRIPTEN_KEEPALIVE const Answer* irOf(const TranslatedSource* source) {
  return answer(source->ir());
}

// The first number is the status.
EMSCRIPTEN_KEEPALIVE const Answer* problemsOf(const TranslatedSource* source) {
  outbox = source->problemsAsJson();
  return answer(outbox, {static_cast<uint32_t>(source->status())});
}

// The text is the span's file, and the numbers are as wasm/bindings/bindings.cpp takes them.
EMSCRIPTEN_KEEPALIVE const Answer* locate(TranslatedSource* source, uint32_t irLine) {
  auto [line, span] = source->locate(irLine);
  outbox = std::move(span.file);
  return answer(outbox, {line, span.line, span.column, span.endLine, span.endColumn});
}

EMSCRIPTEN_KEEPALIVE void release(const TranslatedSource* source) {
  delete source;
}
}

}  // namespace passlens
