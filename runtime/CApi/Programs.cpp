//===- Programs.cpp - The functions of sparselt.h for compiled programs ---===//

#include "sparselt.h"

#include "CApi/Guard.h"
#include "Host/Buffers.h"
#include "Host/HostModule.h"

#include <utility>

using namespace sparselt;

namespace {
/// What lies between sparseltBeginPrograms and sparseltEndPrograms.
struct Scope {
  bool isOpen = false;
  sparseltStream stream = nullptr;
  sparseltStatus status = SPARSELT_SUCCESS;
};
} // namespace

static thread_local Scope scope;

/// Compiled code checks no status, so a failure is kept for its caller.
template <typename Body>
static void attempt(Body body) {
  if (scope.status != SPARSELT_SUCCESS)
    return;
  sparseltStatus status = guard(body);
  if (scope.isOpen)
    scope.status = status;
  else if (status != SPARSELT_SUCCESS)
    std::fprintf(stderr, "sparselt: error: %s\n", lastError);
}

void sparseltBeginPrograms(sparseltStream stream) {
  if (!scope.isOpen)
    scope = {.isOpen = true, .stream = stream};
  else
    attempt([] {
      fail(SPARSELT_INVALID_ARGUMENT, "sparseltBeginPrograms does not nest");
    });
}

sparseltStatus sparseltEndPrograms() {
  if (!scope.isOpen)
    return report(
        SPARSELT_INVALID_ARGUMENT,
        "sparseltEndPrograms needs a sparseltBeginPrograms before it");
  return std::exchange(scope, {}).status;
}

void sparseltProgramRun(void **state, const char *code, size_t codeBytes,
                        const char *launch, const int64_t *inputs,
                        size_t numInputs, const sparseltProgramBuffer *buffers,
                        size_t numBuffers) {
  attempt([&] {
    const Program &program =
        HostModule::get(require(state, "state"))
            .getProgram({&require(code, "code"), codeBytes},
                        &require(launch, "launch"));
    runProgram(program, {&require(inputs, "inputs"), numInputs},
               {&require(buffers, "buffers"), numBuffers}, scope.stream);
  });
}

void *sparseltProgramAllocate(size_t bytes) {
  void *pointer = nullptr;
  attempt([&] { pointer = allocateOnStream(bytes, scope.stream); });
  return pointer;
}

void sparseltProgramFree(void *pointer) {
  auto release = [&] { Driver::get().free(pointer, scope.stream); };
  if (!pointer)
    return;
  if (scope.status == SPARSELT_SUCCESS)
    return attempt(release);
  // The memory goes back all the same, and the first failure's message stays.
  try {
    release();
  } catch (...) { // NOLINT(bugprone-empty-catch)
  }
}

void sparseltProgramCopy(void *to, const void *from, size_t bytes) {
  attempt([&] {
    if (bytes)
      copyOnStream(&require(static_cast<char *>(to), "a copy's target"), from,
                   bytes, scope.stream);
  });
}

const void *sparseltProgramGetConstant(void **state, const void *constant,
                                       size_t bytes) {
  const void *copy = nullptr;
  attempt([&] {
    copy = HostModule::get(require(state, "state"))
               .getConstant(constant, bytes, scope.stream);
  });
  return copy;
}
