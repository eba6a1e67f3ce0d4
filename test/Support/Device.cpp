//===- Device.cpp - The device that the tests run on ----------------------===//

#include "test/Support/Device.h"

#include <algorithm>

namespace sparselt::test {
namespace {

using enum Format;

struct TypeNames {
  Format format;
  hipDataType hip;
  sparseltType own;
};

constexpr TypeNames kTypeNames[] = {
    {F16, HIP_R_16F, SPARSELT_F16},
    {BF16, HIP_R_16BF, SPARSELT_BF16},
    {F32, HIP_R_32F, SPARSELT_F32},
    {I8, HIP_R_8I, SPARSELT_I8},
    {I32, HIP_R_32I, SPARSELT_I32},
    {E4M3, HIP_R_8F_E4M3, SPARSELT_E4M3},
    {E5M2, HIP_R_8F_E5M2, SPARSELT_E5M2},
    {E4M3Fnuz, HIP_R_8F_E4M3_FNUZ, SPARSELT_E4M3_FNUZ},
    {E5M2Fnuz, HIP_R_8F_E5M2_FNUZ, SPARSELT_E5M2_FNUZ},
};

const TypeNames &getTypeNames(Format format) {
  return *std::ranges::find(kTypeNames, format, &TypeNames::format);
}

std::vector<Format> getFp8Formats() {
  const std::string &target = Driver::get().getDevice().target;
  if (target == "gfx942")
    return {E4M3Fnuz, E5M2Fnuz};
  if (isNvidia() && std::stoi(target.substr(3)) < 89)
    return {};
  return {E4M3, E5M2};
}

} // namespace

bool isNvidia() { return !Driver::get().isHip(); }

bool isSimulated() {
  return Driver::get().getDevice().name.contains("(simulated)");
}

std::string toString(const Types &types) {
  std::string text(getName(types.input));
  if (types.c != types.output)
    text.append("_plus_").append(getName(types.c));
  text.append("_to_").append(getName(types.output));
  return types.computesInHalf ? text + "_in_half" : text;
}

std::vector<Format> getInputFormats() {
  std::vector<Format> formats = getFp8Formats();
  formats.insert(formats.begin(), {F16, BF16, I8});
  if (isNvidia())
    formats.push_back(F32);
  return formats;
}

std::vector<Types> getTypeRows() {
  std::vector<Types> rows = {{F16}, {F16, F32}, {BF16},     {BF16, F32},
                             {I8},  {I8, F16},  {I8, BF16}, {I8, I32}};
  for (Format fp8 : getFp8Formats()) {
    rows.insert(rows.end(), {{fp8, F32}, {fp8, F16}, {fp8, BF16}});
    if (isNvidia())
      rows.insert(rows.end(), {{fp8, fp8, F16}, {fp8, fp8, BF16}});
  }
  if (isNvidia())
    rows.insert(rows.end(), {{F32}, {.input = F16, .computesInHalf = true}});
  return rows;
}

Format getByteFormat() {
  std::vector<Format> formats = getFp8Formats();
  return formats.empty() ? I8 : formats.front();
}

hipDataType getHipType(Format format) { return getTypeNames(format).hip; }

sparseltType getSparseLtType(Format format) { return getTypeNames(format).own; }

Refusal::Refusal(const char *call, int status)
    : std::runtime_error(std::string(call) + " returned " +
                         std::to_string(status) +
                         "; the last error is: " + sparseltGetLastError()),
      status(status) {}

void require(hipsparseStatus_t status, const char *call) {
  if (status != HIPSPARSE_STATUS_SUCCESS)
    throw Refusal(call, status);
}

void require(sparseltStatus status, const char *call) {
  if (status != SPARSELT_SUCCESS)
    throw Refusal(call, status);
}

} // namespace sparselt::test
