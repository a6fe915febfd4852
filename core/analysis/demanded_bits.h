// Which bits of each integer can reach an effect. It takes no account of flags, so whoever changes other bits must drop
// the flags of the users.
#pragma once

#include "core/ir/function.h"

namespace passlens {

// By local value. All bits are set for what is no scalar integer of up to 64 bits.
IdVector<ValueId, uint64_t> findDemandedBits(Function& function);

}  // namespace passlens
