#include "targets/target_list.h"

#include "targets/x86_64/target.h"

namespace passlens {

std::span<const TargetInfo> targetList() {
  static const TargetInfo kTargets[] = {
      x86::describeTarget(),
  };
  return kTargets;
}

}  // namespace passlens
