// The pragmas that bear on layout and code.
#include <bit>

#include "core/c/parse/parser.h"
#include "core/support/text.h"

namespace passlens::c {

void Parser::parsePacking() {
  const uint32_t opening = expect(TokenKind::LeftParenthesis);
  if (is(TokenKind::RightParenthesis)) {
    packing_ = 0;
  }
  for (bool hasMore = !is(TokenKind::RightParenthesis); hasMore; hasMore = accept(TokenKind::Comma)) {
    if (acceptWord("push")) {
      savedPackings_.push_back(packing_);
    } else if (acceptWord("pop")) {
      packing_ = savedPackings_.empty() ? 0 : savedPackings_.back();
      savedPackings_.resize(savedPackings_.empty() ? 0 : savedPackings_.size() - 1);
    } else if (!accept(TokenKind::Name)) {
      packing_ = std::bit_floor(static_cast<uint32_t>(parseNumber("a packing", 16)));
    }
  }
  expectClosing(opening);
}

void Parser::parseLoopPragma() {
  LoopHints& hints = *(hints_ != nullptr ? hints_ : hints_ = program_.arena.make<LoopHints>());
  const auto parseCount = [&] { return std::max(static_cast<uint32_t>(parseNumber("a count", INT32_MAX)), 1U); };
  if (acceptWord("nounroll")) {
    hints.unrollCount = 1;
  } else if (acceptWord("unroll")) {
    hints.unrolls = is(TokenKind::PragmaEnd);
    hints.unrollCount = hints.unrolls ? 0 : parseCount();
  } else if (!acceptWord("loop")) {
    hints.vectorizes = isWord("simd");
  } else {
    while (is(TokenKind::Name)) {
      const std::string_view option = program_.textOf(position_++);
      const uint32_t opening = expect(TokenKind::LeftParenthesis);
      uint32_t& count = option.starts_with("unroll")      ? hints.unrollCount
                        : option.starts_with("vectorize") ? hints.vectorWidth
                                                          : hints.interleaveCount;
      if (isListed("unroll_count,vectorize_width,interleave_count", option)) {
        count = parseCount();
        hints.vectorizes |= option == "vectorize_width" && count > 1;
      } else if (!isListed("unroll,vectorize,interleave", option)) {
        position_ = opening;
        skipBracketed();
        continue;
      } else if (acceptWord("disable")) {
        count = 1;
      } else {
        (option != "unroll" ? hints.vectorizes : isWord("full") ? hints.unrollsFully : hints.unrolls) = true;
        expectName("'enable' or 'disable'");
      }
      expectClosing(opening);
    }
  }
}

void Parser::applyOptimizeOptions(uint32_t token) {
  token += tokens_[token].kind == TokenKind::LeftParenthesis ? 1 : 0;
  for (; tokens_[token].kind == TokenKind::String; token += tokens_[token + 1].kind == TokenKind::Comma ? 2 : 1) {
    std::string_view options = program_.textOf(token);
    for (options = options.substr(1, options.size() - 2); !options.empty();) {
      std::string_view option = takeUntil(options, ',');
      dropPrefix(option, "-f");
      const bool isOn = !dropPrefix(option, "no-");
      if (option == "wrapv" || option == "strict-overflow") {
        settings_.wraps = isOn == (option == "wrapv");
      } else if (option == "strict-aliasing") {
        settings_.hasStrictAliasing = isOn;
      } else if (option == "fast-math" || option == "Ofast") {
        settings_.hasFastMath = isOn;
      } else if (dropPrefix(option, "fp-contract=")) {
        settings_.contracts = option != "off";
      } else if (option == "trapv" && isOn) {
        program_.refuse(at(token), "'trapv' is not supported");
      }
    }
  }
}

void Parser::parsePragma() {
  ++position_;
  position_ += isWord("GCC") || isWord("clang") || isWord("omp") || isWord("STDC") ? 1 : 0;
  if (acceptWord("pack")) {
    parsePacking();
  } else if (acceptWord("weak")) {
    weakNames_.push_back(tokens_[expectName("a name")].text);
    if (is(TokenKind::Equal)) {
      program_.refuse(at(position_),
                      "'#pragma weak' with an alias is not supported; use the attributes 'weak' and 'alias'");
    }
  } else if (acceptWord("optimize")) {
    applyOptimizeOptions(position_);
  } else if (acceptWord("push_options")) {
    savedSettings_.push_back(settings_);
  } else if (acceptWord("pop_options")) {
    if (!savedSettings_.empty()) {
      settings_ = savedSettings_.back();
      savedSettings_.pop_back();
    }
  } else if (acceptWord("FP_CONTRACT")) {
    settings_.contracts = !isWord("OFF");
    // It is one setting for a whole function, so the safe choice wins.
    if (checker_.function != nullptr) {
      checker_.function->body->settings.contracts &= settings_.contracts;
    }
  } else {
    parseLoopPragma();
  }
  while (!accept(TokenKind::PragmaEnd) && !is(TokenKind::End)) {
    ++position_;
  }
}

}  // namespace passlens::c
