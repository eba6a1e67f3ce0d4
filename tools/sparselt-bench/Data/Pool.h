//===- Pool.h - Random data of any size, at little cost ---------*- C++ -*-===//
//
// Every input is an endless repetition of one pool of random numbers. The
// device fills gigabytes by copying, and the host knows any element without
// asking.
//
//===----------------------------------------------------------------------===//

#ifndef SPARSELT_BENCH_DATA_POOL_H
#define SPARSELT_BENCH_DATA_POOL_H

#include "Data/Memory.h"
#include "Data/Sample.h"

namespace sparselt::bench {

/// Each input starts elsewhere in the pool.
enum class Input { A, B, C, Gate, Bias, Alphas };

class Pool {
public:
  /// Made on first use, which is not thread safe.
  static const Pool &get(Format format, Initialization initialization);

  /// Writes `bytes` of `input` to the device.
  void fill(Input input, char *data, size_t bytes) const;

  /// What `download` would give after `fill`. Ignores `matrix.data`.
  reference::Matrix gather(Input input, const sparseltMatrix &matrix,
                           const Sample &sample) const;

  Pool(Format format, Initialization initialization);

private:
  Format format;
  std::vector<uint32_t> bits;
  /// The pool twice, so that a whole period follows every start.
  char *device;
  Memory memory;
};

} // namespace sparselt::bench

#endif // SPARSELT_BENCH_DATA_POOL_H
