//===- Fields.h - A problem's properties, as text ---------------*- C++ -*-===//
//
// Each field is both a flag and a key of a suite, under hipsparselt-bench's
// name for it.
//
//===----------------------------------------------------------------------===//

#ifndef SPARSELT_BENCH_INPUT_FIELDS_H
#define SPARSELT_BENCH_INPUT_FIELDS_H

#include "Input/Problem.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <functional>
#include <map>

namespace sparselt::bench {

struct Field {
  llvm::StringRef name, help;
  /// Throws an Error that says what was expected.
  std::function<void(Problem &, llvm::StringRef)> set;
  llvm::StringRef alias = "";
  /// Whether the flag alone means 1.
  bool isSwitch = false;
};

/// General fields come before those that override them.
llvm::ArrayRef<Field> getFields();

/// By name or by alias.
const Field *findField(llvm::StringRef name);

struct Setting {
  std::string value;
  /// For messages: "FILE:LINE:COLUMN", or the flag.
  std::string origin;
};
using Settings = std::map<const Field *, Setting>;

/// Every union of one of `left` with one of `right`, which varies fastest. Its
/// values win, except that labels and schedules add up.
std::vector<Settings> cross(llvm::ArrayRef<Settings> left,
                            llvm::ArrayRef<Settings> right);

/// `device` decides which fp8 formats "f8_r" and "bf8_r" are.
Problem makeProblem(const Settings &settings, const sparseltDeviceInfo &device);

} // namespace sparselt::bench

#endif // SPARSELT_BENCH_INPUT_FIELDS_H
