//===- Statement.h - One line of assembly, split up -------------*- C++ -*-===//
//
// LLVM does not install the tables that name an MCInst's operands, so the
// simulator reads the printed form. That has a second merit: the printer shows
// every modifier that is set, so one that nothing here understands is noticed.
//
//===----------------------------------------------------------------------===//

#ifndef SPARSELT_SIM_DECODE_STATEMENT_H
#define SPARSELT_SIM_DECODE_STATEMENT_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

namespace sparselt::sim {

/// An operand as it is written, such as `-|v1.h|` or `s[2:3]`.
struct Token {
  enum Kind { Nothing, Sgpr, Vgpr, Agpr, Integer, Float };
  /// `null` and `off` are Nothing.
  Kind kind = Nothing;
  unsigned index = 0, count = 0;
  int64_t integer = 0;
  double real = 0;
  bool negated = false, absolute = false, signExtended = false;
  bool highHalf = false;
};

/// `name`, `name:value` or `name(value)`.
struct Modifier {
  llvm::StringRef name, value;
};

struct Statement {
  explicit Statement(llvm::StringRef text);

  /// Without a suffix that only names the encoding.
  llvm::StringRef mnemonic;
  llvm::SmallVector<Token, 6> operands;
  /// Every word that is not an operand.
  llvm::SmallVector<Modifier, 6> modifiers;
};

} // namespace sparselt::sim

#endif // SPARSELT_SIM_DECODE_STATEMENT_H
