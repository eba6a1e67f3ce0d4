//===- Base.td - The dialect, its attributes and types -----*- tablegen -*-===//

#ifndef SPARSELT_DIALECT_BASE_TD
#define SPARSELT_DIALECT_BASE_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def SparseLt_Dialect : Dialect {
  let name = "sparselt";
  let cppNamespace = "::sparselt";
  let summary = "2:4 sparse matrix multiplication with fused epilogues";
  let description = [{
    The ops come in levels, each lowered to the next:

    - Ops without a prefix work on whole matrices, as tensors or memrefs.
    - `tile` ops run in a kernel, where all threads of a workgroup execute them
      together. `hopper` ops stand beside them, for sm_90a's asynchronous units.
    - `patch` ops take their place for `spmm`, where each thread goes its own way.
    - `lane` ops are what a single thread executes.

    A sparse matrix is two ordinary operands. Its *values* hold two of every
    four elements along k, the lower position first. Its *positions* hold one
    nibble for each such group, the low nibble first: the first value's position
    in bits 0 and 1, the second's in bits 2 and 3. An f32 matrix keeps one of
    every two elements, and a nibble describes the four 16-bit halves of a pair.
  }];
  // Canonicalisation makes constants.
  let dependentDialects = ["::mlir::arith::ArithDialect"];
  let useDefaultAttributePrinterParser = 1;
  let useDefaultTypePrinterParser = 1;
  let hasOperationAttrVerify = 1;
  let hasRegionArgAttrVerify = 1;
  let extraClassDeclaration = [{
    /// On the module: the name of the chip.
    static constexpr llvm::StringLiteral kTargetAttrName = "sparselt.target";
    /// On a function's memref argument.
    static constexpr llvm::StringLiteral kFactsAttrName = "sparselt.facts";
    /// On a matmul kernel.
    static constexpr llvm::StringLiteral kScheduleAttrName =
        "sparselt.schedule";
    /// On a kernel: the workgroups that must fit on one compute unit.
    static constexpr llvm::StringLiteral kOccupancyAttrName =
        "sparselt.occupancy";
    /// On a K loop: between two barriers, no access to shared memory depends
    /// on another.
    static constexpr llvm::StringLiteral kPipelinedAttrName =
        "sparselt.pipelined";
    /// On a launch: the flags of the same names in a launch description.
    static constexpr llvm::StringLiteral kPersistentAttrName =
        "sparselt.persistent";
    static constexpr llvm::StringLiteral kOverlapsAttrName =
        "sparselt.overlaps_previous";
    /// On a host function that stands for an op on whole matrices: how many of
    /// its last arguments it writes.
    static constexpr llvm::StringLiteral kOutputsAttrName = "sparselt.outputs";
    /// On a host module and on the declarations of its programs: their code,
    /// and the launch description of each.
    static constexpr llvm::StringLiteral kCodeAttrName = "sparselt.code";
    static constexpr llvm::StringLiteral kLaunchAttrName = "sparselt.launch";
  }];
}

class SparseLt_Op<string mnemonic, list<Trait> traits = []>
    : Op<SparseLt_Dialect, mnemonic, traits>;

class SparseLt_Attr<string name, string attrMnemonic>
    : AttrDef<SparseLt_Dialect, name> {
  let mnemonic = attrMnemonic;
}

class SparseLt_Type<string name, string typeMnemonic>
    : TypeDef<SparseLt_Dialect, name> {
  let mnemonic = typeMnemonic;
}

//===----------------------------------------------------------------------===//
// Attributes
//===----------------------------------------------------------------------===//

class SparseLt_IntList<bit isOptional = 0> : ArrayRefParameter<"int64_t"> {
  let parser = "parseIntList($_parser)";
  let printer = "printIntList($_printer, $_self)";
  let comparator = "::llvm::equal($_lhs, $_rhs)";
  let defaultValue = !if(isOptional, "::llvm::SmallVector<int64_t>()", ?);
}

