//===- Lowering.cpp - Conversion patterns from plain functions ------------===//

#include "Support/Lowering.h"

using namespace mlir;
using namespace sparselt;

void Lowerings::addPattern(StringRef opName, Function function) {
  struct Pattern : ConversionPattern {
    // The benefit puts a target's own lowering ahead of the generic one.
    Pattern(const TypeConverter &converter, StringRef opName,
            MLIRContext *context, Function function, const Target &target)
        : ConversionPattern(converter, opName, /*benefit=*/2, context),
          function(std::move(function)), target(target) {}

    using ConversionPattern::matchAndRewrite;
    LogicalResult
    matchAndRewrite(Operation *op, ArrayRef<ValueRange> operands,
                    ConversionPatternRewriter &rewriter) const override {
      Lowering lowering(op, operands, rewriter, *getTypeConverter(), target);
      std::optional<Replacements> results = function(lowering, op);
      if (!results)
        return rewriter.notifyMatchFailure(op, "not the target's special case");
      rewriter.replaceOpWithMultiple(op, std::move(*results));
      return success();
    }

    Function function;
    const Target &target;
  };
  patterns.add<Pattern>(converter, opName, patterns.getContext(),
                        std::move(function), target);
}
