//===- Device.h - The device that the tests run on --------------*- C++ -*-===//

#ifndef SPARSELT_TEST_SUPPORT_DEVICE_H
#define SPARSELT_TEST_SUPPORT_DEVICE_H

#include "Driver/Driver.h"
#include "Reference/Matmul.h"
#include "Reference/Random.h"
#include "Reference/Sparsity.h"
#include "hipsparselt/hipsparselt.h"
#include "sparselt.h"

namespace sparselt::test {

using namespace reference;

bool isNvidia();
bool isSimulated();

/// The formats of one matmul.
struct Types {
  Format input = Format::F16;
  Format output = input;
  Format c = output;
  /// Whether hipSPARSELt is asked to compute in 16F.
  bool computesInHalf = false;
};

std::string toString(const Types &types);

/// What this device must support. The rule is stated here, and not asked of the
/// library, so that a refusal is a failure.
std::vector<Format> getInputFormats();
std::vector<Types> getTypeRows();

/// This device's kind of E4M3, or on one without fp8, I8.
Format getByteFormat();

hipDataType getHipType(Format format);
sparseltType getSparseLtType(Format format);

struct Refusal : std::runtime_error {
  Refusal(const char *call, int status);

  int status;
};

/// These throw a Refusal unless the call succeeded, which ends the test as a
/// failure.
void require(hipsparseStatus_t status, const char *call);
void require(sparseltStatus status, const char *call);
#define REQUIRE(call) ::sparselt::test::require(call, #call)

/// Returns whether `call` threw no error. After a kernel's fault every call of
/// the driver does, and a destructor must not let that end the report.
template <typename Call>
bool succeeds(Call call) {
  try {
    call();
    return true;
  } catch (const Error &) {
    return false;
  }
}

class Stream {
public:
  Stream() : handle(Driver::get().createStream()) {}
  Stream(const Stream &) = delete;
  ~Stream() {
    succeeds([&] { Driver::get().destroyStream(handle); });
  }

  operator hipStream_t() const { return static_cast<hipStream_t>(handle); }

private:
  Driver::Stream handle;
};

} // namespace sparselt::test

#endif // SPARSELT_TEST_SUPPORT_DEVICE_H
