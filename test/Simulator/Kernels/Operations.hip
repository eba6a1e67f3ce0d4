//===- Operations.hip - Each operation, on vector and on scalar registers -===//

#include "Device.h"

static F32 maximum(F32 a, F32 b) { return __builtin_elementwise_maximum(a, b); }
static F32 roundToBf16(F32 x) { return __bf16(x); }
static F32 exp2Approximately(F32 x) { return __builtin_amdgcn_exp2f(x); }
static F32 reciprocal(F32 x) { return __builtin_amdgcn_rcpf(x); }

// Indexing by the workgroup makes the operands uniform, and so scalar.
#define OPERATION(name, Result, T, expression)                                 \
  static U64 name(const U64 *in) {                                             \
    [[maybe_unused]] T a = fromCell<T>(in[0]), b = fromCell<T>(in[1]),         \
                       c = fromCell<T>(in[2]);                                 \
    return toCell<Result>(expression);                                         \
  }                                                                            \
  KERNEL vector_##name(U64 *__restrict out, const U64 *__restrict in) {        \
    out[globalThread()] = name(in + 3 * globalThread());                       \
  }                                                                            \
  KERNEL scalar_##name(U64 *__restrict out, const U64 *__restrict in) {        \
    out[workgroup()] = name(in + 3 * workgroup());                             \
  }
#define APPROXIMATION OPERATION
#include "Operations.def"
