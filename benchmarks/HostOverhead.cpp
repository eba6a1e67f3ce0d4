//===- HostOverhead.cpp - What the library costs on the host --------------===//
//
// Times planning, compiling and the disk cache through the hipSPARSELt API, and
// prints each figure beside its target. No kernel's speed is measured, so it
// also runs under the simulator. Exits with 1 if a target is missed.
//
//===----------------------------------------------------------------------===//

#include "Driver/Driver.h"

#include <hipsparselt/hipsparselt.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <sys/wait.h>
#include <unistd.h>

using namespace sparselt;
namespace fs = std::filesystem;

namespace {

constexpr int64_t kWeightSize = 4096;
constexpr int64_t kDecodeTokens = 16;
constexpr size_t kWorkspaceBytes = 64 << 20;

void require(hipsparseStatus_t status) {
  if (status != HIPSPARSE_STATUS_SUCCESS)
    throw std::runtime_error("status " + std::to_string(status) + ": " +
                             sparseltGetLastError());
}

template <typename Body>
double timeMicroseconds(Body body) {
  auto start = std::chrono::steady_clock::now();
  body();
  return std::chrono::duration<double, std::micro>(
             std::chrono::steady_clock::now() - start)
      .count();
}

double getMedian(std::vector<double> samples) {
  std::ranges::sort(samples);
  return samples.at(samples.size() / 2);
}

double getResidentKilobytes() {
  size_t total, resident;
  std::ifstream("/proc/self/statm") >> total >> resident;
  return double(resident) * getpagesize() / 1024;
}

/// A bf16 linear layer with a bias. Its buffers' content does not matter, since
/// no kernel is ever run.
class Linear {
public:
  Linear() {
    require(hipsparseLtInit(&handle));
    weight = driver.allocate(2 * kWeightSize * kWeightSize);
    bias = driver.allocate(2 * kWeightSize);
    input = driver.allocate(2 * kWeightSize * kDecodeTokens);
    output = driver.allocate(2 * kWeightSize * kDecodeTokens);
    workspace = driver.allocate(kWorkspaceBytes);
  }

  /// The calls that PyTorch makes for each matmul; without a stream, all but
  /// hipsparseLtMatmul itself.
  void call(int64_t tokens, hipStream_t stream = nullptr) {
    constexpr int64_t size = kWeightSize;
    hipsparseLtMatDescriptor_t a, b, c, d;
    require(hipsparseLtStructuredDescriptorInit(
        &handle, &a, size, size, size, 16, HIP_R_16BF, HIPSPARSE_ORDER_ROW,
        HIPSPARSELT_SPARSITY_50_PERCENT));
    require(hipsparseLtDenseDescriptorInit(&handle, &b, tokens, size, size, 16,
                                           HIP_R_16BF, HIPSPARSE_ORDER_ROW));
    for (hipsparseLtMatDescriptor_t *matrix : {&d, &c})
      require(hipsparseLtDenseDescriptorInit(&handle, matrix, size, tokens,
                                             size, 16, HIP_R_16BF,
                                             HIPSPARSE_ORDER_COL));
    hipsparseLtMatmulDescriptor_t matmul;
    require(hipsparseLtMatmulDescriptorInit(
        &handle, &matmul, HIPSPARSE_OPERATION_NON_TRANSPOSE,
        HIPSPARSE_OPERATION_TRANSPOSE, &a, &b, &c, &d,
        HIPSPARSELT_COMPUTE_32F));
    require(hipsparseLtMatmulDescSetAttribute(
        &handle, &matmul, HIPSPARSELT_MATMUL_BIAS_POINTER,
        static_cast<void *>(&bias), sizeof bias));
    hipsparseLtMatmulAlgSelection_t selection;
    require(hipsparseLtMatmulAlgSelectionInit(&handle, &selection, &matmul,
                                              HIPSPARSELT_MATMUL_ALG_DEFAULT));
    int32_t id = 0;
    require(hipsparseLtMatmulAlgSetAttribute(
        &handle, &selection, HIPSPARSELT_MATMUL_ALG_CONFIG_ID, &id, sizeof id));
    hipsparseLtMatmulPlan_t plan;
    require(hipsparseLtMatmulPlanInit(&handle, &plan, &matmul, &selection));
    size_t workspaceBytes;
    require(hipsparseLtMatmulGetWorkspace(&handle, &plan, &workspaceBytes));
    float alpha = 1, beta = 0;
    if (stream)
      require(hipsparseLtMatmul(&handle, &plan, &alpha, weight, input, &beta,
                                output, output, workspace, &stream, 1));
    for (hipsparseLtMatDescriptor_t *matrix : {&a, &b, &d})
      require(hipsparseLtMatDescriptorDestroy(matrix));
    require(hipsparseLtMatmulPlanDestroy(&plan));
  }

