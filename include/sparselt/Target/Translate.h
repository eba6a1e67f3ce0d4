//===- Translate.h - From a lowered module to loadable code -----*- C++ -*-===//

#ifndef SPARSELT_TARGET_TRANSLATE_H
#define SPARSELT_TARGET_TRANSLATE_H

#include "sparselt/Model/LaunchDescription.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace sparselt {

enum class CodeFormat { Loadable, Assembly, LLVMIR };

/// Compiles the kernels of a module that has been through the whole ladder.
/// What is loadable is a linked code object for AMD, and PTX for NVIDIA.
mlir::FailureOr<std::string> translateToCode(mlir::ModuleOp module,
                                             CodeFormat format);

/// Describes the launches of a host function of such a module.
mlir::FailureOr<LaunchDescription>
translateToLaunchDescription(mlir::func::FuncOp function);

/// The same for the module's one host function.
mlir::FailureOr<LaunchDescription>
translateToLaunchDescription(mlir::ModuleOp module);

/// Adds what `translateToCode` needs.
void registerTranslations(mlir::DialectRegistry &registry);

/// The descriptions of all functions as text, one after the other.
mlir::FailureOr<std::string> describeAllLaunches(mlir::ModuleOp module);

} // namespace sparselt

#endif // SPARSELT_TARGET_TRANSLATE_H
