#include "targets/target_list.h"

#include "targets/aarch64/target.h"
#include "targets/armv7/target.h"
#include "targets/ptx/target.h"
#include "targets/systems/platforms.h"
#include "targets/x86_64/intrinsics.h"
#include "targets/x86_64/target.h"

namespace passlens {

const TargetSet& allTargets() {
  static const TargetInfo kTargets[] = {
      x86::describeTarget(),
      arm::aarch64::describeTarget(),
      arm::armv7::describeHardFloatTarget(),
      arm::armv7::describeSoftFloatTarget(),
      ptx::describeTarget(),
  };
  static constexpr const IntrinsicTable* kIntrinsics[] = {&arm::aarch64::kIntrinsics, &arm::armv7::kIntrinsics,
                                                          &x86::kIntrinsics};
  static const TargetSet kSet{kTargets, describePlatform, kIntrinsics};
  return kSet;
}

}  // namespace passlens
