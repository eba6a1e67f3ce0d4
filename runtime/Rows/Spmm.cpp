//===- Spmm.cpp - An spmm problem, checked and scheduled ------------------===//

#include "Rows/Spmm.h"

#include "Aot/Recorder.h"
#include "Core/KernelCache.h"
#include "Host/Buffers.h"

#include <bit>
#include <cinttypes>

using namespace sparselt;
using Place = SpmmSignature::Place;

static bool isZeroOnHost(const sparseltScalar &scalar) {
  return !scalar.onDevice && scalar.real == 0 && scalar.imaginary == 0;
}

namespace {
/// The bytes of some vectors: lines of `length`, which lie `pitch` apart.
struct Lines {
  explicit Lines(const Operand &vectors) : begin(vectors.address) {
    int64_t bytes = getBytes(vectors.type.element), count = 1;
    length = bytes;
    for (Axis axis : {kRows, kColumns}) {
      if (vectors.sizes[axis] == 1)
        continue;
      if (vectors.strides[axis] == 1) {
        length *= vectors.sizes[axis];
      } else {
        count = vectors.sizes[axis];
        pitch = vectors.strides[axis] * bytes;
      }
    }
    end = begin + (count - 1) * pitch + length;
  }

  bool hasGaps() const { return pitch > length; }

  int64_t begin, end, length, pitch = 0;
};
} // namespace

/// One matrix may lie in the gaps of the other, so its first line decides.
static bool overlap(Lines low, Lines high) {
  if (high.begin < low.begin)
    std::swap(low, high);
  if (high.begin >= low.end)
    return false;
  if (!low.hasGaps())
    return true;
  int64_t phase = (high.begin - low.begin) % low.pitch;
  return phase < low.length || phase + high.length > low.pitch;
}

Spmm::Spmm(const sparseltSpmmProblem &problem, const Context &context)
    : problem(problem), a(problem.a) {
  if (problem.flags & ~SPARSELT_CHECK_INDICES)
    fail(SPARSELT_INVALID_ARGUMENT, "the flags %#x have an unknown bit",
         problem.flags);
  checkShapes();
  x = describe("x", problem.x);
  y = describe("y", problem.y);

  auto getAlignment = [](const void *array) -> uint8_t {
    return 1 << std::countr_zero(reinterpret_cast<uintptr_t>(array) |
                                 OperandType::kMaxAlignment);
  };
  signature = {
      .x = x.type,
      .y = y.type,
      .valueAlignment = getAlignment(a.values),
      .columnAlignment = getAlignment(a.columnIndices),
      .hasOffsets = a.hasOffsets(),
      .hasColumnMajorBlocks = a.blockSize > 1 && a.hasColumnMajorBlocks,
      .blockSize = a.blockSize,
      .sliceHeight = a.sliceHeight,
      .indexBase = a.indexBase,
      .alpha = place("alpha", problem.alpha),
      .beta = place("beta", problem.beta),
      .shift = isZeroOnHost(problem.shift) ? Place::Absent
                                           : place("the shift", problem.shift),
      .schedule = schedule(context.target)};
}

void Spmm::checkShapes() const {
  const sparseltVectors &in = problem.x, &out = problem.y;
  checkSize("the columns of x", in.columns);
  if (in.rows != a.columns || out.rows != a.rows || out.columns != in.columns)
    fail(SPARSELT_INVALID_ARGUMENT,
         "the shapes do not match: A is %" PRId64 " x %" PRId64
         ", x is %" PRId64 " x %" PRId64 " and y is %" PRId64 " x %" PRId64,
         a.rows, a.columns, in.rows, in.columns, out.rows, out.columns);
  if (!isZeroOnHost(problem.shift) && a.rows != a.columns)
    fail(SPARSELT_INVALID_ARGUMENT,
         "a shift needs a square A, but it is %" PRId64 " x %" PRId64, a.rows,
         a.columns);
}

Operand Spmm::describe(const char *name, const sparseltVectors &vectors) const {
  if (vectors.type != a.type)
    fail(SPARSELT_INVALID_ARGUMENT, "%s must have the type of A", name);
  Operand operand = describeOperand(
      {vectors.data, vectors.type, vectors.rowStride, vectors.columnStride},
      {1, vectors.rows, vectors.columns},
      {.name = name, .columns = Use::Tokens, .element = a.element});

  // Facts that these kernels cannot use would only make more of them.
  OperandType &type = operand.type;
  type.hasSmallStrides = false;
  if (vectors.columns == 1)
    type.has[kColumns] = false;
  if (!type.has[type.contiguous])
    type.contiguous = kNumAxes;
  type.log2Multiples[kRows] = std::min<int>(
      type.log2Multiples[kRows], std::countr_zero(unsigned(a.blockSize)));
  if (type.contiguous != kNumAxes)
    type.alignment = std::min<int>(type.alignment,
                                   getBytes(a.element)
                                       << type.log2Multiples[type.contiguous]);
  return operand;
}

