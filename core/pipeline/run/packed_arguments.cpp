#include "core/pipeline/run/packed_arguments.h"

#include <cstring>

namespace passlens {

std::vector<PackedPiece> unpackPieces(std::string_view packed) {
  constexpr size_t kHeaderSize = 5;
  std::vector<PackedPiece> pieces;
  while (packed.size() >= kHeaderSize) {
    uint32_t length = 0;
    std::memcpy(&length, packed.data() + 1, sizeof length);
    pieces.push_back({packed[0], packed.substr(kHeaderSize, length)});
    packed.remove_prefix(kHeaderSize + pieces.back().bytes.size());
  }
  return pieces;
}

std::vector<RunArgument> unpackRunArguments(std::string_view packed) {
  std::vector<RunArgument> arguments;
  for (const auto& [kind, bytes] : unpackPieces(packed)) {
    if (kind == 't') {
      arguments.push_back({bytes});
    } else if (kind != 'i' && kind != 'm') {
      RunArgument& argument = arguments.back();
      (kind == 'e' ? argument.elementType : kind == 'b' ? argument.bytes : argument.problem) = bytes;
    }
  }
  return arguments;
}

Surroundings unpackSurroundings(std::string_view packed) {
  Surroundings surroundings;
  for (const auto& [kind, bytes] : unpackPieces(packed)) {
    surroundings.input = kind == 'i' ? bytes : surroundings.input;
    surroundings.hasMoreInput = surroundings.hasMoreInput || kind == 'm';
  }
  return surroundings;
}

}  // namespace passlens
