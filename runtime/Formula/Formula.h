//===- Formula.h - An epilogue that the caller writes -----------*- C++ -*-===//
//
// docs/epilogues.md has the language. No text of a formula reaches the IR.
//
//===----------------------------------------------------------------------===//

#ifndef SPARSELT_RUNTIME_FORMULA_FORMULA_H
#define SPARSELT_RUNTIME_FORMULA_FORMULA_H

#include "sparselt.h"

#include <array>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace sparselt {

class RegionWriter;

/// An operator, or a function that a formula can call.
struct Builtin {
  std::string_view name;
  size_t arity;
  std::string (*write)(RegionWriter &, const char *op,
                       const std::vector<std::string> &arguments);
  /// The op or the predicate, for a `write` that serves several.
  const char *op = nullptr;
};
const Builtin *findBuiltin(std::string_view name);

/// One step of the computation, which uses earlier ones.
struct Node {
  const Builtin *function = nullptr;
  std::vector<int> arguments;
  /// Without a function it is an input's, or else this.
  float number = 0;
};

struct Variable {
  enum Kind : uint8_t { Input, Assigned, Maximum };

  std::string name;
  Kind kind;
  int node;
};

struct EpilogueFormula {
  /// The variable's number, or -1.
  int find(std::string_view name) const {
    auto found = numbers.find(name);
    return found == numbers.end() ? -1 : found->second;
  }

  std::vector<Node> nodes;
  /// In the order in which they appear.
  std::vector<Variable> variables;
  std::map<std::string, int, std::less<>> numbers;
  /// On one line, without blanks.
  std::string compactText;
};

inline constexpr std::string_view kResultName = "d";

/// The names of a product's sums, in the order of the region's arguments.
inline std::span<const std::string_view> getSumNames(bool isPaired) {
  static constexpr std::string_view kNames[] = {"sum", "gate", "up"};
  return isPaired ? std::span(kNames).subspan(1) : std::span(kNames).first(1);
}

EpilogueFormula parseFormula(std::string_view text);

/// Parses each text once. The result lives for ever, like its kernels.
const EpilogueFormula &getFormula(const char *text);

struct Binding {
  int variable;
  const sparseltOperand *operand;
};

struct Bindings {
  /// In the order of the variables.
  std::vector<Binding> operands;
  bool readsProduct = false;
};

/// Checks that the problem has an operand for each name that needs one, and no
/// others.
Bindings bind(const EpilogueFormula &formula, const sparseltProblem &problem);

} // namespace sparselt

#endif // SPARSELT_RUNTIME_FORMULA_FORMULA_H
