//===- Graphs.cpp - Stream capture and graphs -----------------------------===//
//
// A graph is its work in the order of submission, which respects every
// dependency that streams and events can express.
//
//===----------------------------------------------------------------------===//

#include "Hip/Runtime.h"

using namespace sparselt::sim;

static bool isCaptureMode(hipStreamCaptureMode mode) {
  return unsigned(mode) <= hipStreamCaptureModeRelaxed;
}

hipError_t hipStreamBeginCapture(hipStream_t stream,
                                 hipStreamCaptureMode mode) {
  return Runtime::call([&](Runtime &runtime) {
    Stream *found = runtime.streams.find(stream);
    if (!found)
      return runtime.findStream(stream) ? hipErrorStreamCaptureUnsupported
                                        : hipErrorInvalidHandle;
    if (!isCaptureMode(mode))
      return hipErrorInvalidValue;
    if (found->capture)
      return hipErrorIllegalState;
    found->capture = std::make_shared<Capture>(
        Capture{{}, stream, mode, std::this_thread::get_id()});
    return hipSuccess;
  });
}

hipError_t hipStreamEndCapture(hipStream_t stream, hipGraph_t *graph) {
  return Runtime::call([&](Runtime &runtime) {
    if (hipError_t error = setResult(graph, nullptr))
      return error;
    std::optional<Stream> found = runtime.findStream(stream);
    if (!found)
      return hipErrorInvalidHandle;
    Capture *capture = found->capture.get();
    if (!capture)
      return hipErrorIllegalState;
    if (capture->origin != stream)
      return hipErrorStreamCaptureUnmatched;
    if (capture->mode != hipStreamCaptureModeRelaxed &&
        capture->thread != std::this_thread::get_id())
      return hipErrorStreamCaptureWrongThread;

    for (auto &[handle, member] : runtime.streams.objects)
      if (member.capture == found->capture)
        member.capture = nullptr;
    if (capture->isInvalidated)
      return hipErrorStreamCaptureInvalidated;
    return setResult(graph, runtime.graphs.add(std::move(capture->graph)));
  });
}

hipError_t hipStreamIsCapturing(hipStream_t stream,
                                hipStreamCaptureStatus *status) {
  return Runtime::call([&](Runtime &runtime) {
    std::optional<Stream> found = runtime.findStream(stream);
    if (!found)
      return hipErrorInvalidHandle;
    if (!found->capture)
      return setResult(status, hipStreamCaptureStatusNone);
    return setResult(status, found->capture->isInvalidated
                                 ? hipStreamCaptureStatusInvalidated
                                 : hipStreamCaptureStatusActive);
  });
}

hipError_t hipThreadExchangeStreamCaptureMode(hipStreamCaptureMode *mode) {
  return Runtime::call([&](Runtime &) {
    if (!mode || !isCaptureMode(*mode))
      return hipErrorInvalidValue;
    std::swap(*mode, thisThread().captureMode);
    return hipSuccess;
  });
}

hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t *executable,
                                        hipGraph_t graph, unsigned long long) {
  return Runtime::call([&](Runtime &runtime) {
    const Graph *found = runtime.graphs.find(graph);
    if (!found || !executable)
      return hipErrorInvalidValue;
    return setResult(executable, runtime.executables.add(*found));
  });
}

hipError_t hipGraphInstantiate(hipGraphExec_t *executable, hipGraph_t graph,
                               hipGraphNode_t *, char *, size_t) {
  return hipGraphInstantiateWithFlags(executable, graph, 0);
}

hipError_t hipGraphLaunch(hipGraphExec_t executable, hipStream_t stream) {
  return Runtime::call([&](Runtime &runtime) {
    const Graph *graph = runtime.executables.find(executable);
    if (!graph)
      return hipErrorInvalidValue;
    return runtime.submit(stream, [steps = *graph](Runtime &runtime) {
      for (const Work &work : steps)
        if (hipError_t error = work(runtime))
          return error;
      return hipSuccess;
    });
  });
}

hipError_t hipGraphDestroy(hipGraph_t graph) {
  return Runtime::call(
      [&](Runtime &runtime) { return runtime.graphs.remove(graph); });
}

hipError_t hipGraphExecDestroy(hipGraphExec_t executable) {
  return Runtime::call(
      [&](Runtime &runtime) { return runtime.executables.remove(executable); });
}
