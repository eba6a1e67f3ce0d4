//===- Text.h - Helpers for writing MLIR ------------------------*- C++ -*-===//

#ifndef SPARSELT_RUNTIME_IR_TEXT_H
#define SPARSELT_RUNTIME_IR_TEXT_H

#include "Core/Signature.h"

#include <concepts>
#include <vector>

namespace sparselt {

using Strings = std::vector<std::string>;

/// A string or a number, as a piece of text.
struct Piece {
  Piece(const char *text) : text(text) {}
  Piece(std::string_view text) : text(text) {}
  Piece(std::string text) : text(std::move(text)) {}
  Piece(std::integral auto number) : text(std::to_string(number)) {}

  std::string text;
};

std::string concatPieces(std::initializer_list<Piece> pieces);

template <typename... Pieces>
std::string concat(const Pieces &...pieces) {
  return concatPieces({pieces...});
}

std::string join(const Strings &items, std::string_view separator = ", ");

/// Something for each axis that the operand has.
template <typename Describe>
std::string listAxes(const OperandType &type, Describe describe,
                     std::string_view separator = ", ") {
  Strings items;
  for (Axis axis : {kBatch, kRows, kColumns})
    if (type.has[axis])
      items.push_back(describe(axis));
  return join(items, separator);
}

/// A memref's type, and the attribute that states its facts.
std::string writeType(const OperandType &type);
std::string writeFacts(const OperandType &type);

/// The name of the function's argument, such as "%bias".
std::string getArgumentName(Role role);
std::string_view getArgumentName(Scalar scalar);

} // namespace sparselt

#endif // SPARSELT_RUNTIME_IR_TEXT_H
