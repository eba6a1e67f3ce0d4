//===- Fields.cpp - A problem's properties, as text -----------------------===//

#include "Input/Fields.h"

#include "Support/Error.h"
#include "sparselt/Model/RowSchedule.h"
#include "sparselt/Model/Schedule.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/LineIterator.h"
#include "llvm/Support/MemoryBuffer.h"

#include <cmath>

using llvm::StringRef;

namespace sparselt::bench {
namespace {

[[noreturn]] void expected(const llvm::Twine &what, StringRef found) {
  fail(SPARSELT_INVALID_ARGUMENT, "expected %s, but got '%s'",
       what.str().c_str(), found.str().c_str());
}

template <typename T>
T choose(StringRef text,
         std::initializer_list<std::pair<StringRef, T>> choices) {
  for (auto [name, value] : choices)
    if (text.equals_insensitive(name))
      return value;
  expected("one of " + llvm::join(llvm::make_first_range(choices), ", "), text);
}

int64_t parseInteger(StringRef text, int64_t least, int log2Most = 30) {
  int64_t value;
  if (!llvm::to_integer(text, value, 10) || value < least ||
      value > int64_t{1} << log2Most)
    expected("an integer from " + llvm::Twine(least) + " to 2^" +
                 llvm::Twine(log2Most),
             text);
  return value;
}

void parse(StringRef text, std::string &value) { value = text; }

void parse(StringRef text, int64_t &size) { size = parseInteger(text, 1); }

void parse(StringRef text, float &value) {
  if (!llvm::to_float(text, value) || std::isnan(value))
    expected("a number", text);
}

void parse(StringRef text, bool &value) {
  value = choose<bool>(
      text, {{"0", false}, {"1", true}, {"false", false}, {"true", true}});
}

void parse(StringRef text, Format &format) {
  using enum Format;
  format = choose<Format>(text, {{"f16_r", F16},
                                 {"h", F16},
                                 {"bf16_r", BF16},
                                 {"f32_r", F32},
                                 {"s", F32},
                                 {"i8_r", I8},
                                 {"i32_r", I32},
                                 {"f8_r", E4M3},
                                 {"bf8_r", E5M2}});
}

template <auto Member>
void set(Problem &problem, StringRef text) {
  parse(text, problem.*Member);
}

/// Sets one property of several operands.
template <auto... Operands>
struct Of {
  static void format(Problem &problem, StringRef text) {
    (parse(text, (problem.*Operands).format), ...);
  }
  static void order(Problem &problem, StringRef text) {
    bool isRowMajor = choose<bool>(text, {{"C", false}, {"R", true}});
    (((problem.*Operands).isRowMajor = isRowMajor), ...);
  }
  static void transpose(Problem &problem, StringRef text) {
    bool isTransposed = choose<bool>(text, {{"N", false}, {"T", true}});
    (((problem.*Operands).isTransposed = isTransposed), ...);
  }
  static void ld(Problem &problem, StringRef text) {
    (((problem.*Operands).ld = parseInteger(text, -1)), ...);
  }
  static void stride(Problem &problem, StringRef text) {
    (((problem.*Operands).stride = parseInteger(text, -1, 40)), ...);
  }
};
using A = Of<&Problem::a>;
using B = Of<&Problem::b>;
using C = Of<&Problem::c>;
using D = Of<&Problem::d>;
using Gate = Of<&Problem::gate>;
using All =
    Of<&Problem::a, &Problem::b, &Problem::c, &Problem::d, &Problem::gate>;
/// C and the gate follow D unless they are set themselves.
using Results = Of<&Problem::c, &Problem::d, &Problem::gate>;

void setFunction(Problem &problem, StringRef text) {
  problem.functionName = text;
  if (!text.consume_back("_strided_batched"))
    text.consume_back("_batched");
  problem.function = choose<Function>(text, {{"spmm", Function::Matmul},
                                             {"prune", Function::Prune},
                                             {"check", Function::Check},
                                             {"compress", Function::Compress},
                                             {"bsrmm", Function::Rows},
                                             {"spmv", Function::Rows}});
  problem.rows.isBsrmm = text.equals_insensitive("bsrmm");
  if (text.equals_insensitive("spmv"))
    problem.n = 1;
}

void setPrecision(Problem &problem, StringRef text) {
  if (problem.function != Function::Rows)
    return All::format(problem, text);
  problem.rows.number =
      choose<reference::NumberFormat>(text, {{"f32_r", {}},
                                             {"f64_r", {.isDouble = true}},
                                             {"f32_c", {.isComplex = true}},
                                             {"f64_c", {true, true}}});
}

void setFormat(Problem &problem, StringRef text) {
  problem.rows.format =
      choose<sparseltRowFormat>(text, {{"csr", SPARSELT_CSR},
                                       {"bsr", SPARSELT_BSR},
                                       {"ell", SPARSELT_ELL},
                                       {"sell", SPARSELT_SLICED_ELL}});
}

void setPattern(Problem &problem, StringRef text) {
  using enum RowProblem::Kind;
  problem.rows.kind =
      choose<RowProblem::Kind>(text, {{"uniform", Uniform},
                                      {"banded", Banded},
                                      {"powerlaw", PowerLaw},
                                      {"stencil7", Stencil7},
                                      {"stencil27", Stencil27}});
}

void setActivation(Problem &problem, StringRef text) {
  problem.activation =
      choose<sparseltActivation>(text, {{"none", SPARSELT_IDENTITY},
                                        {"relu", SPARSELT_RELU},
                                        {"clippedrelu", SPARSELT_CLIPPED_RELU},
                                        {"gelu", SPARSELT_GELU},
                                        {"abs", SPARSELT_ABS},
                                        {"leakyrelu", SPARSELT_LEAKY_RELU},
                                        {"sigmoid", SPARSELT_SIGMOID},
                                        {"tanh", SPARSELT_TANH}});
  bool isRelu = problem.activation == SPARSELT_RELU ||
                problem.activation == SPARSELT_CLIPPED_RELU;
  problem.activationArguments[0] = isRelu ? 0 : 1;
  problem.activationArguments[1] = isRelu ? INFINITY : 1;
}

template <int Index>
void setActivationArgument(Problem &problem, StringRef text) {
  // Plain relu has no arguments, and gelu with one is another function.
  float value;
  parse(text, value);
  if (problem.activation != SPARSELT_RELU)
    problem.activationArguments[Index] = value;
  if (problem.activation == SPARSELT_GELU && Index == 0 && value != 1)
    problem.activation = SPARSELT_SCALED_GELU;
}

void setInitialization(Problem &problem, StringRef text) {
  using enum Initialization;
  problem.initialization =
      choose<Initialization>(text, {{"norm_dist", Normal},
                                    {"hpl", Hpl},
                                    {"rand_int", Integers},
                                    {"trig_float", Trigonometric}});
}

void setSchedules(Problem &problem, StringRef list) {
  auto add = [&](StringRef text, const llvm::Twine &what) {
    if (problem.function == Function::Rows ? !parseRowSchedule(text)
                                           : !parseSchedule(text))
      expected(what, text);
    if (!llvm::is_contained(problem.schedules, text))
      problem.schedules.emplace_back(text);
  };
  for (StringRef item : llvm::split(list, ',')) {
    if (auto file = llvm::MemoryBuffer::getFile(item, /*IsText=*/true))
      for (llvm::line_iterator line(**file, true, '#'); !line.is_at_end();
           ++line)
        add(line->trim(),
            "a schedule at " + item + ":" + llvm::Twine(line.line_number()));
    else
      add(item, "a schedule or a file of them");
  }
}

std::vector<Field> listFields() {
  return {
      {"name", "Names the problem in reports", set<&Problem::name>},
      {"label", "Words that group problems in the summary",
       set<&Problem::label>},
      {"function", "spmm (default), prune, check, compress, bsrmm or spmv",
       setFunction, "f"},
      {"sizem", "Rows of D (128)", set<&Problem::m>, "m"},
      {"sizen", "Columns of D (128)", set<&Problem::n>, "n"},
      {"sizek", "Length of each sum (128)", set<&Problem::k>, "k"},
      {"batch_count", "Matrices in the batch (1)", set<&Problem::batch>},
      {.name = "sparse_b",
       .help = "B is the sparse operand",
       .set = set<&Problem::isSparseB>,
       .isSwitch = true},
      {"transposeA", "N (default) or T", A::transpose},
      {"transposeB", "N (default) or T", B::transpose},
      {"order", "C (default) or R, for all matrices", All::order},
      {"order_a", "Order of A", A::order},
      {"order_b", "Order of B", B::order},
      {"order_d", "Order of D, C and the gate", Results::order},
      {"order_c", "Order of C", C::order},
      {"lda", "Leading dimension of A", A::ld},
      {"ldb", "Leading dimension of B", B::ld},
      {"ldc", "Leading dimension of C", C::ld},
      {"ldd", "Leading dimension of D", D::ld},
      {"ldg", "Leading dimension of the gate", Gate::ld},
      {"stride_a", "Batch stride of A", A::stride},
      {"stride_b", "Batch stride of B", B::stride},
      {"stride_c", "Batch stride of C", C::stride},
      {"stride_d", "Batch stride of D", D::stride},
      {"stride_gate", "Batch stride of the gate", Gate::stride},
      {"precision",
       "f16_r (default), bf16_r, f32_r, i8_r, f8_r or bf8_r; for bsrmm and "
       "spmv f32_r (default), f64_r, f32_c or f64_c",
       setPrecision, "r"},
      {"a_type", "Type of A", A::format},
      {"b_type", "Type of B", B::format},
      {"d_type", "Type of D, C and the gate", Results::format},
      {"c_type", "Type of C", C::format},
      {"gate_type", "Type of the gate", Gate::format},
      {"bias_type", "Type of the bias (C's if it has 16 bits, else f32_r)",
       set<&Problem::biasFormat>},
      {"alpha", "Factor of the product (1)", set<&Problem::alpha>},
      {"beta", "Factor of C (0)", set<&Problem::beta>},
      {.name = "alpha_vector_scaling",
       .help = "Use an alpha for each row",
       .set = set<&Problem::hasAlphaVector>,
       .isSwitch = true},
      {.name = "bias_vector",
       .help = "Add a bias to each row",
       .set = set<&Problem::hasBias>,
       .isSwitch = true},
      {"bias_stride", "Batch stride of the bias (0)",
       [](Problem &problem, StringRef text) {
         problem.biasStride = parseInteger(text, -1);
       }},
      {.name = "gate_residual",
       .help = "Turn the result y into gate * y + gate",
       .set = set<&Problem::hasGate>,
       .isSwitch = true},
      {"activation_type",
       "none (default), relu, clippedrelu, gelu, abs, leakyrelu, sigmoid or "
       "tanh",
       setActivation},
      {"activation_arg1", "Threshold, factor or slope",
       setActivationArgument<0>},
      {"activation_arg2", "Upper bound, or the factor after tanh",
       setActivationArgument<1>},
      {"prune_algo", "0 for tiles, 1 for strips (default)",
       [](Problem &problem, StringRef text) {
         problem.pruneMethod = choose<sparseltPruneMethod>(
             text, {{"0", SPARSELT_PRUNE_TILE}, {"1", SPARSELT_PRUNE_STRIP}});
       }},
      {"format", "For spmv: csr (default), bsr, ell or sell", setFormat},
      {"blockdim", "For bsrmm and spmv: the side of a block (1)",
       [](Problem &problem, StringRef text) {
         parse(text, problem.rows.blockSize);
       }},
      {"pattern", "uniform (default), banded, powerlaw, stencil7 or stencil27",
       setPattern},
      {"row_length", "The mean entries in a row of a random pattern (16)",
       [](Problem &problem, StringRef text) {
         parse(text, problem.rows.meanLength);
       }},
      {"initialization", "norm_dist (default), hpl, rand_int or trig_float",
       setInitialization},
      {"solution_index", "Which listed schedule is ours (0)",
       [](Problem &problem, StringRef text) {
         problem.scheduleIndex = parseInteger(text, 0);
       }},
      {"schedules", "Also time these schedules, or those in these files",
       setSchedules},
  };
}

void useDeviceFormats(Problem &problem, const sparseltDeviceInfo &device) {
  if (!(device.inputTypes >> SPARSELT_E4M3_FNUZ & 1))
    return;
  for (Format *format :
       {&problem.a.format, &problem.b.format, &problem.c.format,
        &problem.d.format, &problem.gate.format, &problem.biasFormat})
    if (isFp8(*format))
      *format = *format == Format::E4M3 ? Format::E4M3Fnuz : Format::E5M2Fnuz;
}

} // namespace

llvm::ArrayRef<Field> getFields() {
  static const std::vector<Field> fields = listFields();
  return fields;
}

const Field *findField(StringRef name) {
  for (const Field &field : getFields())
    if (name == field.name || (name == field.alias && !name.empty()))
      return &field;
  return nullptr;
}

std::vector<Settings> cross(llvm::ArrayRef<Settings> left,
                            llvm::ArrayRef<Settings> right) {
  constexpr size_t kMostProblems = 100'000;
  if (left.size() * right.size() > kMostProblems)
    fail(SPARSELT_INVALID_ARGUMENT, "a run can have at most %zu problems",
         kMostProblems);
  std::vector<Settings> product;
  for (const Settings &first : left) {
    for (const Settings &second : right) {
      Settings &both = product.emplace_back(first);
      for (auto [field, setting] : second) {
        if (both.contains(field) && field->name == "label")
          setting.value = both[field].value + " " + setting.value;
        if (both.contains(field) && field->name == "schedules")
          setting.value = both[field].value + "," + setting.value;
        both[field] = setting;
      }
    }
  }
  return product;
}

Problem makeProblem(const Settings &settings,
                    const sparseltDeviceInfo &device) {
  Problem problem;
  // The map is ordered by address, and so as the table is.
  for (const auto &[field, setting] : settings) {
    try {
      field->set(problem, setting.value);
    } catch (const Error &error) {
      fail(error.status, "%s: %s", setting.origin.c_str(), error.what());
    }
  }
  if (!settings.contains(findField("bias_type")))
    problem.biasFormat =
        getBytes(problem.c.format) == 2 ? problem.c.format : Format::F32;
  useDeviceFormats(problem, device);
  if (problem.function == Function::Rows)
    RowProblem::settle(problem);

  // Far beyond any memory, and far from overflowing an offset.
  double longest = std::max({problem.m, problem.n, problem.k, problem.a.ld,
                             problem.b.ld, problem.c.ld, problem.d.ld});
  if (longest * longest * problem.batch > 0x1p58)
    fail(SPARSELT_INVALID_ARGUMENT, "%s is too large",
         problem.describe().c_str());
  problem.resize();
  if (problem.name.empty())
    problem.name = problem.describe();
  return problem;
}

} // namespace sparselt::bench
