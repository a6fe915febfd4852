#include "targets/c_abis.h"

#include "targets/aarch64/c_abi.h"
#include "targets/armv7/c_abi.h"
#include "targets/ptx/c_abi.h"
#include "targets/x86_64/c_abi.h"

namespace passlens {

const c::Abi* findCAbi(std::string_view target, const CpuRequest& cpu) {
  if (target == "armv7" || target == "armv7-soft") {
    return &arm::armv7::cAbi(target == "armv7");
  }
  if (target == "x86-64" || target == "aarch64") {
    return target == "x86-64" ? &x86::cAbi(cpu) : &arm::aarch64::cAbi();
  }
  return target == "ptx" ? &ptx::cAbi() : nullptr;
}

}  // namespace passlens
