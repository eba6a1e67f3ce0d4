//===- Text.cpp - Helpers for writing MLIR --------------------------------===//

#include "IR/Text.h"

using namespace sparselt;

std::string sparselt::concatPieces(std::initializer_list<Piece> pieces) {
  std::string text;
  for (const Piece &piece : pieces)
    text += piece.text;
  return text;
}

std::string sparselt::join(const Strings &items, std::string_view separator) {
  std::string text;
  for (const std::string &item : items)
    text.append(&item == items.data() ? "" : separator).append(item);
  return text;
}

std::string sparselt::getArgumentName(Role role) {
  if (role >= kFirstNamed)
    return concat("%named", role - kFirstNamed);
  constexpr const char *names[kFirstNamed] = {
      "%values", "%positions", "%dense", "%result", "%c",     "%alphas",
      "%betas",  "%bias",      "%gate",  "%counts", "%scales"};
  return names[role];
}

std::string_view sparselt::getArgumentName(Scalar scalar) {
  constexpr std::string_view names[kNumScalars] = {"%alpha", "%beta", "%p0",
                                                   "%p1"};
  return names[scalar];
}
