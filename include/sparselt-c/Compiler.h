/*===- Compiler.h - The C API of the sparselt compiler ------------*- C -*-===*/

#ifndef SPARSELT_C_COMPILER_H
#define SPARSELT_C_COMPILER_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
  /* A linked code object for AMD, PTX text for NVIDIA. */
  SPARSELT_OUTPUT_CODE,
  /* The launch description, as text. */
  SPARSELT_OUTPUT_LAUNCH,
  /* One error, warning or remark, with its location. */
  SPARSELT_OUTPUT_DIAGNOSTIC,
  /* AMDGPU assembly, or PTX. */
  SPARSELT_OUTPUT_ASSEMBLY,
  /* The name of a pass that changed the IR, a line end, and the IR after it. */
  SPARSELT_OUTPUT_RUNG
} sparseltOutputKind;

/* Receives one output. `data` lives until the call returns. */
typedef void (*sparseltOutputSink)(void *context, sparseltOutputKind kind,
                                   const char *data, size_t size);

/* Compiles `source`, an MLIR module with one function, for `target`. Returns 0
 * on success; otherwise the diagnostics say why not. Thread safe. */
int sparseltCompile(const char *source, const char *target,
                    sparseltOutputSink sink, void *context);

/* The same, but also verifies and gives each rung, and gives the assembly. It
 * takes all that sparselt-compile does, such as linalg on tensors. The launch
 * descriptions of several functions then follow each other. */
int sparseltCompileWithListings(const char *source, const char *target,
                                sparseltOutputSink sink, void *context);

#ifdef __cplusplus
}
#endif

#endif /* SPARSELT_C_COMPILER_H */
