/*===- mlp.h - The function that mlp.mlir becomes -----------------*- C -*-===*/

#ifndef SPARSELT_EXAMPLES_MLP_H
#define SPARSELT_EXAMPLES_MLP_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { MLP_INPUTS = 512, MLP_HIDDEN = 1024, MLP_OUTPUTS = 64 };

/* MLIR's memrefs of one and of two dimensions. */
typedef struct {
  void *allocated, *aligned;
  int64_t offset, size, stride;
} Vector;

typedef struct {
  void *allocated, *aligned;
  int64_t offset, sizes[2], strides[2];
} Matrix;

/* Each encoded weight has become its values and its positions, and the result a
 * last argument. */
void mlp(Matrix *x, Matrix *values1, Matrix *positions1, Vector *bias1,
         Matrix *values2, Matrix *positions2,
         Matrix *y) __asm__("_mlir_ciface_mlp");

#ifdef __cplusplus
}
#endif

#endif /* SPARSELT_EXAMPLES_MLP_H */
