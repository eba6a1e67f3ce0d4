//===- MatrixOps.td - Ops on whole matrices ----------------*- tablegen -*-===//

#ifndef SPARSELT_DIALECT_MATRIXOPS_TD
#define SPARSELT_DIALECT_MATRIXOPS_TD

include "sparselt/Dialect/Base.td"
include "mlir/IR/OpAsmInterface.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/DestinationStyleOpInterface.td"

class SparseLt_ShapedOf<list<Type> types>
    : AnyTypeOf<[RankedTensorOf<types>, MemRefOf<types>], "",
                "::mlir::ShapedType">;
def SparseLt_Matrix : SparseLt_ShapedOf<[SparseLt_ElementType]>;
def SparseLt_Positions : SparseLt_ShapedOf<[I8]>;
def SparseLt_Scalar : AnyTypeOf<[SparseLt_ElementType, I1, I16, I64]>;

// Writes its last operands: memrefs in place, tensors by returning new ones.
class SparseLt_MatrixOp<string mnemonic, string outputs, list<Trait> traits = []>
    : SparseLt_Op<mnemonic, traits # [
        DestinationStyleOpInterface,
        DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]> {
  let results = (outs Variadic<AnyRankedTensor>:$results);
  let hasVerifier = 1;
  let hasFolder = 1;
  let hasCanonicalizeMethod = 1;
  code commonDeclaration = [{
    ::mlir::MutableOperandRange getDpsInitsMutable() {
      unsigned count = }] # outputs # [{;
      return {getOperation(), getOperation()->getNumOperands() - count, count};
    }
  }];
  let extraClassDeclaration = commonDeclaration;
  let extraClassDefinition = [{
    void $cppClass::getEffects(
        ::llvm::SmallVectorImpl<::mlir::MemoryEffects::EffectInstance> &list) {
      getMatrixOpEffects(*this, list);
    }
    ::llvm::LogicalResult $cppClass::fold(
        FoldAdaptor, ::llvm::SmallVectorImpl<::mlir::OpFoldResult> &) {
      return ::mlir::memref::foldMemRefCast(*this);
    }
  }];
}

def SparseLt_PruneOp : SparseLt_MatrixOp<"prune", "1"> {
  let summary = "Zeroes the smaller half of a matrix, leaving it 2:4";
  let description = [{
    The operands are [batch x] rows x k, and may be the same buffer. `strip`
    keeps the pair with the largest sum of magnitudes in each group of four
    along k, the first such pair on a tie. `tile` keeps the largest eight of
    each 4x4 block that leave two in every row and every column. A choice that
    holds a NaN never wins. For f32, halve all these numbers.

    ```mlir
    sparselt.prune strip ins(%w : memref<64x128xf16>)
                         outs(%pruned : memref<64x128xf16>)
    ```
  }];
  let arguments = (ins SparseLt_PruneMethodAttr:$method, SparseLt_Matrix:$dense,
                       SparseLt_Matrix:$pruned);
  let assemblyFormat = [{
    `` $method `ins` `(` $dense `:` type($dense) `)`
    `outs` `(` $pruned `:` type($pruned) `)` attr-dict (`->` type($results)^)?
  }];
}

def SparseLt_CheckOp : SparseLt_MatrixOp<"check", "1"> {
  let summary = "Tells whether a matrix breaks the 2:4 pattern";
  let description = [{
    Writes 1 if any group along k has more non-zeros than it may, and otherwise
    0. Both signs of zero count as zero; NaN does not.

    ```mlir
    sparselt.check ins(%w : memref<64x128xf16>) outs(%invalid : memref<i32>)
    ```
  }];
  let arguments = (ins SparseLt_Matrix:$dense,
                       SparseLt_ShapedOf<[I32]>:$invalid);
  let assemblyFormat = [{
    `ins` `(` $dense `:` type($dense) `)`
    `outs` `(` $invalid `:` type($invalid) `)` attr-dict (`->` type($results)^)?
  }];
}

def SparseLt_CompressOp : SparseLt_MatrixOp<"compress", "2"> {
  let summary = "Packs a 2:4 matrix into kept values and their positions";
  let description = [{
    Keeps the first two non-zeros of each group. A group with fewer is filled
    with +0 at the last free positions, so an empty one has the nibble 0xE.

    ```mlir
    sparselt.compress ins(%w : memref<64x128xf16>)
        outs(%values, %positions : memref<64x64xf16>, memref<64x16xi8>)
    ```
  }];
  let arguments = (ins SparseLt_Matrix:$dense, SparseLt_Matrix:$values,
                       SparseLt_Positions:$positions);
  let assemblyFormat = [{
    `ins` `(` $dense `:` type($dense) `)`
    `outs` `(` $values `,` $positions `:` type($values) `,` type($positions) `)`
    attr-dict (`->` type($results)^)?
  }];
}