Place Spmm::place(const char *name, const sparseltScalar &scalar) const {
  if (reinterpret_cast<uintptr_t>(scalar.onDevice) % getBytes(a.element))
    fail(SPARSELT_INVALID_ARGUMENT, "%s must be aligned to its size", name);
  if (scalar.onDevice)
    return Place::Device;
  if (scalar.imaginary != 0 && !isComplex(a.element))
    fail(SPARSELT_INVALID_ARGUMENT, "%s has an imaginary part, but A is real",
         name);
  return Place::Host;
}

RowSchedule Spmm::schedule(const Target &target) const {
  RowShape shape{.elementBytes = getBytes(a.element),
                 .blockSize = a.blockSize,
                 .rows = a.countBlockRows(),
                 .entries = a.entries,
                 .k = a.columns,
                 .n = problem.x.columns,
                 .isInterleaved = a.isPadded(),
                 .longestRow = a.longestRow,
                 .denseIsColumnMajor = x.type.contiguous == kRows};
  if (!problem.schedule)
    return chooseSchedule(target, shape);
  std::optional<RowSchedule> forced = parseRowSchedule(problem.schedule);
  if (!forced)
    fail(SPARSELT_INVALID_ARGUMENT,
         "expected a schedule such as '4x8x4/l16x4x2/u1/p256/r0/o4', but got "
         "'%s'",
         problem.schedule);
  if (auto rule = findBrokenRule(target, shape, *forced))
    fail(SPARSELT_UNSUPPORTED, "the schedule '%s' breaks a rule: %s",
         problem.schedule, rule->c_str());
  return *forced;
}

std::span<const int64_t> Spmm::writeInputs(Inputs &inputs) const {
  int64_t *next = inputs.data();
  auto addArray = [&](const void *array, int64_t size) {
    *next++ = reinterpret_cast<intptr_t>(array);
    *next++ = size;
  };
  int parts = isComplex(a.element) ? 2 : 1;
  bool isSingle = getBytes(a.element) / parts == 4;
  auto isZero = [&](double part) {
    return (isSingle ? float(part) : part) == 0;
  };
  auto addPart = [&](double part) {
    *next++ = isSingle ? std::bit_cast<uint32_t>(float(part))
                       : std::bit_cast<int64_t>(part);
  };
  auto addScalar = [&](const sparseltScalar &scalar, Place place) {
    if (place == Place::Device)
      *next++ = reinterpret_cast<intptr_t>(scalar.onDevice);
    for (int part = 0; place == Place::Host && part < parts; ++part)
      addPart(part ? scalar.imaginary : scalar.real);
  };

  addArray(a.values, a.entries);
  addArray(a.columnIndices, a.entries);
  if (a.hasOffsets())
    addArray(a.offsets, a.countSlices() + 1);
  next = y.writeInputs(x.writeInputs(next));
  addScalar(problem.alpha, signature.alpha);
  addScalar(problem.beta, signature.beta);
  addScalar(problem.shift, signature.shift);
  if (signature.beta == Place::Host)
    *next++ = !isZero(problem.beta.real) || !isZero(problem.beta.imaginary);
  return {inputs.data(), next};
}

size_t Spmm::prepare() const {
  record(problem);
  if (isEmpty())
    return 0;
  Inputs inputs;
  return getKernel(Driver::get(), signature)
      .getWorkspaceBytes(writeInputs(inputs));
}

void Spmm::run(void *workspace, size_t workspaceBytes,
               Driver::Stream stream) const {
  record(problem);
  if (problem.flags & SPARSELT_CHECK_INDICES)
    checkIndices(a, stream);
  if (isEmpty())
    return;
  a.requireArrays();
  for (const Operand *operand : {&x, &y})
    if (!operand->address && !operand->isEmpty())
      fail(SPARSELT_INVALID_ARGUMENT, "%s must not be NULL", operand->name);
  if (!x.isEmpty() && overlap(Lines(x), Lines(y)))
    fail(SPARSELT_INVALID_ARGUMENT, "x and y must not overlap");

  const Program &program = getKernel(Driver::get(), signature);
  Inputs storage;
  std::span<const int64_t> inputs = writeInputs(storage);
  DeviceMemory pooled(nullptr, {stream});
  if (!workspace) {
    workspaceBytes = program.getWorkspaceBytes(inputs);
    pooled.reset(workspace = allocateOnStream(workspaceBytes, stream));
  }
  program.run(inputs, workspace, workspaceBytes, stream);
}
