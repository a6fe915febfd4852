#include "core/description/processor_intrinsics.h"

#include "core/support/text.h"

namespace passlens {

namespace {

// Such as "v4i32" or "p0".
bool isMangledType(std::string_view word) {
  return word.size() > 1 && std::string_view("vifp").find(word[0]) != std::string_view::npos && word[1] >= '0' &&
         word[1] <= '9';
}

}  // namespace

TypeId leadingType(const Function& function, ValueId call) {
  const TypeStore& types = function.types();
  const TypeId result = function.type(call);
  for (uint32_t index = 0; result == kVoid && index < function.callArgumentCount(call); ++index) {
    if (types.isVector(function.type(function.callArgument(call, index)))) {
      return function.type(function.callArgument(call, index));
    }
  }
  return types.isStruct(result) && types.partCount(result) != 0 ? types.part(result, 0) : result;
}

const ProcessorIntrinsic* IntrinsicTable::find(const Function& function, ValueId call) const {
  std::string_view name = function.module().name(function.module().asGlobal(function.callee(call)));
  if (!dropPrefix(name, prefix)) {
    return nullptr;
  }
  for (size_t dot = name.rfind('.'); dot != std::string_view::npos && isMangledType(name.substr(dot + 1));
       dot = name.rfind('.')) {
    name = name.substr(0, dot);
  }
  const TypeSet element = typeBit(function.types().scalar(leadingType(function, call)));
  for (const ProcessorIntrinsic& row : rows) {
    if (name == row.name && (row.lanes & element) != 0) {
      return &row;
    }
  }
  return nullptr;
}

}  // namespace passlens
