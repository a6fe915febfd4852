#include "targets/ptx/mathematics.h"

#include <algorithm>
#include <map>
#include <numbers>

#include "core/ir/builder.h"
#include "core/legalize/lowering.h"
#include "core/support/text.h"
#include "core/transform/inlining.h"

namespace passlens::ptx {

namespace {

// Other intrinsics have names, such as `maximum`, that a program is free to use.
constexpr std::string_view kMathFunctions =
    "fabs,copysign,sqrt,fma,fmin,fmax,fmod,floor,ceil,trunc,rint,nearbyint,round,roundeven,sin,cos,tan,asin,acos,atan,"
    "atan2,sinh,cosh,tanh,pow,exp,exp2,exp10,log,log2,log10,ldexp,scalbn";

constexpr std::string_view kRuntimePrefix = "__passlens_";
constexpr std::string_view kRuntimeIntrinsics =
    "sin,cos,tan,asin,acos,atan,atan2,sinh,cosh,tanh,pow,exp,exp2,exp10,log,log2,log10";
// No intrinsic stands for these.
constexpr std::string_view kRuntimeFunctions = "expm1f,log1pf,erff,cbrtf,hypotf";

ValueId callOnFloats(Builder& builder, const std::string& name, std::span<const ValueId> arguments) {
  Module& module = builder.function().module();
  const SmallVector<TypeId> parameters(static_cast<uint32_t>(arguments.size()), kFloat);
  return builder.call(module.declareFunction(name, module.types.function(kFloat, parameters)), arguments);
}

// It gives its two results through pointers. Returns the last store.
ValueId replaceSinCos(Builder& builder, std::string_view name, std::span<const ValueId> arguments) {
  const Function& function = builder.function();
  if (arguments.size() != 3 || function.type(arguments[1]) != kPointer || function.type(arguments[2]) != kPointer) {
    return {};
  }
  const TypeId type = function.type(arguments[0]);
  ValueId store;
  for (size_t index = 1; index < 3 && (type == kFloat ? name == "sincosf" : type == kDouble && name == "sincos");
       ++index) {
    store = builder.store(builder.intrinsic(index == 1 ? Intrinsic::Sin : Intrinsic::Cos, type, {arguments[0]}),
                          arguments[index], function.layout().alignment(type));
  }
  return store;
}

ValueId makeOperation(Builder& builder, std::string_view name, TypeId type, std::span<const ValueId> arguments) {
  Function& function = builder.function();
  const bool isLibdevice = dropPrefix(name, "__nv_");
  if (isLibdevice) {
    dropPrefix(name, "fast_");
  }
  if (type == kVoid) {
    return replaceSinCos(builder, name, arguments);
  }
  if (type == kFloat ? !name.ends_with('f') : type != kDouble) {
    return {};
  }
  const auto takes = [&](size_t count, TypeId last) {
    return arguments.size() == count && function.type(arguments.back()) == last &&
           std::all_of(arguments.begin(), arguments.end() - 1,
                       [&](ValueId value) { return function.type(value) == type; });
  };
  if (type == kFloat && isListed(kRuntimeFunctions, name) && takes(name == "hypotf" ? 2 : 1, kFloat)) {
    return callOnFloats(builder, std::string(kRuntimePrefix).append(name), arguments);
  }
  name.remove_suffix(type == kFloat ? 1 : 0);
  if (!isListed(kMathFunctions, name) && (name != "powi" || !isLibdevice)) {
    return {};
  }
  if (name == "fmod" && takes(2, type)) {
    return builder.binary(Opcode::FRem, arguments[0], arguments[1]);
  }
  name = name == "fmin" ? "minnum" : name == "fmax" ? "maxnum" : name == "scalbn" ? "ldexp" : name;
  const Intrinsic intrinsic = findIntrinsic(std::string("llvm.").append(name));
  const bool scales = intrinsic == Intrinsic::PowI || intrinsic == Intrinsic::Ldexp;
  const bool isBinary = scales || intrinsic == Intrinsic::CopySign || intrinsic == Intrinsic::Pow ||
                        intrinsic == Intrinsic::Atan2 || intrinsic == Intrinsic::MinNum ||
                        intrinsic == Intrinsic::MaxNum;
  const size_t count = intrinsic == Intrinsic::Fma ? 3 : isBinary ? 2 : 1;
  return intrinsic != Intrinsic::Unknown && takes(count, scales ? kI32 : type)
             ? builder.intrinsic(intrinsic, type, arguments)
             : ValueId();
}

// The function's calls of the runtime. Intrinsics that it has in `float` become such calls first.
std::vector<ValueId> findRuntimeCalls(Function& function) {
  std::vector<ValueId> calls;
  for (const BlockId block : function.blocks()) {
    for (const ValueId call : function.instructions(block)) {
      const GlobalId callee = function.opcode(call) == Opcode::Call ? function.calledFunction(call) : GlobalId();
      if (!callee) {
        continue;
      }
      const std::string_view name = intrinsicInfo(function.intrinsic(call)).name;
      if (function.module().name(callee).starts_with(kRuntimePrefix)) {
        calls.push_back(call);
      } else if (function.type(call) == kFloat && isModelled(function.intrinsic(call)) &&
                 isListed(kRuntimeIntrinsics, name)) {
        const auto operands = function.copyOperands(call);
        Builder builder(function, call);
        calls.push_back(callOnFloats(builder, std::string(kRuntimePrefix).append(name).append("f"),
                                     std::span(operands).subspan(1, function.callArgumentCount(call))));
        function.replaceAndErase(call, calls.back());
      }
    }
  }
  return calls;
}

}  // namespace

// A body is only borrowed, since one that stays in the module is compiled and printed.
bool inlineMathematics(Function& function, PassContext& context) {
  constexpr uint32_t kLargestCaller = 5000;
  Module& module = function.module();
  if (module.name(function.id()).starts_with(kRuntimePrefix)) {
    return false;
  }
  const bool isForSpeed = context.optLevel > 0 && !function.hasAttribute(Attribute::OptimizeSize) &&
                          !function.hasAttribute(Attribute::MinSize);
  // With the body that each had, which the back end may have changed.
  std::map<uint32_t, std::unique_ptr<Function>> borrowed;
  std::vector<ValueId> calls = findRuntimeCalls(function);
  const bool changed = !calls.empty();
  for (bool inlines = isForSpeed && changed; std::exchange(inlines, false); calls = findRuntimeCalls(function)) {
    for (const ValueId call : calls) {
      const GlobalId id = function.calledFunction(call);
      if (function.instructionCount() > kLargestCaller) {
        continue;
      }
      if (!borrowed.contains(id.index)) {
        borrowed[id.index] = module.body(id) != nullptr ? module.exchangeBody(id, nullptr) : nullptr;
      }
      legalize::addRuntimeCallee(function, call);
      Function* callee = module.body(id);
      if (callee == nullptr || function.callInfo(call).functionType != module.globals[id].valueType) {
        continue;
      }
      for (const BlockId block : callee->blocks()) {
        for (const ValueId instruction : callee->instructions(block)) {
          (*callee)[instruction].line = function[call].line;
        }
      }
      inlineCall(function, context, call, *callee);
      inlines = true;
    }
  }
  for (auto& [index, body] : borrowed) {
    if (body == nullptr) {
      module.globals[GlobalId(index)].linkage = Linkage::External;
      module.dropBody(GlobalId(index));
    } else {
      module.exchangeBody(GlobalId(index), std::move(body));
    }
  }
  for (const ValueId call : calls) {
    legalize::addRuntimeCallee(function, call);
  }
  return changed;
}

ValueId replaceMathCall(Function& function, ValueId call, std::string_view name, uint32_t gpu) {
  const bool isFast =
      name.starts_with("__nv_fast_") || (function.type(call) == kFloat && function[call].has(kApproximate));
  const auto operands = function.copyOperands(call);
  Builder builder(function, call);
  const ValueId exact = makeOperation(builder, name, function.type(call),
                                      std::span(operands).subspan(1, function.callArgumentCount(call)));
  const bool mayDiffer = exact && isFast && function.opcode(exact) == Opcode::Call && function.type(exact) == kFloat;
  const ValueId rough = mayDiffer ? approximate(function, exact, gpu) : ValueId();
  if (rough) {
    function.replaceAndErase(exact, rough);
  }
  return rough ? rough : exact;
}

// `pow` is not among them: by way of a logarithm, it would have no result for a negative base.
ValueId approximate(Function& function, ValueId call, uint32_t gpu) {
  constexpr uint32_t kFirstWithTanh = 75;
  Builder builder(function, call);
  const auto apply = [&](std::string_view instruction, ValueId value) {
    return callOnFloats(builder, std::string("llvm.nvvm.").append(instruction).append(".approx.f"), {&value, 1});
  };
  const auto scale = [&](ValueId value, float factor) {
    const WideInteger bits(32, std::bit_cast<uint32_t>(factor));
    return builder.binary(Opcode::FMul, value, function.constants().fromBits(kFloat, bits));
  };
  const ValueId x = function.callArgumentCount(call) == 1 ? function.callArgument(call, 0) : ValueId();
  switch (function.intrinsic(call)) {
    case Intrinsic::Sqrt:
      return apply("sqrt", x);
    case Intrinsic::Sin:
      return apply("sin", x);
    case Intrinsic::Cos:
      return apply("cos", x);
    case Intrinsic::Tan: {
      const ValueId sine = apply("sin", x);
      return builder.binary(Opcode::FMul, sine, apply("rcp", apply("cos", x)));
    }
    case Intrinsic::Tanh:
      return gpu >= kFirstWithTanh ? apply("tanh", x) : ValueId();
    case Intrinsic::Exp2:
      return apply("ex2", x);
    case Intrinsic::Exp:
      return apply("ex2", scale(x, std::numbers::log2e_v<float>));
    case Intrinsic::Exp10:
      return apply("ex2", scale(x, static_cast<float>(std::numbers::ln10 / std::numbers::ln2)));
    case Intrinsic::Log2:
      return apply("lg2", x);
    case Intrinsic::Log:
      return scale(apply("lg2", x), std::numbers::ln2_v<float>);
    case Intrinsic::Log10:
      return scale(apply("lg2", x), static_cast<float>(std::numbers::ln2 / std::numbers::ln10));
    default:
      return {};
  }
}

}  // namespace passlens::ptx