def SparseLt_DecompressOp : SparseLt_MatrixOp<"decompress", "1"> {
  let summary = "Expands kept values and their positions to a dense matrix";
  let description = [{
    Positions that were not kept become +0.

    ```mlir
    sparselt.decompress
        ins(%values, %positions : memref<64x64xf16>, memref<64x16xi8>)
        outs(%w : memref<64x128xf16>)
    ```
  }];
  let arguments = (ins SparseLt_Matrix:$values, SparseLt_Positions:$positions,
                       SparseLt_Matrix:$dense);
  let assemblyFormat = [{
    `ins` `(` $values `,` $positions `:` type($values) `,` type($positions) `)`
    `outs` `(` $dense `:` type($dense) `)` attr-dict (`->` type($results)^)?
  }];
}

def SparseLt_QuantizeOp : SparseLt_MatrixOp<"quantize", "2"> {
  let summary = "Rounds each row to 8 bits, with a scale of its own";
  let description = [{
    The input is [batch x] rows x k, and the scales are [batch x] rows. Let
    `top` be the largest number of the output's type, and `largest` the row's
    largest magnitude, but at least 2^-100. The scale is `largest / top`, and an
    element is multiplied by `top / largest` and rounded to nearest even. A NaN
    in a row makes its scale NaN.

    A kernel keeps the first `held` columns of a row in registers, and reads any
    others twice. By default that is a static k, or else 4096.

    ```mlir
    sparselt.quantize ins(%x : memref<?x128xbf16>)
        outs(%q, %scales : memref<?x128xf8E4M3FN>, memref<?xf32>)
    ```
  }];
  let arguments = (ins
    SparseLt_ShapedOf<[F16, BF16, F32]>:$input,
    SparseLt_ShapedOf<[I8, F8E4M3FN, F8E5M2, F8E4M3FNUZ, F8E5M2FNUZ]>:$output,
    SparseLt_ShapedOf<[F32]>:$scales,
    OptionalAttr<ConfinedAttr<I32Attr, [IntPositive]>>:$held);
  let assemblyFormat = [{
    `ins` `(` $input `:` type($input) `)`
    `outs` `(` $output `,` $scales `:` type($output) `,` type($scales) `)`
    attr-dict (`->` type($results)^)?
  }];
  let hasCanonicalizeMethod = 0;
}