def SparseLt_FactsAttr : SparseLt_Attr<"Facts", "facts"> {
  let summary = "What the caller promises about a memref argument";
  let description = [{
    Facts let the compiler use wide accesses and drop edge checks. Without them
    a kernel is right for any sizes and element alignment, but slow.

    - `align`: these many bytes divide the address and every dynamic stride.
    - `multiples`: a divisor of each size.
    - `max_stride`: no dynamic stride but the batch's exceeds these many bytes.

    ```mlir
    %x: memref<?x?xf16>
        {sparselt.facts = #sparselt.facts<align = 16, multiples = [1, 128]>}
    ```
  }];
  let parameters = (ins DefaultValuedParameter<"int64_t", "1">:$align,
                        SparseLt_IntList<1>:$multiples,
                        DefaultValuedParameter<"int64_t", "0">:$max_stride);
  let assemblyFormat = "`<` struct(params) `>`";
  let genVerifyDecl = 1;
}

def SparseLt_ScheduleAttr : SparseLt_Attr<"Schedule", "schedule"> {
  let summary = "Every choice that shapes a matmul kernel";
  let description = [{
    - `instruction`: a row of the instruction table.
    - `tile`: the m and n of a workgroup's outputs, and the k of one step.
    - `waves`: how the waves share the tile, along m and n.
    - `stages`: the K steps that shared memory holds at once.
    - `split_k`: the workgroups that each sum a part of K for one tile.
    - `cluster`: neighbouring tiles that fetch their common operand once.
    - `band`: tiles are taken column by column in bands of this many rows.

    ```mlir
    #sparselt.schedule<instruction = "smfmac_16x16x32_b16",
                       tile = [128, 128, 64], waves = [2, 2], stages = 2>
    ```
  }];
  let parameters = (ins StringRefParameter<>:$instruction,
                        SparseLt_IntList<>:$tile,
                        SparseLt_IntList<>:$waves,
                        "int64_t":$stages,
                        DefaultValuedParameter<"int64_t", "1">:$split_k,
                        SparseLt_IntList<1>:$cluster,
                        DefaultValuedParameter<"int64_t", "1">:$band);
  let builders = [AttrBuilder<(ins "const Schedule &":$schedule)>];
  let assemblyFormat = "`<` struct(params) `>`";
  let genVerifyDecl = 1;
  let extraClassDeclaration = [{ Schedule getValue() const; }];
}

def SparseLt_StepsParameter : ArrayRefParameter<"Coord"> {
  let parser = "parseSteps($_parser)";
  let printer = "printSteps($_printer, $_self)";
  let comparator = "::llvm::equal($_lhs, $_rhs)";
  let defaultValue = "::llvm::SmallVector<Coord>()";
}

def SparseLt_LayoutAttr : SparseLt_Attr<"Layout", "layout"> {
  let summary = "Where the elements of a tile live";
  let description = [{
    Each bit of an element's number within its thread, and each bit of the
    thread's number, has a (row, column) step. The XOR of the steps of the set
    bits is the element's place in an atom, and a tile repeats the atom column
    by column. In shared memory there are no threads, and an element's number is
    its address.

    ```mlir
    // Four threads, each with two neighbours in a row of a 2x4 atom.
    #sparselt.layout<element = [(0, 1)], thread = [(0, 2), (1, 0)]>
    ```
  }];
  let parameters = (ins SparseLt_StepsParameter:$element,
                        SparseLt_StepsParameter:$thread);
  let builders = [AttrBuilder<(ins "const Layout &":$layout)>];
  let assemblyFormat = "`<` struct(params) `>`";
  let genVerifyDecl = 1;
  let extraClassDeclaration = [{ Layout getValue() const; }];
}

