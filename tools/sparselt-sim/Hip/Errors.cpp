//===- Errors.cpp - The last error, and the errors' names -----------------===//

#include "Hip/Runtime.h"

#include <utility>

using namespace sparselt::sim;

namespace {
struct ErrorText {
  hipError_t error;
  const char *name, *description;
};
} // namespace

static const ErrorText &textOf(hipError_t error) {
  static constexpr ErrorText texts[] = {
      {hipSuccess, "hipSuccess", "no error"},
      {hipErrorInvalidValue, "hipErrorInvalidValue", "invalid argument"},
      {hipErrorOutOfMemory, "hipErrorOutOfMemory", "out of memory"},
      {hipErrorNotInitialized, "hipErrorNotInitialized", "not initialised"},
      {hipErrorInvalidConfiguration, "hipErrorInvalidConfiguration",
       "invalid launch configuration"},
      {hipErrorInvalidMemcpyDirection, "hipErrorInvalidMemcpyDirection",
       "invalid direction for a copy"},
      {hipErrorNoDevice, "hipErrorNoDevice", "no device"},
      {hipErrorInvalidDevice, "hipErrorInvalidDevice", "invalid device"},
      {hipErrorInvalidImage, "hipErrorInvalidImage", "invalid code object"},
      {hipErrorNoBinaryForGpu, "hipErrorNoBinaryForGpu",
       "the code object is for another device"},
      {hipErrorFileNotFound, "hipErrorFileNotFound", "file not found"},
      {hipErrorInvalidHandle, "hipErrorInvalidHandle", "invalid handle"},
      {hipErrorIllegalState, "hipErrorIllegalState",
       "not allowed in this state"},
      {hipErrorNotFound, "hipErrorNotFound", "not found"},
      {hipErrorNotReady, "hipErrorNotReady", "not ready"},
      {hipErrorIllegalAddress, "hipErrorIllegalAddress",
       "a kernel accessed memory outside its allocations"},
      {hipErrorHostMemoryAlreadyRegistered,
       "hipErrorHostMemoryAlreadyRegistered",
       "the memory is already registered"},
      {hipErrorHostMemoryNotRegistered, "hipErrorHostMemoryNotRegistered",
       "the memory is not registered"},
      {hipErrorLaunchFailure, "hipErrorLaunchFailure",
       "a kernel failed one of the simulator's checks"},
      {hipErrorNotSupported, "hipErrorNotSupported", "not supported"},
      {hipErrorStreamCaptureUnsupported, "hipErrorStreamCaptureUnsupported",
       "not allowed during a capture"},
      {hipErrorStreamCaptureInvalidated, "hipErrorStreamCaptureInvalidated",
       "an earlier error spoiled the capture"},
      {hipErrorStreamCaptureMerge, "hipErrorStreamCaptureMerge",
       "two captures cannot be merged"},
      {hipErrorStreamCaptureUnmatched, "hipErrorStreamCaptureUnmatched",
       "the capture began in another stream"},
      {hipErrorStreamCaptureImplicit, "hipErrorStreamCaptureImplicit",
       "the null stream would depend on a capturing stream"},
      {hipErrorCapturedEvent, "hipErrorCapturedEvent",
       "the event was recorded in a capture"},
      {hipErrorStreamCaptureWrongThread, "hipErrorStreamCaptureWrongThread",
       "the capture began in another thread"},
      {hipErrorUnknown, "hipErrorUnknown", "unknown error"},
  };
  return *std::ranges::find(std::begin(texts), std::end(texts) - 1, error,
                            &ErrorText::error);
}

const char *hipGetErrorName(hipError_t error) { return textOf(error).name; }

const char *hipGetErrorString(hipError_t error) {
  return textOf(error).description;
}

hipError_t hipPeekAtLastError() { return thisThread().lastError; }

hipError_t hipGetLastError() {
  return std::exchange(thisThread().lastError, hipSuccess);
}
