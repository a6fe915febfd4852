// The rules for attributes and metadata that can change what code means. Debug information is only carried.
#pragma once

#include "core/ir/function.h"

namespace passlens {

// `parameters` are the types of a function's parameters or a call's arguments.
void checkAttributes(const Module& module, AttributeListId attributes, TypeId result,
                     std::span<const TypeId> parameters, uint32_t line);
void checkAttachments(const Function& function, ValueId instruction);
void checkModuleFlags(const Module& module);

}  // namespace passlens
