//===- Epilogue.h - The region that turns a sum into a result ---*- C++ -*-===//

#ifndef SPARSELT_RUNTIME_IR_EPILOGUE_H
#define SPARSELT_RUNTIME_IR_EPILOGUE_H

#include "Core/Signature.h"

#include <vector>

namespace sparselt {

struct Epilogue {
  /// What the region takes after the sums, in this order.
  std::vector<Scalar> scalars;
  /// A role that has no memref is a named scalar.
  std::vector<Role> inputs;
  std::vector<Role> outputs = {kResult};
  /// With its braces.
  std::string region;
};

/// The arithmetic of sparseltProblem, in f32, as scalar ops.
Epilogue writeEpilogue(const Signature &signature);

/// The same for a signature that has a formula.
Epilogue writeFormula(const Signature &signature);

} // namespace sparselt

#endif // SPARSELT_RUNTIME_IR_EPILOGUE_H