def SparseLt_PruneMethod : I32Enum<"PruneMethod", "what pruning looks at", [
    I32EnumCase<"Strip", 0, "strip">, I32EnumCase<"Tile", 1, "tile">]> {
  let cppNamespace = "::sparselt";
}
def SparseLt_PruneMethodAttr
    : EnumAttr<SparseLt_Dialect, SparseLt_PruneMethod, "prune_method">;

def SparseLt_Edge : I32Enum<"Edge", "what a load gives past a matrix's end", [
    I32EnumCase<"Zero", 0, "zero">, I32EnumCase<"Clamp", 1, "clamp">,
    I32EnumCase<"Inside", 2, "inside">]> {
  let cppNamespace = "::sparselt";
}
def SparseLt_EdgeAttr : EnumAttr<SparseLt_Dialect, SparseLt_Edge, "edge">;

//===----------------------------------------------------------------------===//
// Types
//===----------------------------------------------------------------------===//

class SparseLt_LaidOutType<string name, string typeMnemonic>
    : SparseLt_Type<name, typeMnemonic> {
  let hasCustomAssemblyFormat = 1;
  let genVerifyDecl = 1;
  code commonDeclaration = [{
    Coord getShape() const { return {getRows(), getCols()}; }
    Layout getLayout() const { return getLayoutAttr().getValue(); }
    int getElementBytes() const {
      return getElementType().getIntOrFloatBitWidth() / 8;
    }
    int getBytes() const { return getRows() * getCols() * getElementBytes(); }
  }];
}

def SparseLt_TileType : SparseLt_LaidOutType<"Tile", "tile"> {
  let summary = "A matrix spread over the registers of many threads";
  let description = [{ `!sparselt.tile<128x64xf16, #layout>` }];
  let parameters = (ins "int":$rows, "int":$cols, "::mlir::Type":$elementType,
                        "LayoutAttr":$layoutAttr);
  let builders = [TypeBuilderWithInferredContext<(ins "Coord":$shape,
      "::mlir::Type":$elementType, "const Layout &":$layout)>];
  let extraClassDeclaration = commonDeclaration # [{
    TileType withElementType(::mlir::Type type) const {
      return get(getContext(), getRows(), getCols(), type, getLayoutAttr());
    }
    TileType withShape(Coord shape) const {
      return get(getContext(), shape.row, shape.col, getElementType(),
                 getLayoutAttr());
    }
  }];
}

def SparseLt_SharedType : SparseLt_LaidOutType<"Shared", "shared"> {
  let summary = "Several matrices, its slots, in shared memory";
  let description = [{ `!sparselt.shared<3x128x64xf16, #layout>` }];
  let parameters = (ins "int":$slots, "int":$rows, "int":$cols,
                        "::mlir::Type":$elementType, "LayoutAttr":$layoutAttr);
  let builders = [TypeBuilderWithInferredContext<(ins "int":$slots,
      "Coord":$shape, "::mlir::Type":$elementType, "const Layout &":$layout)>];
  let extraClassDeclaration = commonDeclaration;
}

def SparseLt_TensorMapType : SparseLt_Type<"TensorMap", "tensor_map"> {
  let summary = "The description of a matrix for Hopper's copy engine";
}

def SparseLt_SignalsType : SparseLt_Type<"Signals", "signals"> {
  let summary = "An array of mbarriers in shared memory";
}

def SparseLt_ElementType : AnyTypeOf<[F16, BF16, F32, I8, I32, F8E4M3FN, F8E5M2,
                                      F8E4M3FNUZ, F8E5M2FNUZ]>;

def SparseLt_View : MemRefRankOf<[SparseLt_ElementType], [3]> {
  let summary = "memref of batches, rows and columns";
}

def SparseLt_AnyView : MemRefRankOf<[SparseLt_ElementType, F64, Complex<F32>,
                                     Complex<F64>, I64, Index], [3]> {
  let summary = SparseLt_View.summary;
}

#endif // SPARSELT_DIALECT_BASE_TD
