//===- ProblemList.h - Problems as lines of text ----------------*- C++ -*-===//
//
//     matmul m=4096 n=1..64,512 k=4096 type=bf16 bias=f32 activation=gelu
//
// docs/deployment.md has the whole format.
//
//===----------------------------------------------------------------------===//

#ifndef SPARSELT_RUNTIME_AOT_PROBLEMLIST_H
#define SPARSELT_RUNTIME_AOT_PROBLEMLIST_H

#include "Core/Packing.h"

#include <functional>

namespace sparselt {

/// One line, without its end. Of a pointer, only the alignment is kept.
std::string toLine(sparseltProblem problem, const Device &device);
std::string toLine(Packing packing);
std::string toLine(sparseltSpmmProblem problem);

/// Receives the problems of a list. `device` has the target and the compute
/// units that a matmul was recorded on, or an empty target.
struct ProblemVisitor {
  std::function<void(const sparseltProblem &, const Device &device)> matmul;
  std::function<void(const Packing &)> packing;
  std::function<void(const sparseltSpmmProblem &)> spmm;
};

/// An Error, the visitor's too, gets the line's number in front.
void readProblems(std::string_view text, const ProblemVisitor &visitor);

} // namespace sparselt

#endif // SPARSELT_RUNTIME_AOT_PROBLEMLIST_H
