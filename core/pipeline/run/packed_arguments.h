// A host hands over the arguments of a run or a launch as one string of pieces. Each piece is a letter, four bytes of
// length, lowest first, and that many bytes.
#pragma once

#include <string_view>
#include <vector>

#include "core/interpret/interpreter.h"

namespace passlens {

struct PackedPiece {
  char kind;
  std::string_view bytes;
};

std::vector<PackedPiece> unpackPieces(std::string_view packed);

// A piece 't' starts an argument, with its text. After it, 'e' and 'b' are a buffer's type and bytes, and '!' is why
// the text is no buffer though it looks like one.
std::vector<RunArgument> unpackRunArguments(std::string_view packed);
// Among those pieces, 'i' is standard input, and an empty 'm' says that there is more of it.
Surroundings unpackSurroundings(std::string_view packed);

}  // namespace passlens
