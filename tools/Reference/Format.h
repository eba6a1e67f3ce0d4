//===- Format.h - Number formats, bit by bit --------------------*- C++ -*-===//

#ifndef SPARSELT_REFERENCE_FORMAT_H
#define SPARSELT_REFERENCE_FORMAT_H

#include <cstdint>
#include <string_view>

namespace sparselt::reference {

enum class Format { F16, BF16, F32, I8, I32, E4M3, E5M2, E4M3Fnuz, E5M2Fnuz };

std::string_view getName(Format format);
int getBytes(Format format);
bool isInteger(Format format);
bool isFp8(Format format);

double decode(Format format, uint32_t bits);

/// Converts as a matmul does when it stores a result: to nearest, ties to
/// even, except that I32 cuts toward zero. Integers and fp8 saturate; the other
/// formats overflow to infinity. Formats without -0 give +0 for it.
uint32_t encode(Format format, double value);

inline double roundTo(Format format, double value) {
  return decode(format, encode(format, value));
}

} // namespace sparselt::reference

#endif // SPARSELT_REFERENCE_FORMAT_H
