//===- Matmul.cpp - Types, layouts and sizes ------------------------------===//

#include "Sizes.h"

namespace sparselt::test {
namespace {

using enum Format;

constexpr Activation kGelu{Activation::Kind::Gelu, 1};

/// One case of each kind of kernel, the plainest first. It is also the suite to
/// run under a sanitizer, for which its inputs have no guards.
TEST_TABLE(Quick) {
  auto add = [&](const char *name, Case testCase) {
    testCase.api = Api::SparseLt;
    testCase.guard = Guard::Tight;
    table.add(name, testCase);
  };
  add("plain", {.m = 128, .n = 128, .k = 128});
  add("edges", {.m = 75, .n = 37, .k = 136});
  add("decode", {.types = {BF16}, .m = 272, .n = 3, .k = 1024});
  add("wide", widen({.beta = 1, .bias = Per::Row, .activation = kGelu}));
  add("int8", widen({.types = {I8, I32}}));
  add("bytes", widen({.types = {getByteFormat(), BF16}}));
  add("split_k", {.k = 1024, .splitK = 4});
  add("column_major", {.a = {.columnMajor = true},
                       .b = {.columnMajor = true},
                       .d = {.columnMajor = true}});
  add("unaligned",
      {.a = {.offset = 1}, .b = {.padding = 1}, .d = {.padding = 1}});
}

TEST_TABLE(Types) {
  for (Types types : getTypeRows()) {
    auto add = [&](const char *size, Case testCase) {
      table.add(join(toString(types), size, "integers"), testCase);
      testCase.values = Values::Reals;
      // Keeps most sums within the range of a byte.
      if (isInteger(types.input))
        testCase.alpha = 0x1p-10;
      table.add(join(toString(types), size, "reals"), testCase);
    };
    Case testCase{.types = types, .alpha = 0.5, .beta = 2};
    add("small", testCase);
    add("wide", widen(testCase));
  }
}

/// Every combination of side, operations and orders. They come down to eight
/// kernels for each size of element.
TEST_TABLE(Orders) {
  for (Format format : {F16, I8}) {
    for (int bits = 0; bits < 64; ++bits) {
      auto has = [&](int bit) { return (bits >> bit & 1) != 0; };
      Case testCase{.types = {format},
                    .sparseB = has(0),
                    .transposeA = has(1),
                    .transposeB = has(2),
                    .a = {.columnMajor = has(3) == has(1)},
                    .b = {.columnMajor = has(4) != has(2)},
                    .c = {.columnMajor = !has(5)},
                    .d = {.columnMajor = !has(5)},
                    .beta = 1};
      auto order = [&](int bit) { return has(bit) ? "row" : "col"; };
      addBothSizes(table,
                   join(getName(format), has(0) ? "sparseB" : "sparseA",
                        has(1) ? 'T' : 'N', has(2) ? 'T' : 'N', order(3),
                        order(4), order(5)),
                   testCase);
    }
  }
}

TEST_TABLE(Alignment) {
  const std::pair<const char *, Placement Case::*> operands[] = {
      {"a", &Case::a}, {"b", &Case::b}, {"c", &Case::c}, {"d", &Case::d}};
  for (auto [name, operand] : operands) {
    Case testCase{.api = Api::SparseLt, .beta = 1};
    testCase.*operand = {.padding = 1};
    addBothSizes(table, join("odd_ld", name), testCase);
    // A plan learns of the pointers only when it is launched.
    testCase.api = Api::HipSparseLt;
    testCase.*operand = {.offset = 1};
    addBothSizes(table, join("odd_pointer", name), testCase);
  }
  for (bool columnMajor : {false, true}) {
    for (int bytes : {1, 2, 4, 8, 16}) {
      Placement all{
          .columnMajor = columnMajor, .padding = bytes, .offset = bytes};
      addBothSizes(table, join("i8", columnMajor ? "col" : "row", bytes),
                   {.types = {I8}, .a = all, .b = all, .c = all, .d = all});
    }
  }
}

/// Lines that start aligned but end short of 16 bytes, which is the unit in
/// which Hopper's copy engine clips a store.
TEST_TABLE(RaggedLines) {
  for (bool columnMajor : {false, true})
    table.add(columnMajor ? "col" : "row",
              Case{.api = Api::SparseLt,
                   .m = 75,
                   .n = 75,
                   .k = 256,
                   .d = {.columnMajor = columnMajor, .padding = 5},
                   .layerTokens = 8192});
}

TEST_TABLE(Shapes) {
  struct Size {
    int64_t m, n, k;
  };
  auto add = [&](Api api, Format format, Size size) {
    table.add(join(getName(api), getName(format), size.m, size.n, size.k),
              Case{.api = api,
                   .types = {format, format == I8 ? I32 : F32},
                   .m = size.m,
                   .n = size.n,
                   .k = size.k});
  };
  for (Size size : {Size{8, 8, 8}, {264, 136, 72}, {24, 296, 264}})
    add(Api::HipSparseLt, F16, size);
  for (Size size : {Size{16, 16, 16}, {144, 272, 176}})
    add(Api::HipSparseLt, I8, size);
  for (Format format : {F16, I8}) {
    for (Size size : {Size{1, 1, 8}, {257, 1, 256}, {3, 259, 128}})
      add(Api::SparseLt, format, size);
    // Tails on both sides of each instruction's and each tile's depth.
    for (int64_t k : {8, 24, 40, 56, 72, 120, 136, 248, 264, 520, 1376})
      add(Api::SparseLt, format, {33, 17, k});
  }
}

/// Enough tiles that each workgroup of a persistent kernel takes several.
TEST_TABLE(Waves) {
  if (isSimulated())
    return;
  for (Types types : {Types{BF16}, Types{getByteFormat(), F16}})
    for (bool columnMajor : {false, true})
      table.add(join(toString(types), columnMajor ? "col" : "row"),
                Case{.api = Api::SparseLt,
                     .types = types,
                     .m = 4624,
                     .n = 4112,
                     .k = 384,
                     .d = {.columnMajor = columnMajor},
                     .cIsD = true,
                     .bias = Per::Row,
                     .layerTokens = 8192});
}

TEST_TABLE(Batches) {
  auto add = [&](const char *name, Case testCase) {
    testCase.batch = 3;
    testCase.beta = 1;
    addBothSizes(table, name, testCase);
  };
  constexpr Placement kShared{.broadcast = true};
  constexpr Placement kApart{.padding = 8, .batchPadding = 4096};
  constexpr Placement kOdd{.batchPadding = 1};
  add("adjacent", {});
  add("apart", {.a = kApart, .b = kApart, .c = kApart, .d = kApart});
  add("odd_strides", {.a = kOdd, .b = kOdd, .c = kOdd, .d = kOdd});
  add("shared_sparse_a", {.a = kShared});
  add("shared_dense_b", {.b = kShared});
  add("shared_sparse_b", {.sparseB = true, .b = kShared});
  add("shared_dense_a", {.sparseB = true, .a = kShared});
  add("shared_c", {.c = kShared});
  add("c_is_d", {.d = kApart, .cIsD = true});
  add("split_k", {.k = 512, .cIsD = true, .splitK = 2});
  // CUDA limits two of a grid's three axes to 65535.
  if (!isSimulated())
    table.add("more_than_a_grid_axis",
              Case{.batch = 70000, .m = 8, .n = 8, .k = 8});
}

/// One operand at a time reaches past 2^31 and 2^32, counted in bytes, and for
/// I8 in elements too.
TEST_TABLE(HugeOffsets) {
  const std::pair<const char *, Placement Case::*> operands[] = {
      {"a", &Case::a}, {"b", &Case::b}, {"c", &Case::c}, {"d", &Case::d}};
  for (auto [name, operand] : operands) {
    // hipSPARSELt's compressed buffer has no strides to stretch.
    Api api = operand == &Case::a ? Api::SparseLt : Api::HipSparseLt;
    auto add = [&](const char *stride, Format format, Placement placement) {
      Case testCase{.api = api,
                    .types = {format},
                    .batch = placement.batchPadding != 0 ? 3 : 1,
                    .m = 32,
                    .n = 32,
                    .k = 128,
                    .beta = 1};
      testCase.*operand = placement;
      table.add(join(name, stride, getName(format)), testCase);
    };
    add("ld", I8, {.padding = 9 << 24});
    add("ld", F16, {.padding = 9 << 23});
    add("batch_stride", I8, {.batchPadding = 1ll << 31});
  }
  table.add("one_step_of_ld", Case{.api = Api::SparseLt,
                                   .types = {I8},
                                   .n = 2,
                                   .b = {.padding = 1ll << 32}});
  table.add("along_k", Case{.types = {I8},
                            .k = 128,
                            .b = {.columnMajor = true, .padding = 9 << 22}});
  table.add("bias_and_gate",
            Case{.batch = 2,
                 .bias = Per::Row,
                 .biasPlacement = {.batchPadding = 1 << 30},
                 .gate = F16,
                 .gatePlacement = {.batchPadding = 1ll << 31}});
}

} // namespace
} // namespace sparselt::test
