// RUN: sparselt-opt %s --sparselt-fuse-epilogue | FileCheck %s

!values = tensor<4x4xf16>
!positions = tensor<4x1xi8>
!dense = tensor<4x8xf16>
!out = tensor<4x4xf32>
#same = affine_map<(i, j) -> (i, j)>

// CHECK-LABEL: func @roundings_stay(
// CHECK-SAME:      %[[SCALE:arg4]]: f16, %[[BIAS:arg5]]: tensor<1x4xf16>
// CHECK-NEXT:    %[[ROW:.*]] = tensor.collapse_shape %[[BIAS]]
// CHECK-NEXT:    tensor.empty
// CHECK-NEXT:    sparselt.matmul
// CHECK:           ins(%[[ROW]][m] : tensor<4xf16>, %[[SCALE]] : f16)
// CHECK-NEXT:      outs(%{{.*}}[m, n] : tensor<4x4xf32>)
// CHECK-NEXT:    ^bb0
// CHECK-NEXT:      arith.truncf
// CHECK-NEXT:      math.fma
// CHECK-NEXT:      arith.extf
// CHECK-NEXT:      math.erf
// CHECK-NEXT:      sparselt.yield
// CHECK-NOT:     linalg
func.func @roundings_stay(%v: !values, %p: !positions, %x: !dense, %e: !out,
                          %scale: f16, %bias: tensor<1x4xf16>) -> !out {
  %s = sparselt.matmul sparse(%v[m, k] : !values, %p[m, k] : !positions)
      dense(%x[n, k] : !dense) outs(%e[n, m] : !out) {
  ^bb0(%sum: f32):
    sparselt.yield %sum : f32
  } -> !out
  %e1 = tensor.empty() : !out
  %a = linalg.generic {indexing_maps = [#same, affine_map<(i, j) -> (0, j)>, #same],
                       iterator_types = ["parallel", "parallel"]}
      ins(%s, %bias : !out, tensor<1x4xf16>) outs(%e1 : !out) {
  ^bb0(%in: f32, %b: f16, %out: f32):
    %half = arith.truncf %in : f32 to f16
    %new = math.fma %half, %scale, %b : f16
    %wide = arith.extf %new : f16 to f32
    linalg.yield %wide : f32
  } -> !out
  %t = linalg.transpose ins(%a : !out) outs(%e1 : !out) permutation = [1, 0]
  %y = linalg.elementwise kind = #linalg.elementwise_kind<erf> ins(%t : !out) outs(%e1 : !out) -> !out
  return %y : !out
}

// CHECK-LABEL: func @needed_twice(
// CHECK-NEXT:    %[[R:.*]]:2 = sparselt.matmul
// CHECK:         ^bb0(%[[SUM:.*]]: f32):
// CHECK-NEXT:      %[[EXP:.*]] = math.exp %[[SUM]]
// CHECK-NEXT:      sparselt.yield %[[SUM]], %[[EXP]]
// CHECK:         return %[[R]]#0, %[[R]]#1
func.func @needed_twice(%v: !values, %p: !positions, %x: !dense, %e: !out) -> (!out, !out) {
  %s = sparselt.matmul sparse(%v[m, k] : !values, %p[m, k] : !positions)
      dense(%x[n, k] : !dense) outs(%e[n, m] : !out) {
  ^bb0(%sum: f32):
    sparselt.yield %sum : f32
  } -> !out
  %y = linalg.exp ins(%s : !out) outs(%e : !out) -> !out
  return %s, %y : !out, !out
}

// Each matmul takes the ops that follow it.
// CHECK-LABEL: func @gate_and_up(
// CHECK-NEXT:    %[[GATE:.*]] = sparselt.matmul
// CHECK:           math.tanh
// CHECK:         sparselt.matmul
// CHECK:           ins(%[[GATE]][n, m]
// CHECK-NOT:       math.tanh
// CHECK:           arith.mulf
// CHECK-NOT:     linalg
func.func @gate_and_up(%v: !values, %p: !positions, %x: !dense, %e: !out) -> !out {
  %gate = sparselt.matmul sparse(%v[m, k] : !values, %p[m, k] : !positions)
      dense(%x[n, k] : !dense) outs(%e[n, m] : !out) {
  ^bb0(%sum: f32):
    sparselt.yield %sum : f32
  } -> !out
  %up = sparselt.matmul sparse(%v[m, k] : !values, %p[m, k] : !positions)
      dense(%x[n, k] : !dense) outs(%e[n, m] : !out) {
  ^bb0(%sum: f32):
    sparselt.yield %sum : f32
  } -> !out
  %open = linalg.tanh ins(%gate : !out) outs(%e : !out) -> !out
  %y = linalg.mul ins(%open, %up : !out, !out) outs(%e : !out) -> !out
  return %y : !out
}

// CHECK-LABEL: func @two_elements_at_once(
// CHECK:         %[[R:.*]]:2 = sparselt.matmul
// CHECK:         linalg.add ins(%[[R]]#0, %[[R]]#1
func.func @two_elements_at_once(%v: !values, %p: !positions, %x: !dense, %e: !out) -> !out {
  %s = sparselt.matmul sparse(%v[m, k] : !values, %p[m, k] : !positions)
      dense(%x[n, k] : !dense) outs(%e[n, m] : !out) {
  ^bb0(%sum: f32):
    sparselt.yield %sum : f32
  } -> !out
  %t = linalg.transpose ins(%s : !out) outs(%e : !out) permutation = [1, 0]
  %y = linalg.add ins(%s, %t : !out, !out) outs(%e : !out) -> !out
  return %y : !out
}

// CHECK-LABEL: func @cannot_be_stored(
// CHECK:           math.absf
// CHECK-NEXT:      sparselt.yield
// CHECK:         linalg.map {{.*}}math.isnan
func.func @cannot_be_stored(%v: !values, %p: !positions, %x: !dense, %e: !out,
                            %flags: tensor<4x4xi1>) -> tensor<4x4xi1> {
  %s = sparselt.matmul sparse(%v[m, k] : !values, %p[m, k] : !positions)
      dense(%x[n, k] : !dense) outs(%e[n, m] : !out) {
  ^bb0(%sum: f32):
    sparselt.yield %sum : f32
  } -> !out
  %a = linalg.abs ins(%s : !out) outs(%e : !out) -> !out
  %y = linalg.map {math.isnan} ins(%a : !out) outs(%flags : tensor<4x4xi1>)
  return %y : tensor<4x4xi1>
}

// CHECK-LABEL: func @used_in_between(
// CHECK:         ^bb0
// CHECK-NEXT:      sparselt.yield
// CHECK:         linalg.reduce
// CHECK:         linalg.broadcast
// CHECK:         linalg.div
func.func @used_in_between(%v: !values, %p: !positions, %x: !dense, %e: !out,
                           %zeros: tensor<4xf32>) -> !out {
  %s = sparselt.matmul sparse(%v[m, k] : !values, %p[m, k] : !positions)
      dense(%x[n, k] : !dense) outs(%e[n, m] : !out) {
  ^bb0(%sum: f32):
    sparselt.yield %sum : f32
  } -> !out
  %total = linalg.reduce {arith.addf} ins(%s : !out) outs(%zeros : tensor<4xf32>) dimensions = [1]
  %wide = linalg.broadcast ins(%total : tensor<4xf32>) outs(%e : !out) dimensions = [1]
  %y = linalg.div ins(%s, %wide : !out, !out) outs(%e : !out) -> !out
  return %y : !out
}

// CHECK-LABEL: func @needs_its_index(
// CHECK:         linalg.index
func.func @needs_its_index(%v: !values, %p: !positions, %x: !dense, %e: !out) -> !out {
  %s = sparselt.matmul sparse(%v[m, k] : !values, %p[m, k] : !positions)
      dense(%x[n, k] : !dense) outs(%e[n, m] : !out) {
  ^bb0(%sum: f32):
    sparselt.yield %sum : f32
  } -> !out
  %y = linalg.generic {indexing_maps = [#same], iterator_types = ["parallel", "parallel"]}
      outs(%s : !out) {
  ^bb0(%old: f32):
    %i = linalg.index 0 : index
    %word = arith.index_cast %i : index to i32
    %new = math.fpowi %old, %word : f32, i32
    linalg.yield %new : f32
  } -> !out
  return %y : !out
}

// CHECK-LABEL: func @in_a_branch(
// CHECK:         scf.if
// CHECK-NEXT:      linalg.exp
func.func @in_a_branch(%v: !values, %p: !positions, %x: !dense, %e: !out, %c: i1) -> !out {
  %s = sparselt.matmul sparse(%v[m, k] : !values, %p[m, k] : !positions)
      dense(%x[n, k] : !dense) outs(%e[n, m] : !out) {
  ^bb0(%sum: f32):
    sparselt.yield %sum : f32
  } -> !out
  %y = scf.if %c -> !out {
    %z = linalg.exp ins(%s : !out) outs(%e : !out) -> !out
    scf.yield %z : !out
  } else {
    scf.yield %e : !out
  }
  return %y : !out
}
