//===- Fusion.cpp - A matmul with a formula, and its check ----------------===//

#include "test/Support/Fusion.h"

#include "test/Support/TestTable.h"

#include <cmath>
#include <numeric>
#include <set>

namespace sparselt::test {

static std::vector<double> decodeAll(const Matrix &matrix) {
  std::vector<double> numbers;
  numbers.reserve(matrix.bits.size());
  for (uint32_t bits : matrix.bits)
    numbers.push_back(decode(matrix.format, bits));
  return numbers;
}

FusionRunner::FusionRunner(const Fusion &description)
    : fusion(description), random(fusion.seed),
      shape{fusion.batch, fusion.m, fusion.n},
      weights(fusion.counts.empty() ? fusion.batch : fusion.counts.size()),
      a(makeSparse(random, fusion.types.input,
                   {weights, fusion.m * (fusion.isPaired ? 2 : 1), fusion.k},
                   Values::SmallIntegers)),
      b(makeDense(random, fusion.types.input,
                  {fusion.batch, fusion.n, fusion.k}, Values::SmallIntegers)) {
  Compressed compressed = compress(a);
  values.emplace(compressed.values, fusion.a, Guard::Tight);
  positions.emplace(compressed.positions, getPositionsPlacement(fusion.a),
                    Guard::Tight);
  dense.emplace(b, fusion.b, Guard::Tight);

  sparseltInitProblem(&problem);
  problem.batch = weights;
  problem.m = fusion.m;
  problem.n = fusion.n;
  problem.k = fusion.k;
  problem.a = {values->getView(), positions->getView()};
  problem.b = dense->getView();
  std::swap(problem.b.rowStride, problem.b.columnStride);
  problem.d = add({"d", Named::Output, fusion.types.output, false, fusion.d});
  problem.splitK = fusion.splitK;
  problem.flags = fusion.isPaired ? SPARSELT_PAIRED : 0;
  if (!fusion.counts.empty()) {
    counts.emplace(Matrix(Format::I32, {1, 1, weights}), Placement(),
                   Guard::Tight);
    setCounts(fusion.counts);
    problem.flags |= SPARSELT_GROUPED;
    problem.tokenCounts = static_cast<int32_t *>(counts->getData());
  }

  for (const Named &named : fusion.operands) {
    sparseltMatrix matrix = add(named);
    operands.push_back({named.name.c_str(),
                        named.kind == Named::Scalar ? sparseltMatrix() : matrix,
                        float(buffers.back().host.get(0, 0, 0))});
  }
  problem.epilogue = fusion.formula.c_str();
  problem.operands = operands.data();
  problem.numOperands = operands.size();
}

sparseltMatrix FusionRunner::add(const Named &named) {
  bool hasRows = named.kind == Named::PerRow || named.kind == Named::Full ||
                 named.kind == Named::Output;
  bool hasColumns =
      named.kind >= Named::PerColumn && named.kind != Named::Maximum;
  bool isWritten = named.kind >= Named::Output;
  Shape own{named.kind == Named::Output                      ? shape.batches
            : named.isBatched && named.kind != Named::Scalar ? weights
                                                             : 1,
            hasRows ? shape.rows : 1, hasColumns ? shape.cols : 1};
  Matrix host = isWritten
                    ? makePoison(named.format, own)
                    : makeDense(random, named.format, own,
                                isInteger(named.format) ? Values::SmallIntegers
                                                        : Values::Reals);
  Placement placement = named.placement;
  if (hasRows != hasColumns)
    placement.columnMajor = hasRows;
  placement.broadcast = own.batches == 1;
  // A list, since device memory cannot move.
  buffers.emplace_back(named, host, placement,
                       isWritten ? Guard::Pattern : Guard::Tight);
  sparseltMatrix view = buffers.back().device.getView();
  view.rowStride *= hasRows;
  view.columnStride *= hasColumns;
  return view;
}

void FusionRunner::setCounts(const std::vector<int32_t> &tokens) {
  fusion.counts = tokens;
  expected.clear();
  Matrix host(Format::I32, {1, 1, weights});
  std::ranges::copy(tokens, host.bits.begin());
  counts->write(host);
}

int64_t FusionRunner::findWeight(int64_t batch, int64_t token) const {
  if (fusion.counts.empty())
    return batch;
  for (int64_t expert = 0; expert < weights; ++expert) {
    token -= std::max(fusion.counts[expert], 0);
    if (token < 0)
      return expert;
  }
  return -1;
}

void FusionRunner::launch(hipStream_t stream) {
  size_t bytes;
  REQUIRE(sparseltPrepareMatmul(&problem, &bytes));
  if (!workspace || workspace->getSize() != bytes)
    workspace.emplace(bytes);
  REQUIRE(sparseltMatmul(&problem, workspace->getData(), bytes, stream));
}

void FusionRunner::run() {
  sparseltScheduleInfo info;
  REQUIRE(sparseltGetSchedule(&problem, &info));
  runTraced(info.text, [&] {
    launch();
    check();
  });
}

void FusionRunner::runSchedules(std::initializer_list<int64_t> tokens,
                                int stride) {
  std::set<std::string> texts;
  for (int64_t count : tokens)
    for (const std::string &text : borrowSchedules(problem, count))
      texts.insert(text);
  EXPECT_GT(texts.size(), 1U);
  for (int number = 0; const std::string &text : texts) {
    problem.schedule = text.c_str();
    if (number++ % stride == 0)
      run();
  }
  problem.schedule = nullptr;
}

std::vector<std::optional<Names>> FusionRunner::computeAll() const {
  std::vector<double> left = decodeAll(a), right = decodeAll(b);
  std::vector<std::optional<Names>> all;
  forEachIndex(shape, [&](int64_t batch, int64_t row, int64_t token) {
    int64_t weight = findWeight(batch, token);
    if (weight < 0)
      return void(all.emplace_back());
    auto sum = [&](int64_t line) {
      const double *first =
          left.data() + (weight * a.shape.rows + line) * fusion.k;
      return std::inner_product(
          first, first + fusion.k,
          right.data() + (batch * shape.cols + token) * fusion.k, 0.0);
    };
    Names names = fusion.isPaired
                      ? Names{{"gate", sum(row)}, {"up", sum(shape.rows + row)}}
                      : Names{{"sum", sum(row)}};
    for (const Buffer &buffer : buffers)
      if (buffer.named.kind < Named::Output)
        names[buffer.named.name] = buffer.host.get(weight, row, token);
    fusion.compute(names);
    all.emplace_back(std::move(names));
  });
  return all;
}

bool FusionRunner::isClose(Format format, double found, double exact) const {
  if (std::isnan(exact))
    return isInteger(format) ? found == 0 : std::isnan(found);
  double slack =
      std::isinf(exact) ? 0 : fusion.tolerance * std::max(std::abs(exact), 1.0);
  return found >= roundTo(format, exact - slack) &&
         found <= roundTo(format, exact + slack);
}

void FusionRunner::check() {
  if (expected.empty())
    expected = computeAll();
  for (Buffer &buffer : buffers) {
    const std::string &name = buffer.named.name;
    if (buffer.named.kind < Named::Output) {
      buffer.device.expectUnchanged(name.c_str());
      continue;
    }
    Matrix found = buffer.device.read(name.c_str());
    buffer.device.write(buffer.host);
    bool isMaximum = buffer.named.kind == Named::Maximum;
    double largest = 0;
    int wrong = 0;
    auto next = expected.begin();
    forEachIndex(shape, [&](int64_t batch, int64_t row, int64_t token) {
      const std::optional<Names> &names = *next++;
      double exact = names ? names->at(name) : 0,
             value = found.get(batch, row, token);
      if (std::isnan(exact) || std::abs(exact) > largest)
        largest = std::abs(exact);
      bool isRight =
          names ? isClose(found.format, value, exact)
                : found.at(batch, row, token) == buffer.host.at(0, 0, 0);
      if (!isMaximum && !isRight && ++wrong <= 3)
        ADD_FAILURE() << name << " has " << value << " at "
                      << join(batch, row, token) << " instead of "
                      << (names ? std::to_string(exact) : "what it had");
    });
    if (isMaximum) {
      EXPECT_TRUE(isClose(found.format, found.get(0, 0, 0), largest))
          << name << " is " << found.get(0, 0, 0) << " instead of " << largest;
    }
  }
  workspace->expectIntactGuards();
}

} // namespace sparselt::test
