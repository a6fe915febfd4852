// What is done to a function's IR before the lowering that all targets share.
#include "core/ir/builder.h"
#include "core/ir/library.h"
#include "core/support/text.h"
#include "targets/ptx/mathematics.h"
#include "targets/ptx/passes.h"

namespace passlens::ptx {

namespace {

// The old NVVM intrinsics that plain IR can say.
ValueId replaceOldIntrinsic(Builder& builder, std::string_view name, TypeId type, std::span<const ValueId> arguments) {
  Function& function = builder.function();
  Module& module = function.module();
  if (!dropPrefix(name, "llvm.nvvm.") || arguments.empty() || type == kVoid) {
    return {};
  }
  const ValueId first = arguments[0];
  if ((name.starts_with("ldg.global.") || name.starts_with("ldu.global.")) &&
      module.types.isPointer(function.type(first))) {
    const bool isStated = module.constants.isSmallInteger(arguments.back()) &&
                          std::has_single_bit(module.constants.unsignedValue(arguments.back()));
    const ValueId load =
        builder.load(type, builder.cast(Opcode::AddressSpaceCast, first, module.types.pointer(kGlobal)),
                     isStated ? module.constants.unsignedValue(arguments.back()) : module.layout.alignment(type));
    function[load].attachments =
        module.metadata.withAttachment({}, knownName("invariant.load"), module.metadata.add({}));
    return load;
  }
  if (type != kI64 || function.type(first) != kI64) {
    return {};
  }
  if (name == "swap.lo.hi.b64") {
    return builder.intrinsic(Intrinsic::FunnelLeft, type, {first, first, module.constants.integer(type, 32)});
  }
  if ((name == "rotate.b64" || name == "rotate.right.b64") && function.type(arguments.back()) == kI32) {
    return builder.intrinsic(name == "rotate.b64" ? Intrinsic::FunnelLeft : Intrinsic::FunnelRight, type,
                             {first, first, builder.resize(arguments.back(), type, false)});
  }
  return {};
}

// `__nvvm_reflect` asks the compiler about the GPU. Any setting that no module flag gives is off.
ValueId replaceReflection(Function& function, ValueId question, uint32_t gpu) {
  Module& module = function.module();
  while (module.constants.is(question, ConstantKind::Expression)) {
    question = module.constants.operands(question)[0];
  }
  const GlobalId variable = module.asGlobal(question);
  if (!variable || !module.constants.is(module.globals[variable].initializer, ConstantKind::Bytes)) {
    return {};
  }
  const std::string_view setting = module.constants.bytesOf(module.globals[variable].initializer);
  const uint64_t answer = setting.starts_with("__CUDA_ARCH")        ? uint64_t{gpu} * 10
                          : setting.starts_with("__CUDA_FTZ")       ? module.flag("nvvm-reflect-ftz").number
                          : setting.starts_with("__CUDA_PREC_SQRT") ? module.flag("nvvm-reflect-prec-sqrt").number
                                                                    : 0;
  return module.constants.integer(kI32, answer);
}

}  // namespace

bool lowerForGpu(Function& function, uint32_t gpu) {
  const Module& module = function.module();
  bool changed = false;
  const auto replace = [&](ValueId instruction, ValueId replacement) {
    if (replacement) {
      function.replaceAndErase(instruction, replacement);
      changed = true;
    }
  };
  for (const BlockId block : function.blocks()) {
    for (const ValueId instruction : function.instructions(block)) {
      const Opcode opcode = function.opcode(instruction);
      if (opcode == Opcode::Invoke || opcode == Opcode::Resume || opcode == Opcode::LandingPad ||
          opcode == Opcode::IndirectBranch) {
        failUnsupported("'" + std::string(opcodeName(opcode)) + "' is not compiled for PTX, which has " +
                            (opcode == Opcode::IndirectBranch ? "no addresses of blocks" : "no exceptions"),
                        function[instruction].line);
      }
      const GlobalId callee = opcode == Opcode::Call ? function.calledFunction(instruction) : GlobalId();
      if (!callee || !module.isDeclaration(callee)) {
        continue;
      }
      if (isModelled(function.intrinsic(instruction))) {
        if (function.type(instruction) == kFloat && function[instruction].has(kApproximate)) {
          replace(instruction, approximate(function, instruction, gpu));
        }
        continue;
      }
      const std::string_view name = module.name(callee);
      const TypeId type = function.type(instruction);
      const auto operands = function.copyOperands(instruction);
      const std::span<const ValueId> arguments =
          std::span(operands).subspan(1, function.callArgumentCount(instruction));
      Builder builder(function, instruction);
      const bool reflects =
          (name == "__nvvm_reflect" || name == "llvm.nvvm.reflect") && type == kI32 && arguments.size() == 1;
      if (!name.starts_with("llvm.") && !name.starts_with("__nv") && libraryCallee(function, instruction).empty()) {
        continue;
      }
      replace(instruction, reflects                    ? replaceReflection(function, arguments[0], gpu)
                           : name.starts_with("llvm.") ? replaceOldIntrinsic(builder, name, type, arguments)
                                                       : replaceMathCall(function, instruction, name, gpu));
    }
  }
  return changed;
}

}  // namespace passlens::ptx
