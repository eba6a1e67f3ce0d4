// RUN: sparselt-opt %s --split-input-file --verify-diagnostics

!view = memref<?x?x?xf32>
func.func @load_of_three_words(%x: !view, %base: i64) {
  // expected-error @+1 {{expected 1, 2, 4, 8 or 16 bytes, but got 12}}
  %w = sparselt.lane.load %x[%base, %base : i64] bytes 12 : !view -> vector<3xi32>
  return
}

// -----

!view = memref<?x?x?xf32>
func.func @store_of_half_the_words(%w: vector<4xi32>, %y: !view, %base: i64) {
  // expected-error @+1 {{expected 2 words for 8 bytes}}
  sparselt.lane.store %w, %y[%base, %base : i64] bytes 8 : vector<4xi32>, !view
  return
}

// -----

func.func @read_too_wide(%at: i32) {
  // expected-error @+1 {{expected 1, 2, 4, 8 or 16 bytes, but got 32}}
  %w = sparselt.lane.read %at bytes 32 : vector<8xi32>
  return
}

// -----

func.func @write_of_too_few_words(%w: vector<1xi32>, %at: i32) {
  // expected-error @+1 {{expected 4 words for 16 bytes}}
  sparselt.lane.write %w, %at bytes 16 : vector<1xi32>
  return
}

// -----

!view = memref<?x?x?xf32>
func.func @copy_too_narrow(%x: !view, %base: i64, %at: i32) {
  // expected-error @+1 {{expected 4, 8 or 16 bytes, but got 2}}
  sparselt.lane.copy_async %x[%base, %base : i64] bytes 2 to %at : !view
  return
}

// -----

func.func @permute_three_bytes(%w: i32) {
  // expected-error @+1 {{expected four byte numbers from 0 to 7}}
  %picked = sparselt.lane.permute %w, %w [0, 1, 2]
  return
}

// -----

func.func @permute_a_ninth_byte(%w: i32) {
  // expected-error @+1 {{expected four byte numbers from 0 to 7}}
  %picked = sparselt.lane.permute %w, %w [0, 1, 2, 8]
  return
}

// -----

func.func @unknown_instruction(%a: vector<2xi32>, %p: i32, %b: vector<4xi32>, %c: vector<4xf32>) {
  // expected-error @+1 {{cannot multiply 'f16' by "mfma"}}
  %d = sparselt.lane.mma "mfma" f16 %a, %p set 0, %b, %c : vector<2xi32>, vector<4xi32>, vector<4xf32>
  return
}

// -----

func.func @instruction_of_a_warp_group(%a: vector<2xi32>, %p: i32, %b: vector<4xi32>, %c: vector<4xf32>) {
  // expected-error @+1 {{cannot multiply 'f16' by "wgmma_64xNx32_b16"}}
  %d = sparselt.lane.mma "wgmma_64xNx32_b16" f16 %a, %p set 0, %b, %c : vector<2xi32>, vector<4xi32>, vector<4xf32>
  return
}

// -----

func.func @instruction_for_another_width(%a: vector<2xi32>, %p: i32, %b: vector<4xi32>, %c: vector<4xf32>) {
  // expected-error @+1 {{cannot multiply 'i8' by "smfmac_16x16x32_b16"}}
  %d = sparselt.lane.mma "smfmac_16x16x32_b16" i8 %a, %p set 0, %b, %c : vector<2xi32>, vector<4xi32>, vector<4xf32>
  return
}

// -----

func.func @fifth_set(%a: vector<2xi32>, %p: i32, %b: vector<4xi32>, %c: vector<4xf32>) {
  // expected-error @+1 {{expected a set below 4}}
  %d = sparselt.lane.mma "smfmac_16x16x32_b16" f16 %a, %p set 4, %b, %c : vector<2xi32>, vector<4xi32>, vector<4xf32>
  return
}

// -----

func.func @too_many_values(%a: vector<4xi32>, %p: i32, %b: vector<4xi32>, %c: vector<4xf32>) {
  // expected-error @+1 {{expected 2, 4 and 4 words, the last f32}}
  %d = sparselt.lane.mma "smfmac_16x16x32_b16" f16 %a, %p set 0, %b, %c : vector<4xi32>, vector<4xi32>, vector<4xf32>
  return
}

// -----

func.func @floats_summed_in_i32(%a: vector<2xi32>, %p: i32, %b: vector<4xi32>, %c: vector<4xi32>) {
  // expected-error @+1 {{expected 2, 4 and 4 words, the last f32}}
  %d = sparselt.lane.mma "smfmac_16x16x32_b16" f16 %a, %p set 0, %b, %c : vector<2xi32>, vector<4xi32>, vector<4xi32>
  return
}
