//===- Formula.cpp - Finding a formula, and its operands ------------------===//

#include "Formula/Formula.h"

#include "Support/Error.h"

#include <algorithm>
#include <mutex>
#include <shared_mutex>
#include <span>

using namespace sparselt;

static constexpr size_t kMaxCharacters = 4096;

const EpilogueFormula &sparselt::getFormula(const char *start) {
  std::string_view text(start, strnlen(start, kMaxCharacters + 1));
  if (text.size() > kMaxCharacters)
    fail(SPARSELT_INVALID_ARGUMENT,
         "an epilogue can have at most %zu characters", kMaxCharacters);

  // Never destroyed: clients call the library from their own exit handlers.
  static auto &mutex = *new std::shared_mutex;
  static auto &formulas =
      *new std::map<std::string, EpilogueFormula, std::less<>>;
  {
    std::shared_lock lock(mutex);
    if (auto found = formulas.find(text); found != formulas.end())
      return found->second;
  }
  EpilogueFormula formula = parseFormula(text);
  std::lock_guard lock(mutex);
  return formulas.emplace(text, std::move(formula)).first->second;
}

static std::vector<Binding> findVariables(const EpilogueFormula &formula,
                                          const sparseltProblem &problem) {
  if (problem.numOperands < 0 || problem.numOperands > SPARSELT_MAX_OPERANDS)
    fail(SPARSELT_INVALID_ARGUMENT,
         "an epilogue can have 0 to %d operands, but has %d",
         SPARSELT_MAX_OPERANDS, problem.numOperands);
  if (problem.numOperands && !problem.operands)
    fail(SPARSELT_INVALID_ARGUMENT, "the operands must not be NULL");
  std::vector<Binding> bindings;
  bindings.reserve(problem.numOperands);
  for (const sparseltOperand &operand :
       std::span(problem.operands, problem.numOperands)) {
    if (!operand.name)
      fail(SPARSELT_INVALID_ARGUMENT, "an operand's name must not be NULL");
    int variable = formula.find(operand.name);
    if (variable < 0)
      fail(SPARSELT_INVALID_ARGUMENT,
           "the epilogue does not mention the operand '%s'", operand.name);
    if (std::ranges::contains(bindings, variable, &Binding::variable))
      fail(SPARSELT_INVALID_ARGUMENT, "two operands have the name '%s'",
           operand.name);
    bindings.push_back({variable, &operand});
  }
  std::ranges::sort(bindings, {}, &Binding::variable);
  return bindings;
}

Bindings sparselt::bind(const EpilogueFormula &formula,
                        const sparseltProblem &problem) {
  Bindings bindings{findVariables(formula, problem)};
  bool isPaired = problem.flags & SPARSELT_PAIRED;
  std::span<const std::string_view> sums = getSumNames(isPaired);
  auto next = bindings.operands.begin();
  for (int number = 0; const Variable &variable : formula.variables) {
    const char *name = variable.name.c_str();
    bool isBound = next != bindings.operands.end() && next->variable == number;
    bool isSum = std::ranges::contains(sums, variable.name);
    if (isBound && (isSum || variable.name == kResultName))
      fail(SPARSELT_INVALID_ARGUMENT, "no operand can have the name '%s'",
           name);
    if (isSum && variable.kind != Variable::Input)
      fail(SPARSELT_INVALID_ARGUMENT, "the epilogue cannot assign '%s'", name);
    if (!isBound && !isSum && variable.kind != Variable::Assigned)
      fail(SPARSELT_INVALID_ARGUMENT,
           "the epilogue's '%s' is no operand, and the product is called %s",
           name, isPaired ? "'gate' and 'up'" : "'sum'");
    bindings.readsProduct |= isSum;
    next += isBound;
    ++number;
  }
  return bindings;
}
