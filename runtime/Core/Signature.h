//===- Signature.h - Everything that a kernel is specialised on -*- C++ -*-===//
//
// A signature is plain data, so that finding a kernel needs no string and no
// allocation. The IR is a function of it alone.
//
//===----------------------------------------------------------------------===//

#ifndef SPARSELT_RUNTIME_CORE_SIGNATURE_H
#define SPARSELT_RUNTIME_CORE_SIGNATURE_H

#include "Support/Hash.h"
#include "sparselt.h"
#include "sparselt/Model/Schedule.h"

#include <array>

namespace sparselt {

/// A memref has some of these axes, in this order.
enum Axis : uint8_t { kBatch, kRows, kColumns, kNumAxes };

/// A memref's type, and the facts that are stated about it.
struct OperandType {
  static constexpr int kMaxAlignment = 16;
  static constexpr int64_t kSmallStrideBytes = 4 << 20;

  bool isPresent = false;
  ElementType element = {};
  std::array<bool, kNumAxes> has = {};
  /// The axis whose stride is 1, or kNumAxes.
  Axis contiguous = kNumAxes;
  /// Bytes that divide the address and every other stride.
  uint8_t alignment = kMaxAlignment;
  /// Each size is a multiple of 2 to this power.
  std::array<uint8_t, kNumAxes> log2Multiples = {};
  bool hasSmallStrides = true;

  bool operator==(const OperandType &) const = default;
};

enum class Operation : uint8_t {
  Matmul,
  PruneStrip,
  PruneTile,
  Check,
  Compress,
  Decompress,
  Quantize,
};

/// The memrefs that a kernel may take, in the order of its arguments. Each is
/// rows x k, or m x n from kResult on.
enum Role : uint8_t {
  kValues,
  kPositions,
  /// B, or the uncompressed matrix of any other operation.
  kDense,
  /// D, the pruned or quantised matrix, or a check's flag.
  kResult,
  kC,
  kAlphaVector,
  kBetaVector,
  kBias,
  kGate,
  /// One for each batch.
  kCounts,
  /// One for each batch and row.
  kScales,
  /// A formula's operands, in the order of its variables.
  kFirstNamed,
  kNumRoles = kFirstNamed + SPARSELT_MAX_OPERANDS,
};

/// The f32 arguments that follow the memrefs of a matmul without a formula.
enum Scalar : uint8_t { kAlpha, kBeta, kParameter0, kParameter1, kNumScalars };

struct EpilogueFormula;

struct Signature {
  Operation operation;
  std::array<OperandType, kNumRoles> operands = {};

  /// For Quantize: the op's attribute of this name.
  int held = 0;

  // The rest is for a matmul only.
  sparseltActivation activation = SPARSELT_IDENTITY;
  bool fastAccumulation = false;
  bool isPaired = false;
  const EpilogueFormula *formula = nullptr;
  /// The variable of each named operand. One without a memref is a scalar.
  uint8_t numNamed = 0;
  std::array<uint16_t, SPARSELT_MAX_OPERANDS> variables = {};
  /// Has no instruction if the kernel leaves out the product.
  Schedule schedule = {};

  bool has(Role role) const { return operands[role].isPresent; }
  /// The roles from here on are unused.
  int getNumRoles() const { return kFirstNamed + numNamed; }
  bool multiplies() const { return schedule.instruction; }

  uint64_t hash() const {
    return hashNumbers(
        hashBytes(operands.data(), getNumRoles() * sizeof(OperandType)),
        std::hash<const EpilogueFormula *>()(formula), operation, activation,
        schedule.tileM, schedule.tileN, schedule.tileK, schedule.stages,
        schedule.splitK);
  }
  bool operator==(const Signature &) const = default;
};

} // namespace sparselt

#endif // SPARSELT_RUNTIME_CORE_SIGNATURE_H
