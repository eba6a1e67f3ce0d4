// A linear layer with a 2:4 weight: y = gelu(x * transpose(w) + bias), for any
// number of tokens.
//
//   sparselt-compile --target=gfx942 examples/linear.mlir -o linear.hsaco

#aligned = #sparselt.facts<align = 16>

func.func @linear(%values: memref<4096x2048xf16> {sparselt.facts = #aligned},
                  %positions: memref<4096x512xi8> {sparselt.facts = #aligned},
                  %x: memref<?x4096xf16> {sparselt.facts = #aligned},
                  %bias: memref<4096xf16> {sparselt.facts = #aligned},
                  %y: memref<?x4096xf16> {sparselt.facts = #aligned}) {
  sparselt.matmul
      sparse(%values[m, k] : memref<4096x2048xf16>,
             %positions[m, k] : memref<4096x512xi8>)
      dense(%x[n, k] : memref<?x4096xf16>)
      ins(%bias[m] : memref<4096xf16>)
      outs(%y[n, m] : memref<?x4096xf16>) {
  ^bb0(%sum: f32, %b: f16):
    %wide = arith.extf %b : f16 to f32
    %v = arith.addf %sum, %wide : f32

    // The tanh form of GeLU, as v / (1 + 2^(v * (c1 + c3 * v^2))).
    %one = arith.constant 1.0 : f32
    %c1 = arith.constant -2.3022082 : f32
    %c3 = arith.constant -0.10294324 : f32
    %square = arith.mulf %v, %v : f32
    %slope = math.fma %square, %c3, %c1 : f32
    %exponent = arith.mulf %v, %slope : f32
    %power = math.exp2 %exponent fastmath<afn> : f32
    %divisor = arith.addf %power, %one : f32
    %gelu = arith.divf %v, %divisor fastmath<afn> : f32

    %result = arith.truncf %gelu : f32 to f16
    sparselt.yield %result : f16
  }
  return
}
