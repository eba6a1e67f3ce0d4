// RUN: sparselt-opt %s --sparselt-pipeline="target=gfx942 stop-at=kernels" \
// RUN:   | FileCheck %s --check-prefixes=CHECK,KERNELS
// RUN: sparselt-opt %s --sparselt-pipeline="target=sm_80 stop-at=code" \
// RUN:   | FileCheck %s --check-prefixes=CHECK,CODE

// The result needs nothing of sparselt's, and the linker leaves the tool's
// options as they are.
// RUN: sparselt-opt %s --sparselt-pipeline=target=gfx942 --mlir-print-op-generic -o %t
// RUN: FileCheck %s --check-prefix=GENERIC < %t
// RUN: mlir-opt %t | FileCheck %s --check-prefixes=CHECK,CALLS

// RUN: not sparselt-opt %s --sparselt-pipeline=target=gfx90a 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// RUN: not sparselt-opt %s --sparselt-pipeline 2>&1 | FileCheck %s --check-prefix=ABSENT
// RUN: not sparselt-opt %s --sparselt-pipeline="target=gfx942 decode-tokens=0" 2>&1 \
// RUN:   | FileCheck %s --check-prefix=TOKENS
// RUN: not sparselt-opt %s --sparselt-outline=target=gfx942 --convert-sparselt-programs-to-calls 2>&1 \
// RUN:   | FileCheck %s --check-prefix=EARLY

// GENERIC: "builtin.module"
// UNKNOWN: error: unknown target 'gfx90a'
// ABSENT: error: expected an option such as target=gfx942
// TOKENS: error: expected 1 <= decode-tokens <= prefill-tokens
// EARLY: error: the programs have no code yet

// CODE: module attributes {sparselt.code = "{{.*}}.target sm_80{{.*}}.entry

// CHECK:      gpu.module @foreign {
// CHECK-NEXT:   gpu.func @kernel() kernel {
// CHECK-NEXT:     gpu.return
gpu.module @foreign {
  gpu.func @kernel() kernel {
    gpu.return
  }
}

memref.global "private" constant @weight : memref<8x64xf16> = dense<1.0>

// CHECK-LABEL: func.func @host(
// CALLS:         llvm.call @sparseltProgramGetConstant(
// CALLS:         %[[ONLY_KERNELS:.*]] = llvm.call @sparseltProgramAllocate(
// CHECK:         %[[SHARED:.*]] = memref.alloc() {shared}
// CHECK:         call @sparselt_prune0(
// CHECK-NEXT:    call @sparselt_prune0(%{{.*}}, %[[SHARED]])
// CALLS-NEXT:    llvm.call @sparseltProgramFree(%[[ONLY_KERNELS]])
// CHECK-NEXT:    linalg.abs ins(%[[SHARED]]
// CALLS-NEXT:    memref.dealloc %[[SHARED]]
// CALLS-NEXT:    return
func.func @host(%out: memref<8x64xf16> {sparselt.facts = #sparselt.facts<align = 16>}) {
  %weight = memref.get_global @weight : memref<8x64xf16>
  %only_kernels = memref.alloc() : memref<8x64xf16>
  %shared = memref.alloc() {shared} : memref<8x64xf16>
  sparselt.prune strip ins(%weight : memref<8x64xf16>) outs(%only_kernels : memref<8x64xf16>)
  sparselt.prune strip ins(%only_kernels : memref<8x64xf16>) outs(%shared : memref<8x64xf16>)
  linalg.abs ins(%shared : memref<8x64xf16>) outs(%out : memref<8x64xf16>)
  memref.dealloc %only_kernels : memref<8x64xf16>
  memref.dealloc %shared : memref<8x64xf16>
  return
}

// CHECK:   func.func private @sparselt_prune0(
// CODE-SAME: sparselt.launch = "sparselt-launch 1\0Atarget \22sm_80\22
// CALLS:     llvm.call @sparseltProgramRun(
// CALLS:   llvm.mlir.global internal constant @sparselt_code("\7FELF

// KERNELS: module @sparselt_programs
// KERNELS:   func.func @sparselt_prune0(
// KERNELS:     gpu.launch_func @sparselt_kernels::
// KERNELS:   gpu.module @sparselt_kernels
// KERNELS:     llvm.func {{.*}} rocdl.kernel
