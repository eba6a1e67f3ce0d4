//===- Weights.h - The cases that prune and compress share ------*- C++ -*-===//

#ifndef SPARSELT_TEST_KERNELS_WEIGHTS_H
#define SPARSELT_TEST_KERNELS_WEIGHTS_H

#include "test/Support/TestTable.h"
#include "test/Support/WeightCalls.h"

namespace sparselt::test {

/// A case that matters only for its sparse operand.
inline Case describeWeight(Format format, Placement placement = {},
                           bool sparseB = false, bool transpose = false) {
  return {.types = {format, isFp8(format) ? Format::F32 : format},
          .sparseB = sparseB,
          .transposeA = transpose,
          .transposeB = transpose,
          .a = placement,
          .b = placement};
}

using WeightTest = void (*)(WeightCalls &, const MatrixLayout &);

/// Adds `test` for every format, form of call, and kind of layout.
inline void addWeightTests(const TestTable &table, WeightTest test) {
  auto add = [&](const std::string &name, Form form, const Case &testCase) {
    table.add(name, [=] {
      WeightCalls calls(form, testCase);
      test(calls, testCase.getSparse());
    });
  };
  for (Format format : getInputFormats())
    add(std::string(getName(format)), Form::Descriptor, describeWeight(format));

  for (Form form : {Form::Plan, Form::Descriptor}) {
    for (int bits = 0; bits < 8; ++bits) {
      bool sparseB = bits & 1, transpose = bits & 2, columnMajor = bits & 4;
      add(join(getName(form), sparseB ? 'B' : 'A', transpose ? 'T' : 'N',
               columnMajor ? "along_rows" : "along_k"),
          form,
          describeWeight(Format::F16, {.columnMajor = columnMajor}, sparseB,
                         transpose));
    }
  }

  for (bool columnMajor : {false, true}) {
    Case odd = describeWeight(columnMajor ? Format::I8 : Format::BF16,
                              {.columnMajor = columnMajor,
                               .padding = 1,
                               .batchPadding = 3,
                               .offset = 1});
    odd.batch = 2;
    add(join("odd", getName(odd.types.input)), Form::Descriptor, odd);
  }
  add("sparselt", Form::SparseLt,
      {.batch = 2, .m = 260, .k = 40, .guard = Guard::Tight});
  add("sparselt_smallest", Form::SparseLt,
      {.m = 4, .k = 8, .guard = Guard::Tight});
  // With more rows than columns, hipSPARSELt's check skips the later rows.
  add("broadcast", Form::Plan,
      {.batch = 3, .m = 208, .a = {.broadcast = true}});
  add("huge_ld", Form::Descriptor, {.m = 32, .a = {.padding = 9 << 23}});
  if (!isSimulated())
    add("large", Form::Descriptor, {.m = 1032, .k = 1152});
}

} // namespace sparselt::test

#endif // SPARSELT_TEST_KERNELS_WEIGHTS_H
