//===- Functions.cpp - The math dialect in an epilogue, against libm ------===//
//
// Numbers travel as the two halves of their bits, since no matrix holds f64.
//
//===----------------------------------------------------------------------===//

#include "Driver/Program.h"
#include "sparselt-c/Compiler.h"
#include "test/Support/Memory.h"
#include "test/Support/TestTable.h"

#include <bit>
#include <map>
#include <numbers>
#include <random>
#include <regex>

namespace sparselt::test {
namespace {

using Wide = long double;
using Bits = std::vector<uint64_t>;

constexpr size_t kFunctionsPerKernel = 5;

struct Type {
  std::string name;
  int width, precision, minExponent;

  Format getFormat() const {
    return name == "f16"    ? Format::F16
           : name == "bf16" ? Format::BF16
                            : Format::F32;
  }
  double decode(uint64_t bits) const {
    return width == 64 ? std::bit_cast<double>(bits)
                       : reference::decode(getFormat(), bits);
  }
  uint64_t encode(double value) const {
    return width == 64 ? std::bit_cast<uint64_t>(value)
                       : reference::encode(getFormat(), value);
  }
};

struct Function {
  /// Defines %r from %x and %y, which are of the type T, and the i32 %n.
  std::string code;
  std::function<Wide(Wide x, Wide y)> expected;
  /// In units in the last place, on f32 and f64.
  double tolerance;
  bool hasF64 = true;
};

int getExponent(Wide y) { return std::abs(y) < 40 ? int(y) : 0; }

std::vector<Function> getFunctions(const Type &type) {
  auto unary = [](const std::string &op, Wide (*function)(Wide),
                  double tolerance, bool hasF64 = true) {
    return Function{"%r = math." + op + " %x : T",
                    [=](Wide x, Wide) { return function(x); }, tolerance,
                    hasF64};
  };
  auto test = [](const std::string &op, auto predicate) {
    return Function{"%p = math." + op +
                        " %x : T\n%r = arith.uitofp %p : i1 to T",
                    [=](Wide x, Wide) { return predicate(x); }, 0};
  };
  return {
      unary("absf", fabsl, 0),
      unary("ceil", ceill, 0),
      unary("floor", floorl, 0),
      unary("round", roundl, 0),
      unary("roundeven", rintl, 0),
      unary("trunc", truncl, 0),
      unary("sqrt", sqrtl, 0.5),
      unary(
          "rsqrt", [](Wide x) { return 1 / sqrtl(x); }, 2),
      unary("cbrt", cbrtl, 2),
      unary("exp", expl, 2),
      unary("exp2", exp2l, 2),
      unary("expm1", expm1l, 2),
      unary("log", logl, 2),
      unary("log2", log2l, 2),
      unary("log10", log10l, 3),
      unary("log1p", log1pl, 2),
      unary("sinh", sinhl, 3),
      unary("cosh", coshl, 3),
      unary("tanh", tanhl, 5),
      unary("asinh", asinhl, 3),
      unary("acosh", acoshl, 3),
      unary("atanh", atanhl, 3),
      unary("asin", asinl, 4),
      unary("acos", acosl, 4),
      unary("atan", atanl, 4),
      unary("sin", sinl, 1, false),
      unary("cos", cosl, 1, false),
      unary("tan", tanl, 1, false),
      unary("erf", erfl, 5, false),
      unary("erfc", erfcl, 5, false),
      test("isnan", [](Wide x) { return std::isnan(x); }),
      test("isinf", [](Wide x) { return std::isinf(x); }),
      test("isfinite", [](Wide x) { return std::isfinite(x); }),
      test("isnormal",
           [least = std::ldexp(1.0, type.minExponent)](Wide x) {
             return std::isfinite(x) && std::abs(x) >= least;
           }),
      {"%s, %r = math.sincos %x : T", [](Wide x, Wide) { return cosl(x); }, 1,
       false},
      {"%r = math.atan2 %x, %y : T", atan2l, 4},
      {"%r = math.powf %x, %y : T", powl, 1, false},
      {"%c = arith.constant -3.0 : T\n%r = math.powf %x, %c : T",
       [](Wide x, Wide) { return powl(x, -3); }, 1, false},
      {"%r = math.fpowi %x, %n : T, i32",
       [](Wide x, Wide y) { return powl(x, getExponent(y)); }, 1, false},
      {"%c = arith.constant 1.0 : T\n%r = math.copysign %c, %x : T",
       [](Wide x, Wide) { return copysignl(1, x); }, 0},
      {"%r = math.fma %x, %y, %x : T",
       [](Wide x, Wide y) { return fmal(x, y, x); }, 0.501},
      {"%a = arith.constant -2.0 : T\n%b = arith.constant 6.0 : T\n"
       "%r = math.clampf %x to [%a, %b] : T",
       [](Wide x, Wide) { return std::clamp<Wide>(x, -2, 6); }, 0},
      {"%c = arith.constant -1 : i32\n%p = math.ipowi %c, %n : i32\n"
       "%q = math.ipowi %n, %n : i32\n%s = arith.muli %p, %q : i32\n"
       "%b = arith.trunci %s : i32 to i8\n%r = arith.sitofp %b : i8 to T",
       [](Wide, Wide y) -> Wide {
         int n = getExponent(y);
         uint8_t power = n >= -1;
         for (int i = 0; i < n; ++i)
           power *= -n;
         return int8_t(power);
       },
       0},
      {"%r = arith.remf %x, %y : T", fmodl, 0},
  };
}

/// Edge cases against each other, then any bits, then moderate numbers.
std::array<Bits, 2> getArguments(const Type &type, size_t count) {
  const double least = std::ldexp(1.0, type.minExponent);
  // The last two are the f32 numbers nearest to multiples of pi / 2.
  const double edges[] = {0,
                          0.5,
                          1,
                          2,
                          3,
                          1000,
                          88.7,
                          89.4,
                          710.4,
                          least,
                          least / 16,
                          std::numbers::pi,
                          INFINITY,
                          NAN,
                          0x1.f37c8ap95,
                          0x1.47d0fep34};
  std::array<Bits, 2> arguments;
  auto add = [&](uint64_t x, uint64_t y) {
    // libm treats signalling NaNs specially.
    for (auto [list, bits] : {std::pair(0, x), {1, y}})
      arguments[list].push_back(std::isnan(type.decode(bits)) ? type.encode(NAN)
                                                              : bits);
  };
  for (double x : edges)
    for (double y : edges)
      for (int signs = 0; signs < 4; ++signs)
        add(type.encode(signs & 1 ? -x : x), type.encode(signs & 2 ? -y : y));
  // NOLINTNEXTLINE(bugprone-random-generator-seed): failures must repeat.
  std::mt19937_64 random(1);
  auto anyBits = [&] { return random() >> (64 - type.width); };
  auto moderate = [&](double centre) {
    double unit = std::uniform_real_distribution(-1.0, 1.0)(random);
    return type.encode(centre + std::ldexp(unit, int(random() % 14) - 6));
  };
  while (arguments[0].size() < count) {
    int kind = arguments[0].size() % 4;
    uint64_t x = kind == 0 ? anyBits() : moderate(kind == 1);
    add(x, random() % 4 ? moderate(0) : anyBits());
  }
  return arguments;
}

std::string getSource(const Type &type, std::span<const Function> functions,
                      size_t count) {
  std::string rows = std::to_string(count / 64);
  std::string matrix = "memref<" + rows + "x64xi32>";
  std::string word = "i" + std::to_string(type.width);
  std::ostringstream arguments, ins, outs, body, results, types;
  auto operand = [&](std::ostream &list, const std::string &name,
                     bool isFirst) {
    arguments << ", " << name << ": " << matrix;
    list << (isFirst ? "" : ", ") << name << "[m, n] : " << matrix;
  };
  auto resize = [&](const std::string &op, const std::string &from,
                    const std::string &to) {
    return (type.width == 64 ? "arith.bitcast" : "arith." + op) + from + to;
  };
  for (std::string name : {"x", "y"}) {
    operand(ins, "%" + name + "Lows", name == "x");
    operand(ins, "%" + name + "Highs", false);
    body << std::regex_replace("%@0 = arith.extui %@Low : i32 to i64\n"
                               "%@1 = arith.extui %@High : i32 to i64\n"
                               "%@2 = arith.shli %@1, %half : i64\n"
                               "%@3 = arith.ori %@0, %@2 : i64\n"
                               "%@4 = " +
                                   resize("trunci", " %@3 : i64 to ", word) +
                                   "\n%@ = arith.bitcast %@4 : " + word +
                                   " to T\n",
                               std::regex("@"), name);
  }
  body << "%limit = arith.constant 40.0 : T\n%zero = arith.constant 0.0 : T\n"
          "%size = math.absf %y : T\n"
          "%isSmall = arith.cmpf olt, %size, %limit : T\n"
          "%small = arith.select %isSmall, %y, %zero : T\n"
          "%n = arith.fptosi %small : T to i32\n";
  for (size_t index = 0; index < functions.size(); ++index) {
    std::string id = "_" + std::to_string(index);
    operand(outs, "%lows" + id, index == 0);
    operand(outs, "%highs" + id, false);
    body << std::regex_replace(
        functions[index].code + "\n%i = arith.bitcast %r : T to " + word +
            "\n%j = " + resize("extui", " %i : " + word, " to i64") +
            "\n%k = arith.shrui %j, %half : i64\n"
            "%l = arith.trunci %j : i64 to i32\n"
            "%h = arith.trunci %k : i64 to i32\n",
        std::regex(R"(%[a-mo-w]\b)"), "$&" + id);
    results << (index ? ", %l" : "%l") << id << ", %h" << id;
    types << (index ? ", " : "") << "i32, i32";
  }
  std::string values = "memref<" + rows + "x8xf16>";
  std::string positions = "memref<" + rows + "x2xi8>";
  return "func.func @math(%v: " + values + ", %w: " + positions +
         ", %d: memref<64x16xf16>" + arguments.str() +
         ") {\nsparselt.matmul sparse(%v[m, k] : " + values +
         ", %w[m, k] : " + positions +
         ") dense(%d[n, k] : memref<64x16xf16>) ins(" + ins.str() + ") outs(" +
         outs.str() +
         ") {\n^bb0(%sum: f32, %xLow: i32, %xHigh: i32, %yLow: i32, %yHigh: "
         "i32):\n"
         "%half = arith.constant 32 : i64\n" +
         std::regex_replace(body.str(), std::regex(R"(\bT\b)"), type.name) +
         "sparselt.yield " + results.str() + " : " + types.str() +
         "\n}\nreturn\n}\n";
}

Program compile(Driver &driver, const std::string &source) {
  using Outputs = std::map<sparseltOutputKind, std::string>;
  Outputs outputs;
  auto keep = [](void *to, sparseltOutputKind kind, const char *data,
                 size_t size) {
    (*static_cast<Outputs *>(to))[kind].append(data, size);
  };
  sparseltDeviceInfo device;
  REQUIRE(sparseltGetDeviceInfo(&device));
  if (sparseltCompile(source.c_str(), device.target, keep, &outputs))
    throw std::runtime_error(outputs[SPARSELT_OUTPUT_DIAGNOSTIC]);
  return {driver, outputs[SPARSELT_OUTPUT_CODE],
          parseLaunchDescription(outputs[SPARSELT_OUTPUT_LAUNCH]).value()};
}

/// Runs the kernel, and returns the bits of each function's results.
std::vector<Bits> run(const std::string &source,
                      const std::array<Bits, 2> &arguments, size_t functions) {
  Driver &driver = Driver::get();
  size_t count = arguments[0].size();
  std::vector<uint32_t> words(2 * (2 + functions) * count);
  auto word = [&](size_t list, size_t half, size_t index) -> uint32_t & {
    return words[(2 * list + half) * count + index];
  };
  for (size_t list : {0, 1})
    for (size_t half : {0, 1})
      for (size_t index = 0; index < count; ++index)
        word(list, half, index) = arguments[list][index] >> 32 * half;
  size_t bytes = words.size() * sizeof(uint32_t);
  Allocation memory(bytes);
  driver.copy(memory.get(), words.data(), bytes);
  // The factors are not read.
  std::vector<int64_t> inputs(3);
  for (size_t offset = 0; offset < bytes; offset += count * sizeof(uint32_t))
    inputs.push_back(reinterpret_cast<int64_t>(memory.get() + offset));
  compile(driver, source).run(inputs, nullptr, 0, nullptr);
  driver.copy(words.data(), memory.get(), bytes);

  std::vector<Bits> results(functions);
  for (size_t list = 0; list < functions; ++list)
    for (size_t index = 0; index < count; ++index)
      results[list].push_back(uint64_t(word(list + 2, 1, index)) << 32 |
                              word(list + 2, 0, index));
  return results;
}

/// In units in the last place. A wrong NaN, or sign of zero, is infinitely so.
double getError(const Type &type, Wide found, Wide expected) {
  if (std::isnan(found) || std::isnan(expected))
    return std::isnan(found) == std::isnan(expected) ? 0 : INFINITY;
  if (std::signbit(found) != std::signbit(expected))
    return INFINITY;
  Wide overflow = std::ldexp(Wide(1), 2 - type.minExponent);
  found = std::min(std::abs(found), overflow);
  expected = std::min(std::abs(expected), overflow);
  int exponent = std::max(std::ilogb(expected), type.minExponent);
  return std::ldexp(std::abs(found - expected), type.precision - 1 - exponent);
}

void checkAll(const Type &type) {
  const char *points = std::getenv("SPARSELT_TEST_POINTS");
  size_t count = std::max(2048, points ? std::stoi(points) / 64 * 64 : 0);
  std::vector<Function> functions = getFunctions(type);
  std::erase_if(functions, [&](const Function &function) {
    return (type.width == 64 && !function.hasF64) ||
           (isNvidia() && function.code.contains("remf"));
  });
  std::array<Bits, 2> arguments = getArguments(type, count);
  std::vector<Bits> results;
  for (std::span rest(functions); !rest.empty();) {
    std::span some = rest.first(std::min(rest.size(), kFunctionsPerKernel));
    for (Bits &bits : run(getSource(type, some, count), arguments, some.size()))
      results.push_back(std::move(bits));
    rest = rest.subspan(some.size());
  }

  for (size_t list = 0; list < functions.size(); ++list) {
    const Function &function = functions[list];
    double worst = 0;
    std::ostringstream where;
    for (size_t index = 0; index < count; ++index) {
      double x = type.decode(arguments[0][index]);
      double y = type.decode(arguments[1][index]);
      double found = type.decode(results[list][index]);
      Wide expected = function.expected(x, y);
      if (double error = getError(type, found, expected); error > worst) {
        worst = error;
        where.str("");
        where << "x = " << x << ", y = " << y << ": " << found << ", not "
              << expected;
      }
    }
    // The 16-bit types are computed in f32, and rounded once.
    double tolerance = type.width == 16 ? std::min(function.tolerance, 0.501)
                                        : function.tolerance;
    EXPECT_LE(worst, tolerance) << function.code << "\n" << where.str();
    testing::Test::RecordProperty(function.code, std::to_string(worst));
  }
}

TEST_TABLE(Functions) {
  for (const Type &type : {Type{"f16", 16, 11, -14},
                           {"bf16", 16, 8, -126},
                           {"f32", 32, 24, -126},
                           {"f64", 64, 53, -1022}})
    table.add(type.name, [=] { checkAll(type); });
}

} // namespace
} // namespace sparselt::test
