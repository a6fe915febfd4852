#include "targets/ptx/calling_convention.h"

#include <algorithm>

namespace passlens::ptx {

namespace {

Parameter parameterOf(Module& module, TypeId type, AttributeSetId attributes, bool isKernel, uint32_t line) {
  constexpr uint64_t kLargest = 1 << 16;
  constexpr uint64_t kMostAligned = 128;
  const AttributeEntry* byValue = module.attributes.find(attributes, Attribute::ByVal);
  Parameter parameter{.type = byValue != nullptr ? byValue->type : type, .isByValue = byValue != nullptr};
  if (byValue == nullptr && module.types.isInteger(type) && module.types.bits(type) <= 64) {
    const uint32_t bits = std::max(std::bit_ceil(module.types.bits(type)), isKernel ? 8U : 32U);
    parameter.type = module.types.integer(bits);
    parameter.scalarType = bits == 8 ? ".u8" : bits == 16 ? ".u16" : bits == 32 ? ".u32" : ".u64";
  } else if (byValue == nullptr && module.types.isPointer(type)) {
    parameter.scalarType = isKernel ? ".u64 .ptr .align 1" : ".u64";
  } else if (byValue == nullptr && (type == kFloat || type == kDouble)) {
    parameter.scalarType = type == kFloat ? ".f32" : ".f64";
  }
  if (!module.layout.hasFixedSize(parameter.type) || module.layout.allocationSize(parameter.type) > kLargest) {
    failUnsupported("an argument or result must have a fixed size of at most 64 KB in PTX", line);
  }
  parameter.bytes = static_cast<uint32_t>(module.layout.allocationSize(parameter.type));
  if (!isKernel && !parameter.scalarType.empty()) {
    parameter.scalarType = parameter.bytes == 4 ? ".b32" : ".b64";
  }
  const AttributeEntry* stated =
      module.attributes.find(attributes, byValue != nullptr ? Attribute::Align : Attribute::AlignStack);
  const uint64_t alignment =
      std::max<uint64_t>(module.layout.alignment(parameter.type), stated != nullptr ? stated->number : 1);
  parameter.alignment = static_cast<uint32_t>(std::min(alignment, kMostAligned));
  return parameter;
}

}  // namespace

std::string Parameter::declaration(std::string_view name) const {
  if (!scalarType.empty()) {
    return std::string(".param ").append(scalarType).append(" ").append(name);
  }
  return (".param .align " + std::to_string(alignment) + " .b8 ").append(name) + "[" +
         std::to_string(std::max(bytes, 1U)) + "]";
}

Prototype prototypeOf(Module& module, TypeId functionType, AttributeListId attributes, bool isKernel, uint32_t line) {
  Prototype prototype;
  uint32_t index = 0;
  for (const TypeId type : module.types.members(functionType)) {
    prototype.parameters.push_back(
        parameterOf(module, type, module.attributes.ofParameter(attributes, index++), isKernel, line));
  }
  if (module.types[functionType].variadic) {
    prototype.parameters.push_back(parameterOf(module, kPointer, {}, isKernel, line));
  }
  if (const TypeId result = module.types.result(functionType); result != kVoid) {
    if (isKernel) {
      failUnsupported("a kernel cannot return a value", line);
    }
    prototype.result = parameterOf(module, result, module.attributes.ofResult(attributes), false, line);
  }
  return prototype;
}

// An annotation is a global, and then pairs of a key and a number.
Kernels::Kernels(const Module& module) : module_(module) {
  const MetadataStore& metadata = module.metadata;
  const auto constantOf = [&](MetadataId node) { return node ? metadata[node].constant : ValueId(); };
  for (const NamedMetadata& named : metadata.named) {
    if (module.strings[named.name] != "nvvm.annotations") {
      continue;
    }
    for (const MetadataId node : named.operands) {
      const std::vector<MetadataId>& fields = metadata[node].operands;
      for (size_t index = 1; index + 1 < fields.size(); index += 2) {
        const GlobalId global = module.asGlobal(constantOf(fields[0]));
        const ValueId number = constantOf(fields[index + 1]);
        if (global && fields[index] && metadata[fields[index]].text && module.constants.isSmallInteger(number)) {
          annotations_[pairKey(global.index, metadata[fields[index]].text.index)] =
              static_cast<uint32_t>(module.constants.unsignedValue(number));
        }
      }
    }
  }
}

uint32_t Kernels::annotation(GlobalId function, std::string_view key) const {
  return annotations_.lookup(pairKey(function.index, module_.strings.find(key).index));
}

bool Kernels::isKernel(GlobalId function) const {
  return module_.globals[function].callingConvention == kPtxKernelConvention || annotation(function, "kernel") != 0;
}

std::string Kernels::numbersOf(GlobalId kernel, std::string_view key, std::optional<std::string_view> axes) const {
  std::string numbers(module_.attributeText(kernel, std::string("nvvm.").append(key)).value_or(""));
  if (numbers.find_first_not_of("0123456789, ") != std::string::npos) {
    failInvalid("the attribute \"nvvm." + std::string(key) + "\" must hold numbers", module_.globals[kernel].line);
  }
  if (!numbers.empty()) {
    return numbers;
  }
  if (!axes) {
    return annotation(kernel, key) != 0 ? std::to_string(annotation(kernel, key)) : "";
  }
  bool isStated = false;
  for (const char axis : {'x', 'y', 'z'}) {
    const uint32_t size = annotation(kernel, std::string(key).append(*axes) + axis);
    isStated = isStated || size != 0;
    numbers += (axis == 'x' ? "" : ", ") + std::to_string(std::max(size, 1U));
  }
  return isStated ? numbers : "";
}

void Kernels::requireGpu(GlobalId function, uint32_t gpu) const {
  constexpr uint32_t kFirstWithClusters = 90;
  const bool hasShape = !numbersOf(function, "cluster_dim", "_").empty();
  if (gpu < kFirstWithClusters && (hasShape || !numbersOf(function, "maxclusterrank", {}).empty())) {
    failUnsupported(std::string(hasShape ? "\"nvvm.cluster_dim\"" : "\"nvvm.maxclusterrank\"") +
                        " needs the clusters of sm_90, and the GPU is sm_" + std::to_string(gpu),
                    module_.globals[function].line);
  }
}

// Of a bound and an exact size, `ptxas` takes only one, and the size says more.
std::vector<std::string> Kernels::directivesOf(GlobalId kernel) const {
  std::vector<std::string> directives;
  const auto add = [&](std::string_view directive, const std::string& numbers) {
    if (!numbers.empty()) {
      directives.push_back(std::string(directive) + " " + numbers);
    }
    return !numbers.empty();
  };
  if (!add(".reqntid", numbersOf(kernel, "reqntid", ""))) {
    add(".maxntid", numbersOf(kernel, "maxntid", ""));
  }
  add(".minnctapersm", numbersOf(kernel, "minctasm", {}));
  add(".maxnreg", numbersOf(kernel, "maxnreg", {}));
  const std::string cluster = numbersOf(kernel, "cluster_dim", "_");
  if (!cluster.empty()) {
    directives.emplace_back(".explicitcluster");
  }
  // A size of 0 leaves the shape to the launch.
  if (!add(".reqnctapercluster", cluster.starts_with('0') ? "" : cluster)) {
    add(".maxclusterrank", numbersOf(kernel, "maxclusterrank", {}));
  }
  return directives;
}

}  // namespace passlens::ptx
