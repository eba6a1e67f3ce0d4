//===- Harness.cpp - Builds and runs small kernels ------------------------===//

#include "Harness.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Program.h"

#include <fstream>

void SimulatorTest::TearDown() {
  sparseltSimSetWaveOrder("forward");
  for (int device : {1, 0}) {
    hipSetDevice(device);
    hipDeviceReset();
  }
}

static hipDeviceProp_t properties() {
  hipDeviceProp_t result = {};
  EXPECT_EQ(hipGetDeviceProperties(&result, 0), hipSuccess);
  return result;
}

std::string arch() {
  std::string name = properties().gcnArchName;
  return name.substr(0, name.find(':'));
}

bool runsOn(Archs archs) {
  return archs & (arch() == "gfx942"   ? Gfx942
                  : arch() == "gfx950" ? Gfx950
                                       : Rdna);
}

unsigned waveSize() {
  static const unsigned size = properties().warpSize;
  return size;
}

std::string readFile(const std::string &path) {
  std::ifstream file(path, std::ios::binary);
  EXPECT_TRUE(file) << "cannot read " << path;
  return {std::istreambuf_iterator<char>(file), {}};
}

std::string compiledImage(const std::string &name) {
  return readFile(KERNEL_DIR "/" + name + "." + arch() + ".hsaco");
}

hipModule_t load(const std::string &image) {
  hipModule_t module = nullptr;
  EXPECT_EQ(hipModuleLoadData(&module, image.data()), hipSuccess);
  return module;
}

hipFunction_t getFunction(hipModule_t module, const std::string &name) {
  hipFunction_t function = nullptr;
  EXPECT_EQ(hipModuleGetFunction(&function, module, name.c_str()), hipSuccess);
  return function;
}

static constexpr const char *cdnaMacros = R"(
  .macro wait_loads n;  s_waitcnt vmcnt(\n);   .endm
  .macro wait_lds n;    s_waitcnt lgkmcnt(\n); .endm
  .macro wait_scalar n; s_waitcnt lgkmcnt(\n); .endm
  .macro barrier;       s_barrier;             .endm
  .set buffer_flags, 0x27000
)";

static constexpr const char *rdnaMacros = R"(
  .macro wait_loads n;  s_wait_loadcnt \n; .endm
  .macro wait_lds n;    s_wait_dscnt \n;   .endm
  .macro wait_scalar n; s_wait_kmcnt \n;   .endm
  .macro barrier;       s_barrier_signal -1; s_barrier_wait -1; .endm
  .set buffer_flags, 0x31027000
)";

static constexpr const char *prologue = R"(
  .globl test; .p2align 8; .type test,@function
test:
  s_load_dwordx2 s[4:5], s[0:1], 0
  s_mov_b32 s6, 1024
  s_mov_b32 s7, buffer_flags
  s_mov_b32 s8, 0
  v_lshlrev_b32 v1, 2, v0
  wait_scalar 0
)";

static constexpr const char *epilogue = R"(
  s_endpgm
  .size test, . - test
  .rodata; .p2align 6
  .amdhsa_kernel test
    .amdhsa_user_sgpr_kernarg_segment_ptr 1
    .amdhsa_float_denorm_mode_32 3
    .amdhsa_next_free_sgpr 32
)";

static constexpr const char *metadata = R"(
  .end_amdhsa_kernel
  .amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
  - { .name: test, .symbol: test.kd, .max_flat_workgroup_size: 256,
      .args: [{ .offset: 0, .size: 8, .value_kind: global_buffer }],
      .kernarg_segment_size: 8, .kernarg_segment_align: 8,
      .group_segment_fixed_size: 0, .private_segment_fixed_size: 0,
      .wavefront_size: 64, .sgpr_count: 32, .vgpr_count: 80, .agpr_count: 16 }
  .end_amdgpu_metadata
)";

static std::string assembleAndLink(const std::string &source) {
  llvm::SmallString<128> input, object, output;
  for (auto *path : {&input, &object, &output})
    EXPECT_FALSE(llvm::sys::fs::createTemporaryFile("kernel", "", *path));
  llvm::FileRemover removeInput(input), removeObject(object),
      removeOutput(output);
  std::ofstream(input.c_str()) << source;
  auto succeeds = [](llvm::ArrayRef<llvm::StringRef> command) {
    return llvm::sys::ExecuteAndWait(command.front(), command) == 0;
  };
  EXPECT_TRUE(
      succeeds({ASSEMBLER, "--triple=amdgcn-amd-amdhsa", "--filetype=obj",
                "-mcpu=" + arch(), input, "-o", object}) &&
      succeeds({LINKER, "-shared", "--threads=1", object, "-o", output}));
  return readFile(output.c_str());
}

hipFunction_t assemble(const std::string &body, const std::string &directives) {
  bool isCdna = runsOn(Cdna);
  std::string source =
      (isCdna ? cdnaMacros : rdnaMacros) + (prologue + body) + epilogue +
      (isCdna ? ".amdhsa_next_free_vgpr 80; .amdhsa_accum_offset 64;"
              : ".amdhsa_next_free_vgpr 64; .amdhsa_wavefront_size32 1;") +
      directives + metadata;
  std::ranges::replace(source, ';', '\n');
  static std::map<std::string, std::string> images;
  if (!images.contains(source))
    images[source] = assembleAndLink(source);
  return getFunction(load(images[source]), "test");
}

static std::string forEachRegister(const std::string &opcode) {
  return ";.set r, 2; .rept 48; s_mov_b32 s9, 256 * r;" + opcode +
         " v[r], v1, s[4:7], s9 offen; .set r, r + 1; .endr; wait_loads 0;";
}

Registers::Registers(const std::string &body)
    : cells(allocate<U32>(64 * 50)),
      function(assemble("s_mov_b32 s6, 12800" +
                        forEachRegister("buffer_load_dword") + body +
                        "; s_nop 15; wait_lds 0; wait_loads 0" +
                        forEachRegister("buffer_store_dword"))) {}

testing::AssertionResult Registers::run() {
  if (hipError_t error =
          launch(function, {1, waveSize(), nullptr, 4096}, cells.data()))
    return testing::AssertionFailure() << hipGetErrorName(error);
  return finishes();
}

testing::AssertionResult finishes() {
  if (hipDeviceSynchronize() == hipSuccess)
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << sparseltSimLastFault();
}

sparseltSimCounts lastCounts() {
  sparseltSimCounts counts = {};
  EXPECT_EQ(sparseltSimLastCounts(&counts), 0);
  return counts;
}
