//===- Epilogue.cpp - What follows the sum --------------------------------===//

#include "Sizes.h"

#include <cmath>

namespace sparselt::test {
namespace {

using enum Format;
using Kind = Activation::Kind;

TEST_TABLE(Activations) {
  const std::pair<const char *, Activation> activations[] = {
      {"relu", {Kind::Relu, 0, INFINITY}},
      // Many values are exactly at these bounds.
      {"relu_clipped", {Kind::Relu, 0.5, 2}},
      {"relu_negative_threshold", {Kind::Relu, -1, 3}},
      {"relu_negative_bound", {Kind::Relu, -2, -1}},
      {"gelu", {Kind::Gelu, 1}},
      {"gelu_scaled", {Kind::Gelu, -2.5}},
      {"abs", {Kind::Abs}},
      {"leaky_relu", {Kind::LeakyRelu, 0.25}},
      {"sigmoid", {Kind::Sigmoid}},
      {"tanh", {Kind::Tanh, 0.5, 3}},
  };
  for (const auto &[name, activation] : activations) {
    // F32 shows the smallest errors, such as GeLU's erf form for its tanh form.
    Case testCase{
        .types = {F16, F32}, .alpha = 0.0625, .activation = activation};
    table.add(name, testCase);
    testCase.api = Api::SparseLt;
    table.add(join(name, "sparselt"), testCase);
    // Here exp2 overflows, and a careless formula divides infinities.
    testCase.alpha = 1024;
    table.add(join(name, "far_from_zero"), testCase);
  }
  // A narrow result is no licence for a coarser formula: NVIDIA's own tanh
  // would round some of these the wrong way.
  for (Activation activation : {Activation{Kind::Gelu, 1}, {Kind::Tanh, 1, 2}})
    table.add(activation.kind == Kind::Gelu ? "gelu_f16" : "tanh_f16",
              {.types = {F16},
               .m = 256,
               .n = 128,
               .alpha = 0.125,
               .activation = activation,
               .values = Values::Reals});
  // Whole numbers leave no tie to round, so these must be exact.
  addBothSizes(table, "gelu_to_i8",
               {.types = {I8}, .activation = {Kind::Gelu, 1}});
  addBothSizes(table, "relu_to_i8",
               {.types = {I8}, .activation = {Kind::Relu, 3, 100}});
}

TEST_TABLE(Bias) {
  const std::pair<Types, Format> rows[] = {
      {{F16}, F16},  {{F16}, F32}, {{BF16}, BF16},
      {{BF16}, F32}, {{I8}, F32},  {{getByteFormat(), F16}, F32}};
  for (auto [types, format] : rows)
    addBothSizes(table, join(toString(types), getName(format)),
                 {.types = types, .bias = Per::Row, .biasFormat = format});

  // D is square, so that a bias along the wrong axis is wrong but in bounds.
  for (bool sparseB : {false, true})
    for (bool columnMajor : {false, true})
      table.add(join("follows_rows", sparseB ? "sparseB" : "sparseA",
                     columnMajor ? "col" : "row"),
                Case{.n = 80,
                     .sparseB = sparseB,
                     .c = {.columnMajor = columnMajor},
                     .d = {.columnMajor = columnMajor},
                     .bias = Per::Row});

  const std::pair<const char *, Placement> strides[] = {
      {"shared", {.broadcast = true}},
      {"adjacent", {}},
      {"odd", {.batchPadding = 3, .offset = 1}}};
  for (const auto &[name, placement] : strides)
    addBothSizes(table, join("batches", name),
                 {.batch = 2,
                  .bias = Per::Row,
                  .biasFormat = F16,
                  .biasPlacement = placement});
  addBothSizes(table, "per_column",
               {.api = Api::SparseLt, .bias = Per::Column});
}

TEST_TABLE(Scales) {
  addBothSizes(table, "negative", {.alpha = -3, .beta = -0.5});
  addBothSizes(table, "c_is_d", {.cIsD = true, .beta = 2});
  addBothSizes(table, "c_has_its_own_ld",
               {.c = {.padding = 24}, .d = {.padding = 8}, .beta = 1});
  addBothSizes(table, "c_has_its_own_order",
               {.api = Api::SparseLt, .c = {.columnMajor = true}, .beta = 1});
  for (bool sparseB : {false, true}) {
    Case testCase{.types = {I8, BF16},
                  .batch = 2,
                  .sparseB = sparseB,
                  .beta = 1,
                  .alphaVector = Per::Row};
    const char *side = sparseB ? "sparseB" : "sparseA";
    addBothSizes(table, join("alpha_vector", side), testCase);
    testCase.betaVector = Per::Row;
    if (isNvidia())
      addBothSizes(table, join("beta_vector", side), testCase);
  }
  for (Per per : {Per::Row, Per::Column})
    addBothSizes(table, per == Per::Row ? "per_row" : "per_column",
                 {.api = Api::SparseLt,
                  .alpha = 2,
                  .beta = 2,
                  .alphaVector = per,
                  .betaVector = per});
}

TEST_TABLE(Gate) {
  std::vector<std::pair<Types, Format>> rows = {
      {{F16}, F16}, {{BF16}, BF16}, {{F16}, F32}};
  if (Format fp8 = getByteFormat(); isFp8(fp8))
    rows.insert(rows.end(), {{{fp8, F32}, F32}, {{fp8, F32}, fp8}});
  for (auto [types, format] : rows)
    addBothSizes(table, join(toString(types), getName(format)),
                 {.types = types, .gate = format});

  addBothSizes(table, "shared_with_own_ld",
               {.batch = 2,
                .gate = F16,
                .gatePlacement = {.padding = 3, .broadcast = true}});
  constexpr Placement kColumns{.columnMajor = true};
  addBothSizes(table, "follows_everything_else",
               {.batch = 2,
                .sparseB = true,
                .c = kColumns,
                .d = kColumns,
                .alpha = 0.125,
                .beta = 2,
                .alphaVector = Per::Row,
                .bias = Per::Row,
                .activation = {Kind::Relu, 0, 6},
                .gate = F16,
                .gatePlacement = kColumns});
}

} // namespace
} // namespace sparselt::test
