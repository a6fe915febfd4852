#include "core/description/cpu.h"

#include <string>

#include "core/support/diagnostics.h"
#include "core/support/text.h"

namespace passlens {

std::optional<bool> CpuRequest::says(std::string_view feature) const {
  std::optional<bool> isOn;
  for (std::string_view rest = features; !rest.empty();) {
    const std::string_view item = takeUntil(rest, ',');
    if (!item.empty() && item.substr(1) == feature) {
      isOn = item[0] == '+';
    }
  }
  return isOn;
}

RegisterUnits CpuRequest::reservedRegisters(std::string_view stem, RegisterUnits allowed) const {
  RegisterUnits reserved = 0;
  for (std::string_view rest = features; !rest.empty();) {
    const std::string_view item = takeUntil(rest, ',');
    std::string_view number = item;
    if (!dropPrefix(number, "+reserve-")) {
      continue;
    }
    const uint32_t unit = dropPrefix(number, stem) ? leadingNumber(number).value_or(64) : 64;
    if (unit >= 64 || ((allowed >> unit) & 1) == 0) {
      failUnsupported("the feature \"" + std::string(item) + "\" is not compiled: we cannot do without that register",
                      line);
    }
    reserved |= RegisterUnits{1} << unit;
  }
  return reserved;
}

}  // namespace passlens
