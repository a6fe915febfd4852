// The helpers of libgcc, under the names of its two families.
#pragma once

#include "core/description/helpers.h"

namespace passlens {

// On 64-bit machines, for `i128` and `fp128`: `__divti3` and its kin.
Helper findWideHelper(const HelperRequest& request);
// Those of ARM's run-time ABI, for integer division and for floats: `__aeabi_idiv` and its kin.
Helper findAeabiHelper(const HelperRequest& request);

}  // namespace passlens
