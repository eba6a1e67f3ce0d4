//===- Facts.h - What programs may assume of memrefs ------------*- C++ -*-===//

#ifndef SPARSELT_LIB_HOST_FACTS_H
#define SPARSELT_LIB_HOST_FACTS_H

#include "Transforms/Operands.h"

namespace sparselt {

struct OperandFacts {
  /// What the host states, or else what follows from the type, given a base
  /// pointer that is aligned to 16 bytes.
  FactsAttr proven;
  /// What a fast kernel needs on top: well-behaved dynamic numbers.
  FactsAttr wanted;

  bool operator==(const OperandFacts &) const = default;
};

/// Both are null for a scalar.
OperandFacts inferFacts(mlir::OpOperand &operand);

/// Adds the conditions under which `operand` has the wanted facts too.
void emitConditions(Emitter &b, const HostOperand &operand,
                    const OperandFacts &facts, Values &conditions);

/// `operand` of any op on whole matrices.
HostOperand getHostOperand(mlir::OpOperand &operand);

} // namespace sparselt

#endif // SPARSELT_LIB_HOST_FACTS_H