def SparseLt_MatmulOp : SparseLt_MatrixOp<"matmul", "getOutputs().size()", [
    AttrSizedOperandSegments, IsolatedFromAbove]> {
  let summary = "Multiplies a 2:4 matrix by a dense one, then runs an epilogue";
  let description = [{
    For each `b`, `m` and `n`, sums `sparse[b, m, k] * dense[b, n, k]` over `k`,
    in f32 or, for i8, in i32. The region gets that sum and one element of each
    of the `ins`, and yields one element for each of the `outs`. It holds scalar
    `arith` and `math` ops only.

    Each operand names its axes, in any order, and is broadcast along those that
    it leaves out. An input with `if %scalar`, where the scalar is among the
    `ins`, is not read and gives zero while the scalar is zero. If the region
    does not use the sum, neither factor is read. An input may be the same
    buffer as an output if both are indexed alike, by m and n.

    The order of the sum is fixed by the schedule. With `fast_accumulation`,
    fp8 sums may stay in an accumulator that is less exact than f32.

    ```mlir
    sparselt.matmul
        sparse(%values[m, k] : memref<64x64xf16>,
               %positions[m, k] : memref<64x16xi8>)
        dense(%x[n, k] : memref<?x128xf16>)
        ins(%beta : f32, %c[n, m] if %beta : memref<?x64xf32>)
        outs(%y[n, m] : memref<?x64xf32>) {
    ^bb0(%sum: f32, %scale: f32, %old: f32):
      %new = math.fma %scale, %old, %sum : f32
      sparselt.yield %new : f32
    }
    ```

    A later output may be one f32 without axes. It receives the largest
    magnitude of all that the region yields for it, or NaN if that has one.

    A `paired` sparse factor has 2m rows, and the region gets two sums: those of
    rows `m` and `m` + half. To become a kernel it must span less than 2 GiB in a
    batch, and to become a fast one it must be contiguous along k.

    With `grouped by %counts`, which is among the `ins`, the batches are experts
    that share n: each takes the next `counts[b]` of it. The dense matrix and
    the outputs then have no axis b. A negative count is 0, counts end where n
    does, and what they do not reach is not written.

    ```mlir
    sparselt.matmul paired grouped by %counts
        sparse(%values[b, m, k] : memref<8x128x64xf16>,
               %positions[b, m, k] : memref<8x128x16xi8>)
        dense(%x[n, k] : memref<?x128xf16>)
        ins(%counts[b] : memref<8xi32>)
        outs(%y[n, m] : memref<?x64xf32>, %amax : memref<f32>) {
    ^bb0(%gate: f32, %up: f32, %count: i32):
      %product = arith.mulf %gate, %up : f32
      sparselt.yield %product, %product : f32, f32
    }
    ```
  }];
  let arguments = (ins
    SparseLt_Matrix:$values, SparseLt_Positions:$positions,
    SparseLt_Matrix:$dense,
    Variadic<AnyTypeOf<[SparseLt_Matrix, SparseLt_Scalar]>>:$inputs,
    Variadic<SparseLt_Matrix>:$outputs,
    // From (b, m, n, k) to the axes of each operand.
    AffineMapArrayAttr:$indexing_maps,
    // For each input, the number of the input that guards it, or -1.
    DenseI32ArrayAttr:$guards,
    UnitAttr:$fast_accumulation,
    OptionalAttr<SparseLt_ScheduleAttr>:$schedule,
    UnitAttr:$paired,
    // The number of the input that has the counts, or -1.
    DefaultValuedOptionalAttr<SI32Attr, "-1">:$grouped_by);
  let regions = (region SizedRegion<1>:$epilogue);
  let hasCustomAssemblyFormat = 1;
  let hasRegionVerifier = 1;
  let extraClassDeclaration = commonDeclaration # [{
    enum Axis : unsigned { B, M, N, K };

    /// From (b, m, n, k) to the dimensions of `operand`.
    ::mlir::AffineMap getMap(::mlir::OpOperand &operand);

    /// The dimension of `operand` that runs along `axis`, if any.
    std::optional<unsigned> getDimension(::mlir::OpOperand &operand, Axis axis);

    /// The region takes the sums, and then an element of each input.
    unsigned getNumSums() { return getPaired() ? 2 : 1; }
    ::mlir::Block::BlockArgListType getSums() {
      return getEpilogue().getArguments().take_front(getNumSums());
    }
    ::mlir::BlockArgument getElement(unsigned input) {
      return getEpilogue().getArgument(getNumSums() + input);
    }
    bool usesSum() {
      return !::llvm::all_of(getSums(),
                             [](::mlir::Value sum) { return sum.use_empty(); });
    }

    bool isGrouped() { return getGroupedBy() >= 0; }
    ::mlir::OpOperand &getCounts() { return getInputsMutable()[getGroupedBy()]; }

    /// Whether an output receives the largest magnitude.
    static bool isMaximum(::mlir::Value output) {
      return ::llvm::cast<::mlir::ShapedType>(output.getType()).getRank() == 0;
    }

    ::mlir::Operation *getYield() { return &getEpilogue().front().back(); }

    /// Adds an input without a guard, and returns the region's argument for it.
    ::mlir::BlockArgument appendInput(::mlir::Value input,
                                      ::mlir::AffineMap map);

    /// Removes an input that is neither used, nor a guard, nor the counts.
    void eraseInput(unsigned index);

    struct Output {
      ::mlir::Value destination;
      ::mlir::AffineMap map;
      /// What the region yields for it.
      ::mlir::Value element;
    };
    Output getOutput(unsigned index);

    /// Creates a matmul like this one but for its outputs. It takes the region,
    /// so the caller must then replace this op.
    MatmulOp withOutputs(::mlir::RewriterBase &rewriter,
                         ::llvm::ArrayRef<Output> outputs);
  }];
}

def SparseLt_YieldOp : SparseLt_Op<"yield", [
    Pure, ReturnLike, Terminator,
    ParentOneOf<["MatmulOp", "TileEpilogueOp", "TileMapOp", "SpmmOp",
                 "PatchMapOp"]>]> {
  let summary = "Gives the results of an elementwise region";
  let description = [{ `sparselt.yield %result : f16` }];
  let arguments = (ins Variadic<AnyType>:$values);
  let assemblyFormat = "$values attr-dict `:` type($values)";
}

def SparseLt_WorkspaceOp : SparseLt_Op<"workspace"> {
  let summary = "Takes a buffer from the workspace that the caller provides";
  let description = [{
    The buffer is 16-byte aligned and starts with unknown content. All buffers
    of a function begin at the same address, so their uses must not overlap.

    ```mlir
    %sums = sparselt.workspace(%parts, %rows, %cols) : memref<?x?x?xf32>
    ```
  }];
  let arguments = (ins Variadic<Index>:$sizes);
  let results = (outs Res<SparseLt_AnyView, "", [MemAlloc]>:$buffer);
  let assemblyFormat = "`(` $sizes `)` attr-dict `:` type($buffer)";
  let hasVerifier = 1;
}

#endif // SPARSELT_DIALECT_MATRIXOPS_TD
