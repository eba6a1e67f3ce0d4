//===- Layer.hip - A sparse layer, as LLVM compiles it --------------------===//
//
// The weight is M x K, the 16 tokens are 16 x K, and the result is M x 16.
//
//===----------------------------------------------------------------------===//

#include "Device.h"

using F16x8 = Vector<F16, 8>;

/// Zeroes the two smallest of every four.
KERNEL prune(Vector<F16, 4> *weight) {
  Vector<F16, 4> values = weight[globalThread()], kept;
  for (int i = 0; i < 4; ++i) {
    int rank = 0;
    for (int j = 0; j < 4; ++j) {
      F16 mine = __builtin_fabsf16(values[i]),
          other = __builtin_fabsf16(values[j]);
      rank += other > mine || (other == mine && j < i);
    }
    kept[i] = rank < 2 ? values[i] : F16(0);
  }
  weight[globalThread()] = kept;
}

KERNEL compress(Vector<F16, 4> *values, U8 *positions, const F16x8 *weight) {
  F16x8 dense = weight[globalThread()];
  Vector<F16, 4> kept;
  U32 bits = 0;
  for (int group = 0; group < 2; ++group) {
    Vector<F16, 4> four = group ? dense.hi : dense.lo;
    int first = four[0] != 0 ? 0 : four[1] != 0 ? 1 : 2;
    int second = first < 1 && four[1] != 0   ? 1
                 : first < 2 && four[2] != 0 ? 2
                                             : 3;
    kept[2 * group] = four[first];
    kept[2 * group + 1] = four[second];
    bits |= (first | second << 2) << 4 * group;
  }
  values[globalThread()] = kept;
  positions[globalThread()] = bits;
}

/// Each wave takes 16 rows; the workgroup stages 128 k of the tokens in LDS.
KERNEL multiply(F32 *result, const Vector<F16, 4> *values, const U8 *positions,
                const F16x8 *tokens, U32 k) {
  constexpr U32 chunks = 16;
  SHARED F16x8 stage[16][chunks];
  U32 lanes = __builtin_amdgcn_wavefrontsize();
  U32 column = thread() % 16, group = thread() % lanes / 16;
  U32 firstRow = globalThread() / lanes * 16, rowChunks = k / 8;
#ifdef __GFX12__
  Vector<F32, 8> sums = 0;
#else
  Vector<F32, 4> sums = 0;
#endif
  for (U32 base = 0; base < rowChunks; base += chunks) {
    U32 token = thread() / chunks, chunk = thread() % chunks;
    stage[token][chunk ^ token] = tokens[token * rowChunks + base + chunk];
    synchronize();
    for (U32 step = group; step < chunks + group; step += 4) {
      U32 at = (firstRow + column) * rowChunks + base + step;
      F16x8 b = stage[column][step ^ column];
#ifdef __GFX12__
      F16x8 more = stage[column][(step + 2) ^ column];
      sums = __builtin_amdgcn_swmmac_f32_16x16x32_f16_w32(
          __builtin_shufflevector(values[at], values[at + 2], 0, 1, 2, 3, 4, 5,
                                  6, 7),
          __builtin_shufflevector(b, more, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11,
                                  12, 13, 14, 15),
          sums, positions[at] | positions[at + 2] << 8);
#else
      sums = __builtin_amdgcn_smfmac_f32_16x16x32_f16(values[at], b, sums,
                                                      positions[at], 0, 0);
#endif
    }
    synchronize();
  }
  constexpr U32 rows = sizeof(sums) / 4;
  for (U32 i = 0; i < rows; ++i)
    result[(firstRow + rows * group + i) * 16 + column] = sums[i];
}

/// Counts the low nibbles of `values` in LDS, then merges the workgroups.
KERNEL histogram(U32 *bins, U32 *largest, const U32 *values) {
  SHARED U32 local[16];
  if (thread() < 16)
    local[thread()] = 0;
  synchronize();
  U32 value = values[globalThread()];
  __atomic_fetch_add(&local[value % 16], 1, __ATOMIC_RELAXED);
  __atomic_fetch_max(largest, value, __ATOMIC_SEQ_CST);
  synchronize();
  if (thread() < 16)
    __atomic_fetch_add(&bins[thread()], local[thread()], __ATOMIC_ACQ_REL);
}

KERNEL coordinates(U32 *out, U32 width, U32 height) {
  U32 x = globalThread();
  U32 y =
      __builtin_amdgcn_workgroup_id_y() * __builtin_amdgcn_workgroup_size_y() +
      __builtin_amdgcn_workitem_id_y();
  U32 z =
      __builtin_amdgcn_workgroup_id_z() * __builtin_amdgcn_workgroup_size_z() +
      __builtin_amdgcn_workitem_id_z();
  out[(z * height + y) * width + x] =
      (z * height + y) * __builtin_amdgcn_grid_size_x() + x;
}

KERNEL increment(U8 *bytes, U64 offset, U8 amount) { bytes[offset] += amount; }
