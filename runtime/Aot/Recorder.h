//===- Recorder.h - Listing the problems of a real run ----------*- C++ -*-===//

#ifndef SPARSELT_RUNTIME_AOT_RECORDER_H
#define SPARSELT_RUNTIME_AOT_RECORDER_H

#include "Aot/ProblemList.h"

namespace sparselt {

/// Whether SPARSELT_RECORD names a list.
bool isRecording();

/// Adds a line to that list, unless it is there already.
void recordLine(const std::string &line);

/// Takes the arguments of `toLine`, which must have been checked.
template <typename... Problem>
void record(const Problem &...problem) {
  if (isRecording()) [[unlikely]]
    recordLine(toLine(problem...));
}

} // namespace sparselt

#endif // SPARSELT_RUNTIME_AOT_RECORDER_H
