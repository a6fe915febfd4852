// PTX's state spaces, by LLVM's numbers where it has one below 6.
#pragma once

#include <cstdint>
#include <string_view>

namespace passlens::ptx {

enum Space : uint8_t { kGeneric, kGlobal, kParameter, kShared, kConstant, kLocal };
constexpr std::string_view kSpaceNames[] = {"", ".global", ".param", ".shared", ".const", ".local"};

}  // namespace passlens::ptx
