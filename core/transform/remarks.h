// What passes say they did and, when they decline, why.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/support/diagnostics.h"

namespace passlens {

// The algorithms that can be followed one event at a time.
enum class EventKind : uint8_t { PhiPlacement, Lattice, Rewrite };

struct PassEvent {
  EventKind kind;
  // A value or a block: its name, serial and line.
  std::string subject;
  uint32_t serial = 0;
  uint32_t line = 0;
  std::string text;
  std::vector<uint32_t> related;
};

// A message is given as a callable that returns its text, so that a compile which wants no remarks builds none.
class Remarks {
 public:
  template <typename Describe>
  void applied(uint32_t line, Describe describe) {
    if (enabled) [[unlikely]] {
      addDescribed(RemarkKind::Applied, line, describe);
    }
  }

  template <typename Describe>
  void declined(uint32_t line, Describe describe) {
    if (enabled) [[unlikely]] {
      addDescribed(RemarkKind::Declined, line, describe);
    }
  }

  // Only while they are enabled.
  [[gnu::noinline]] void add(RemarkKind kind, uint32_t line, std::string message) {
    list.push_back({kind, std::string(pass), std::string(function), line, std::move(message)});
  }

  // The driver sets these three, and takes the list.
  bool enabled = false;
  std::string_view pass;
  std::string_view function;
  std::vector<Remark> list;
  // Likewise.
  bool wantsEvents = false;
  std::vector<PassEvent> events;
  // If it is set, it is called after each event of the kind `Rewrite`, while the function is whole.
  std::function<void()> onRewrite;

 private:
  // Apart, so that a pass's own code has no strings in it.
  template <typename Describe>
  [[gnu::cold, gnu::noinline]] void addDescribed(RemarkKind kind, uint32_t line, Describe& describe) {
    add(kind, line, describe());
  }
};

}  // namespace passlens
