//===- Operand.h - From a caller's matrix to a memref -----------*- C++ -*-===//
//
// This is where the C API's rules on matrices are checked, and where it is
// decided which facts a kernel may rely on. Each fact can make a kernel faster,
// and each multiplies the number of kernels.
//
//===----------------------------------------------------------------------===//

#ifndef SPARSELT_RUNTIME_CORE_OPERAND_H
#define SPARSELT_RUNTIME_CORE_OPERAND_H

#include "Core/Signature.h"

namespace sparselt {

/// How an operation uses a matrix.
struct Use {
  enum Columns : uint8_t {
    /// The n axis.
    Tokens,
    /// The k axis, whole or compressed.
    Dense,
    Values,
    Positions,
  };

  /// For messages.
  const char *name;
  Columns columns;
  bool isWritten = false;
  /// Whether it may repeat along rows and columns.
  bool broadcasts = false;
  /// Whether it has the batch axis even with one batch.
  bool isPerGroup = false;
  /// Stands for the matrix's own type, which then need not be a matmul's.
  std::optional<ElementType> element;
};

struct Operand {
  const char *name = "";
  OperandType type;
  uintptr_t address = 0;
  std::array<int64_t, kNumAxes> sizes = {};
  /// In elements.
  std::array<int64_t, kNumAxes> strides = {};
  /// OperandType::alignment, were the address well aligned.
  uint8_t strideAlignment = OperandType::kMaxAlignment;

  /// If `axis` is the contiguous one, states no more alignment than that of an
  /// element. kNumAxes stands for an operand of single numbers.
  void dropAlignmentAlong(Axis axis) {
    if (type.contiguous == axis)
      type.alignment = strideAlignment = getBytes(type.element);
  }

  bool isEmpty() const {
    return !sizes[kBatch] || !sizes[kRows] || !sizes[kColumns];
  }

  /// Writes its input slots of a launch description, and returns their end.
  int64_t *writeInputs(int64_t *slots) const;
};

/// Fails unless `size` is one that kernels can index.
void checkSize(const char *name, int64_t size);
void checkShape(const sparseltShape &shape);

ElementType getElementType(const char *name, sparseltType type);

/// Describes `matrix`, which has `shape.k` columns before any compression.
Operand describeOperand(const sparseltMatrix &matrix,
                        const sparseltShape &shape, const Use &use);

struct SparseOperand {
  Operand values, positions;
};
SparseOperand describeOperand(const sparseltSparseMatrix &matrix,
                              const sparseltShape &shape, bool isWritten,
                              bool isPerGroup = false);

} // namespace sparselt

#endif // SPARSELT_RUNTIME_CORE_OPERAND_H
