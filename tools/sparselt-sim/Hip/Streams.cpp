//===- Streams.cpp - Streams and events -----------------------------------===//

#include "Hip/Runtime.h"

using namespace sparselt::sim;

hipError_t hipStreamCreateWithFlags(hipStream_t *stream, unsigned flags) {
  return Runtime::call([&](Runtime &runtime) {
    if (!stream || flags > hipStreamNonBlocking)
      return hipErrorInvalidValue;
    return setResult(stream, runtime.streams.add({thisThread().device,
                                                  flags == hipStreamDefault}));
  });
}

hipError_t hipStreamCreate(hipStream_t *stream) {
  return hipStreamCreateWithFlags(stream, hipStreamDefault);
}

hipError_t hipStreamCreateWithPriority(hipStream_t *stream, unsigned flags,
                                       int) {
  return hipStreamCreateWithFlags(stream, flags);
}

hipError_t hipStreamDestroy(hipStream_t stream) {
  return Runtime::call(
      [&](Runtime &runtime) { return runtime.streams.remove(stream); });
}

hipError_t hipStreamGetDevice(hipStream_t stream, hipDevice_t *device) {
  return Runtime::call([&](Runtime &runtime) {
    std::optional<Stream> found = runtime.findStream(stream);
    return found ? setResult(device, found->device) : hipErrorInvalidHandle;
  });
}

hipError_t hipStreamSynchronize(hipStream_t stream) {
  return Runtime::call(
      [&](Runtime &runtime) { return runtime.synchronize(stream); });
}

hipError_t hipStreamQuery(hipStream_t stream) {
  return hipStreamSynchronize(stream);
}

hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned) {
  return Runtime::call([&](Runtime &runtime) {
    const Event *found = runtime.events.find(event);
    if (!found || !runtime.findStream(stream))
      return hipErrorInvalidHandle;
    // Waiting for a captured event draws the stream into that capture.
    std::shared_ptr<Capture> capture = found->capture.lock();
    if (!capture)
      return hipSuccess;
    Stream *waiter = runtime.streams.find(stream);
    if (!waiter || (waiter->capture && waiter->capture != capture)) {
      capture->isInvalidated = true;
      return waiter ? hipErrorStreamCaptureMerge
                    : hipErrorStreamCaptureImplicit;
    }
    waiter->capture = capture;
    return hipSuccess;
  });
}

hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned flags) {
  return Runtime::call([&](Runtime &runtime) {
    if (!event)
      return hipErrorInvalidValue;
    return setResult(event,
                     runtime.events.add({!(flags & hipEventDisableTiming)}));
  });
}

hipError_t hipEventCreate(hipEvent_t *event) {
  return hipEventCreateWithFlags(event, hipEventDefault);
}

hipError_t hipEventDestroy(hipEvent_t event) {
  return Runtime::call(
      [&](Runtime &runtime) { return runtime.events.remove(event); });
}

hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) {
  return Runtime::call([&](Runtime &runtime) {
    Event *found = runtime.events.find(event);
    std::optional<Stream> recorder = runtime.findStream(stream);
    if (!found || !recorder)
      return hipErrorInvalidHandle;
    found->capture = recorder->capture;
    return runtime.submit(stream, [event](Runtime &runtime) {
      if (Event *recorded = runtime.events.find(event))
        recorded->time = std::chrono::steady_clock::now();
      return hipSuccess;
    });
  });
}

hipError_t hipEventSynchronize(hipEvent_t event) {
  return Runtime::call([&](Runtime &runtime) {
    const Event *found = runtime.events.find(event);
    if (!found)
      return hipErrorInvalidHandle;
    if (std::shared_ptr<Capture> capture = found->capture.lock()) {
      capture->isInvalidated = true;
      return hipErrorCapturedEvent;
    }
    return runtime.currentDevice().error;
  });
}

hipError_t hipEventQuery(hipEvent_t event) {
  return hipEventSynchronize(event);
}

/// This is the time that the host spent simulating, not a GPU's.
hipError_t hipEventElapsedTime(float *milliseconds, hipEvent_t start,
                               hipEvent_t stop) {
  return Runtime::call([&](Runtime &runtime) {
    const Event *first = runtime.events.find(start),
                *last = runtime.events.find(stop);
    for (const Event *event : {first, last})
      if (!event || !event->isTimed || !event->time)
        return hipErrorInvalidHandle;
    std::chrono::duration<float, std::milli> elapsed =
        *last->time - *first->time;
    return setResult(milliseconds, elapsed.count());
  });
}