  Driver &driver = Driver::get();

private:
  hipsparseLtHandle_t handle;
  void *weight, *bias, *input, *output, *workspace;
};

/// Prints a figure, and returns whether it meets its target.
bool report(const char *what, double value, const char *unit, double most = 0) {
  std::printf("%-52s %9.2f %-3s", what, value, unit);
  if (most)
    std::printf("  target %4g%s", most, value <= most ? "" : "  MISSED");
  std::puts("");
  return !most || value <= most;
}

/// Plans every token count, starting from an empty cache.
bool measureCompiling(const fs::path &cache) {
  Linear linear;
  const Device &device = linear.driver.getDevice();
  std::printf("%s (%s), a 4096 x 4096 bf16 weight with a bias\n",
              device.name.c_str(), device.target.c_str());
  std::vector<double> compiling, ranking;
  for (int64_t tokens = 8; tokens <= 8192; tokens += 8) {
    double time = timeMicroseconds([&] { linear.call(tokens); });
    size_t numKernels = std::distance(fs::directory_iterator(cache), {});
    (numKernels > compiling.size() ? compiling : ranking).push_back(time);
  }
  bool isMet = report("kernels for 8 to 8192 tokens", compiling.size(), "", 20);
  isMet &= report("a plan that compiles, median", getMedian(compiling) / 1000,
                  "ms", 400);
  report("a plan for a new token count, median", getMedian(ranking), "us");
  return isMet;
}

/// Starts with the kernel on disk, and not in memory.
bool measurePlanning(const fs::path &) {
  Linear linear;
  auto plan = [&] { linear.call(kDecodeTokens); };
  bool isMet = report("the first plan, from the disk cache",
                      timeMicroseconds(plan) / 1000, "ms", 10);

  constexpr int kCalls = 1000;
  auto timeCalls = [&](auto call) {
    return timeMicroseconds([&] {
             for (int i = 0; i < kCalls; ++i)
               call();
           }) /
           kCalls;
  };
  std::vector<double> samples(1000);
  double before = getResidentKilobytes();
  std::ranges::generate(samples, [&] { return timeCalls(plan); });
  double growth = getResidentKilobytes() - before;
  isMet &=
      report("PyTorch's calls around a matmul", getMedian(samples), "us", 5);
  isMet &= report("memory growth over a million of those", growth, "KiB", 256);

  // A capture takes the launches without running them or filling a queue.
  Driver &driver = linear.driver;
  auto stream = static_cast<hipStream_t>(driver.createStream());
  samples.resize(21);
  std::ranges::generate(samples, [&] {
    driver.beginCapture(stream);
    double time = timeCalls([&] { linear.call(kDecodeTokens, stream); });
    driver.destroyGraph(driver.endCapture(stream));
    return time;
  });
  report("the same with the matmul, launched into a capture",
         getMedian(samples), "us");
  return isMet;
}

/// Each measurement needs a process that has loaded nothing yet.
bool measureInChild(bool (*measure)(const fs::path &), const fs::path &cache) {
  if (fork() == 0) {
    bool isMet = false;
    try {
      isMet = measure(cache);
    } catch (const std::exception &error) {
      std::printf("error: %s\n", error.what());
    }
    std::fflush(stdout);
    _exit(isMet ? 0 : 1);
  }
  int status;
  return wait(&status) > 0 && status == 0;
}

} // namespace

int main() {
  std::string root = fs::temp_directory_path() / "sparselt-bench-XXXXXX";
  if (!mkdtemp(root.data())) {
    std::perror(root.c_str());
    return 1;
  }
  // CUDA keeps the machine code for our PTX in a cache of its own.
  fs::path cache = root + "/sparselt";
  setenv("SPARSELT_CACHE_DIR", cache.c_str(), 1);
  setenv("CUDA_CACHE_PATH", (root + "/cuda").c_str(), 1);

  bool isMet = measureInChild(measureCompiling, cache);
  isMet &= measureInChild(measurePlanning, cache);
  fs::remove_all(root);
  return isMet ? 0 : 1;
}
