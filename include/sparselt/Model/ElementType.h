//===- ElementType.h - Number formats of matrix elements --------*- C++ -*-===//

#ifndef SPARSELT_MODEL_ELEMENTTYPE_H
#define SPARSELT_MODEL_ELEMENTTYPE_H

#include <cstdint>
#include <string_view>

namespace sparselt {

enum class ElementType : uint8_t {
  F16,
  BF16,
  F32,
  I8,
  I32,
  E4M3,
  E5M2,
  E4M3FNUZ,
  E5M2FNUZ,
  // Only for matrices that are stored by rows.
  F64,
  ComplexF32,
  ComplexF64,
};

constexpr bool isInteger(ElementType type) {
  return type == ElementType::I8 || type == ElementType::I32;
}

constexpr bool isFloat8(ElementType type) {
  return type >= ElementType::E4M3 && type <= ElementType::E5M2FNUZ;
}

constexpr bool isComplex(ElementType type) {
  return type >= ElementType::ComplexF32;
}

constexpr int getBytes(ElementType type) {
  if (type == ElementType::I8 || isFloat8(type))
    return 1;
  if (type >= ElementType::F64)
    return type == ElementType::ComplexF64 ? 16 : 8;
  return type == ElementType::F16 || type == ElementType::BF16 ? 2 : 4;
}

/// The type as MLIR spells it.
constexpr std::string_view getName(ElementType type) {
  constexpr std::string_view names[] = {
      "f16",        "bf16",     "f32",          "i8",
      "i32",        "f8E4M3FN", "f8E5M2",       "f8E4M3FNUZ",
      "f8E5M2FNUZ", "f64",      "complex<f32>", "complex<f64>"};
  return names[static_cast<int>(type)];
}

/// The type in which products of `input` are summed.
constexpr ElementType getAccumulatorType(ElementType input) {
  return isInteger(input) ? ElementType::I32 : ElementType::F32;
}

/// How many dense columns one byte of positions describes. A 32-bit element is
/// 1:2 sparse, stored as 2:4 over its two halves.
constexpr int getColumnsPerPositionByte(int elementBytes) {
  return elementBytes == 4 ? 4 : 8;
}

} // namespace sparselt

#endif // SPARSELT_MODEL_ELEMENTTYPE_H
