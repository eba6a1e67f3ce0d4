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

std::string sparselt::writeType(const OperandType &type) {
  std::string sizes = listAxes(type, [](Axis) { return "?x"; }, "");
  if (sizes.empty())
    return concat("memref<", getName(type.element), ">");
  std::string strides = listAxes(
      type, [&](Axis axis) { return axis == type.contiguous ? "1" : "?"; });
  return concat("memref<", sizes, getName(type.element), ", strided<[", strides,
                "]>>");
}

std::string sparselt::writeFacts(const OperandType &type) {
  Strings facts = {concat("align = ", type.alignment)};
  std::string multiples = listAxes(
      type, [&](Axis axis) { return concat(1 << type.log2Multiples[axis]); });
  if (!multiples.empty())
    facts.push_back(concat("multiples = [", multiples, "]"));
  if (type.hasSmallStrides && type.has[kRows] && type.has[kColumns])
    facts.push_back(concat("max_stride = ", OperandType::kSmallStrideBytes));
  return concat("{sparselt.facts = #sparselt.facts<", join(facts), ">}");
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
