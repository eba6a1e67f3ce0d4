//===- Program.h - Loaded code and its launch description -------*- C++ -*-===//

#ifndef SPARSELT_RUNTIME_DRIVER_PROGRAM_H
#define SPARSELT_RUNTIME_DRIVER_PROGRAM_H

#include "Driver/Driver.h"

namespace sparselt {

/// Fails with SPARSELT_COMPILER_ERROR if the text is not one.
LaunchDescription readLaunchDescription(std::string_view text);

/// Follows a launch description. It belongs to the context that was current
/// when it was made, and is immutable, so threads may share it.
class Program {
public:
  Program(Driver &driver, std::string code, LaunchDescription description);
  /// For code that several programs share.
  Program(Driver &driver, Driver::Module module, LaunchDescription description);

  /// Includes the room to align a pointer to it.
  size_t getWorkspaceBytes(std::span<const int64_t> inputs) const;

  /// `workspaceBytes` may be SPARSELT_REST_OF_ALLOCATION.
  void run(std::span<const int64_t> inputs, void *workspace,
           size_t workspaceBytes, Driver::Stream stream) const;

private:
  using Slots = std::array<int64_t, kMaxSlots>;

  void findFunctions(Driver::Module module);
  std::span<const int64_t> evaluate(std::span<const int64_t> inputs,
                                    const void *workspace, Slots &slots) const;

  Driver &driver;
  /// Some HIP releases refer to the image rather than copy it.
  std::string code;
  LaunchDescription description;
  std::vector<Function> functions;
};

} // namespace sparselt

#endif // SPARSELT_RUNTIME_DRIVER_PROGRAM_H
