// The `.param` ABI: which functions are kernels, and how each argument and result is declared.
#pragma once

#include "targets/ptx/instructions.h"

namespace passlens::ptx {

struct Parameter {
  // What it is read and written as. An integer is widened to the type that it is declared with.
  TypeId type;
  // It holds the memory that a `byval` pointer stands for.
  bool isByValue = false;
  // Empty for an array of bytes.
  std::string_view scalarType;
  uint32_t bytes = 0;
  uint32_t alignment = 1;

  // Such as ".param .b32 name".
  std::string declaration(std::string_view name) const;
};

struct Prototype {
  // A variadic function's last is the address of a buffer that holds the further arguments.
  std::vector<Parameter> parameters;
  std::optional<Parameter> result;
};

Prototype prototypeOf(Module& module, TypeId functionType, AttributeListId attributes, bool isKernel, uint32_t line);

// What the calling convention, the `nvvm.*` attributes and the older `nvvm.annotations` say of each function.
class Kernels {
 public:
  explicit Kernels(const Module& module);

  bool isKernel(GlobalId function) const;
  bool isManaged(GlobalId variable) const { return annotation(variable, "managed") != 0; }
  // Refuses a kernel whose directives the GPU does not have.
  void requireGpu(GlobalId function, uint32_t gpu) const;
  // Its launch bounds and clusters, a directive to a line.
  std::vector<std::string> directivesOf(GlobalId kernel) const;

 private:
  // What the attribute "nvvm.KEY" or the annotations give; empty for nothing. `axes` joins a key to x, y and z.
  std::string numbersOf(GlobalId kernel, std::string_view key, std::optional<std::string_view> axes) const;
  // 0 if there is none.
  uint32_t annotation(GlobalId function, std::string_view key) const;

  const Module& module_;
  // By function and key.
  IntegerMap<uint32_t> annotations_;
};

}  // namespace passlens::ptx
