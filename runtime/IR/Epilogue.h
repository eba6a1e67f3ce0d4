//===- Epilogue.h - The region that turns a sum into a result ---*- C++ -*-===//

#ifndef SPARSELT_RUNTIME_IR_EPILOGUE_H
#define SPARSELT_RUNTIME_IR_EPILOGUE_H

#include "Core/Signature.h"

#include <vector>

namespace sparselt {

struct Epilogue {
  /// What the region takes after the sum, in this order.
  std::vector<Scalar> scalars;
  std::vector<Role> operands;
  /// With its braces.
  std::string region;
};

/// The arithmetic of sparseltProblem, in f32, as scalar ops.
Epilogue writeEpilogue(const Signature &signature);

} // namespace sparselt

#endif // SPARSELT_RUNTIME_IR_EPILOGUE_H
