//===- Bindings.h - The parts of sparselt._native ---------------*- C++ -*-===//

#ifndef SPARSELT_PYTHON_BINDINGS_H
#define SPARSELT_PYTHON_BINDINGS_H

#include <nanobind/nanobind.h>

namespace sparselt::python {

// sparselt/_native.pyi describes what these define.

void bindHostWeights(nanobind::module_ &module);
void bindMatmul(nanobind::module_ &module);
void bindPacking(nanobind::module_ &module);
void bindRows(nanobind::module_ &module);

} // namespace sparselt::python

#endif // SPARSELT_PYTHON_BINDINGS_H
