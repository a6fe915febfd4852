#include "core/c/source/problems.h"

namespace passlens::c {
namespace {

constexpr uint32_t kMostErrors = 20;
constexpr uint32_t kMostWarnings = 100;
// Of a longer trail, only the ends are shown.
constexpr uint32_t kShownAtEachEnd = 3;

}  // namespace

void Problems::error(const Token& token, Span span, std::string message) {
  // What is refused is left out, and would make errors of its uses.
  if (status_ == Status::Unsupported) {
    dropsNotes_ = true;
    return;
  }
  status_ = Status::Invalid;
  refuse(token, span, std::move(message));
}

void Problems::refuse(const Token& token, Span span, std::string message) {
  if (status_ == Status::Ok) {
    status_ = Status::Unsupported;
  }
  if (++errorCount_ > kMostErrors) {
    problems_.push_back({Severity::Error, "there are more errors from here on, which are not shown", span});
    throw Abandoned();
  }
  add(Severity::Error, token, span, std::move(message));
}

void Problems::warn(const Token& token, Span span, std::string message) {
  const uint32_t position = token.expansion && token.spelledAt != 0 ? token.spelledAt : token.span.begin;
  dropsNotes_ = sources_.files()[sources_.fileOf(position)].isSystem || ++warningCount_ > kMostWarnings;
  if (!dropsNotes_) {
    add(Severity::Warning, token, span, std::move(message));
  }
}

void Problems::note(Span span, std::string message) {
  if (!dropsNotes_) {
    problems_.push_back({Severity::Note, std::move(message), span});
  }
}

void Problems::stop(Status status, Span span, std::string message) {
  status_ = status_ == Status::Invalid && status != Status::Internal ? status_ : status;
  problems_.push_back({Severity::Error, std::move(message), span});
}

void Problems::add(Severity severity, const Token& token, Span span, std::string message) {
  dropsNotes_ = false;
  problems_.push_back({severity, std::move(message), span});

  // From the innermost macro outward.
  List<Expansion> trail;
  Span spelled = tokens_.spelledSpan(token);
  for (ExpansionId use = token.expansion; use; use = tokens_.expansions[use].parent) {
    const Expansion& expansion = tokens_.expansions[use];
    if (spelled) {
      trail.push_back({expansion.macro, spelled});
    }
    spelled = expansion.name;
  }
  for (uint32_t index = trail.size(); index-- > 0;) {
    if (index < kShownAtEachEnd || index + kShownAtEachEnd >= trail.size()) {
      note(trail[index].name, "expanded from the macro " + inQuotes(tokens_.texts[trail[index].macro]));
    }
  }

  for (Span place = span; place;) {
    place = sources_.files()[sources_.fileOf(place.begin)].includedAt;
    if (place) {
      note(place, "in the file that is included here");
    }
  }
}

std::string inQuotes(std::string_view text) {
  constexpr size_t kLongest = 200;
  return "'" + std::string(text.substr(0, kLongest)) + (text.size() > kLongest ? "...'" : "'");
}

std::string suggestion(std::string_view name) {
  return name.empty() ? "" : "; did you mean " + inQuotes(name) + "?";
}

}  // namespace passlens::c
