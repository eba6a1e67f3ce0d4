// RUN: sparselt-opt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{unknown target 'gfx1250'; the targets are gfx942,}}
module attributes {sparselt.target = "gfx1250"} {}

// -----

// expected-error @+1 {{unexpected attribute sparselt.fast}}
func.func private @unknown_mark() attributes {sparselt.fast}

// -----

// expected-error @+1 {{unexpected attribute sparselt.target = 942}}
func.func private @mark_of_the_wrong_kind() attributes {sparselt.target = 942}

// -----

// expected-error @+1 {{expected argument 0 to have sparselt.facts = #sparselt.facts<...>}}
func.func private @facts_of_the_wrong_kind(memref<?xf16> {sparselt.facts = 16})

// -----

// expected-error @+1 {{argument 0 has facts but no shape}}
func.func private @facts_of_a_scalar(f32 {sparselt.facts = #sparselt.facts<align = 4>})

// -----

// expected-error @+1 {{expected 2 multiples for argument 0, but got 1}}
func.func private @too_few_multiples(memref<?x?xf16> {sparselt.facts = #sparselt.facts<multiples = [8]>})

// -----

// expected-error @+1 {{expected align to be a power of two, but got 12}}
func.func private @odd_alignment() attributes {a = #sparselt.facts<align = 12>}

// -----

// expected-error @+1 {{expected positive multiples and max_stride}}
func.func private @multiple_of_zero() attributes {a = #sparselt.facts<multiples = [0]>}

// -----

// expected-error @+1 {{expected positive multiples and max_stride}}
func.func private @negative_stride() attributes {a = #sparselt.facts<max_stride = -1>}

// -----

// expected-error @+1 {{unknown instruction 'mfma'}}
func.func private @unknown_instruction() attributes {a = #sparselt.schedule<instruction = "mfma", tile = [16, 16, 32], waves = [1, 1], stages = 1>}

// -----

// expected-error @+1 {{expected tile = [m, n, k], waves = [m, n] and cluster = [m, n]}}
func.func private @tile_without_k() attributes {a = #sparselt.schedule<instruction = "smfmac_16x16x32_b16", tile = [16, 16], waves = [1, 1], stages = 1>}

// -----

// expected-error @+1 {{expected tile = [m, n, k], waves = [m, n] and cluster = [m, n]}}
func.func private @cluster_without_n() attributes {a = #sparselt.schedule<instruction = "smfmac_16x16x32_b16", tile = [16, 16, 32], waves = [1, 1], stages = 1, cluster = [2]>}

// -----

// expected-error @+1 {{expected numbers from 1 to 512, but got 0}}
func.func private @no_stages() attributes {a = #sparselt.schedule<instruction = "smfmac_16x16x32_b16", tile = [16, 16, 32], waves = [1, 1], stages = 0>}

// -----

// expected-error @+1 {{expected numbers from 1 to 512, but got 1024}}
func.func private @huge_tile() attributes {a = #sparselt.schedule<instruction = "smfmac_16x16x32_b16", tile = [1024, 16, 32], waves = [1, 1], stages = 1>}

// -----

// expected-error @+1 {{expected at most 18 element and 10 thread steps}}
func.func private @too_many_threads() attributes {a = #sparselt.layout<thread = [(0, 0), (0, 0), (0, 0), (0, 0), (0, 0), (0, 0), (0, 0), (0, 0), (0, 0), (0, 0), (0, 0)]>}

// -----

// expected-error @+1 {{expected steps from 0 to 4095}}
func.func private @negative_step() attributes {a = #sparselt.layout<element = [(0, -1)]>}

// -----

// expected-error @+1 {{step (0, 1) leads to places that earlier steps reach}}
func.func private @repeated_step() attributes {a = #sparselt.layout<element = [(0, 1)], thread = [(0, 1)]>}

// -----

// expected-error @+1 {{only layouts without threads may swizzle}}
func.func private @swizzled_threads() attributes {a = #sparselt.layout<element = [(0, 1)], thread = [(1, 1)]>}

// -----

// expected-error @+1 {{the steps leave holes in the 1x4 atom}}
func.func private @missing_step() attributes {a = #sparselt.layout<element = [(0, 2)]>}

// -----

#rows = #sparselt.layout<element = [(0, 1), (0, 2)], thread = [(0, 4), (0, 8), (1, 0), (2, 0), (4, 0)]>
// expected-error @+1 {{expected 2 sizes of at most 4096}}
func.func private @tile_of_rank_3(!sparselt.tile<2x8x16xf16, #rows>)

// -----

#rows = #sparselt.layout<element = [(0, 1), (0, 2)], thread = [(0, 4), (0, 8), (1, 0), (2, 0), (4, 0)]>
// expected-error @+1 {{expected 2 sizes of at most 4096}}
func.func private @tile_too_long(!sparselt.tile<8192x16xf16, #rows>)

// -----

#rows = #sparselt.layout<element = [(0, 1), (0, 2)], thread = [(0, 4), (0, 8), (1, 0), (2, 0), (4, 0)]>
// expected-error @+1 {{unsupported element type 'i4'}}
func.func private @tile_of_i4(!sparselt.tile<8x16xi4, #rows>)

// -----

#rows = #sparselt.layout<element = [(0, 1), (0, 2)], thread = [(0, 4), (0, 8), (1, 0), (2, 0), (4, 0)]>
// expected-error @+1 {{expected a whole number of 8x16 atoms}}
func.func private @part_of_an_atom(!sparselt.tile<12x16xf16, #rows>)

// -----

#plain = #sparselt.layout<element = [(0, 1), (0, 2), (0, 4), (0, 8)]>
// expected-error @+1 {{expected a layout over at least 32 threads}}
func.func private @tile_without_threads(!sparselt.tile<8x16xf16, #plain>)

// -----

#rows = #sparselt.layout<element = [(0, 1), (0, 2)], thread = [(0, 4), (0, 8), (1, 0), (2, 0), (4, 0)]>
// expected-error @+1 {{expected a layout with elements and no threads}}
func.func private @shared_with_threads(!sparselt.shared<1x8x16xf16, #rows>)

// -----

#plain = #sparselt.layout<element = [(0, 1), (0, 2), (0, 4), (0, 8)]>
// expected-error @+1 {{expected from 1 to 2^20 elements}}
func.func private @shared_without_slots(!sparselt.shared<0x8x16xf16, #plain>)

// -----

#plain = #sparselt.layout<element = [(0, 1), (0, 2), (0, 4), (0, 8)]>
// expected-error @+1 {{expected from 1 to 2^20 elements}}
func.func private @shared_too_large(!sparselt.shared<2x1024x1024xf16, #plain>)
