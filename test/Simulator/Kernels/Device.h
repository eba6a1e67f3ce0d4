//===- Device.h - Kernels in plain C++, without HIP's headers ---*- C++ -*-===//

#ifndef SPARSELT_TEST_SIMULATOR_KERNELS_DEVICE_H
#define SPARSELT_TEST_SIMULATOR_KERNELS_DEVICE_H

#include "Vectors.h"

#define KERNEL                                                                 \
  extern "C"                                                                   \
      __attribute__((amdgpu_kernel, amdgpu_flat_work_group_size(1, 256),       \
                     visibility("default"))) void
#define SHARED static __attribute__((address_space(3), loader_uninitialized))

inline U32 thread() { return __builtin_amdgcn_workitem_id_x(); }
inline U32 workgroup() { return __builtin_amdgcn_workgroup_id_x(); }
inline U32 globalThread() {
  return workgroup() * __builtin_amdgcn_workgroup_size_x() + thread();
}

inline void synchronize() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

#endif // SPARSELT_TEST_SIMULATOR_KERNELS_DEVICE_H
