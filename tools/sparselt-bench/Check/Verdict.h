//===- Verdict.h - Whether a result is right --------------------*- C++ -*-===//

#ifndef SPARSELT_BENCH_CHECK_VERDICT_H
#define SPARSELT_BENCH_CHECK_VERDICT_H

#include <cstdint>
#include <optional>
#include <string>

namespace sparselt::bench {

/// Fills outputs before a launch. It is NaN or a huge number in every format.
inline constexpr uint8_t kPoison = 0x7f;

struct Verdict {
  enum class Kind {
    Unchecked,
    Right,
    Wrong,
    /// It did not compile or launch.
    Failed,
    /// A peer has no such operation.
    Refused,
  };

  Kind kind = Kind::Unchecked;
  std::string message;
  /// The error's 2-norm over the reference's.
  std::optional<double> normError;
  /// The largest distance from the rounded reference, in representable values.
  std::optional<int64_t> ulps;

  bool isBad() const { return kind == Kind::Wrong || kind == Kind::Failed; }

  const char *getName() const {
    constexpr const char *names[] = {"unchecked", "ok", "WRONG", "FAILED",
                                     "refused"};
    return names[int(kind)];
  }
};

} // namespace sparselt::bench

#endif // SPARSELT_BENCH_CHECK_VERDICT_H
