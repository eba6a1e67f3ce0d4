//===- MatrixTest.cpp - The sparse instructions' layouts and formats ------===//

#include "Harness.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"

#include <cstring>
#include <functional>

using Matrix = SimulatorTest;

namespace {
/// A bit of a lane's registers, counted from the operand's first.
struct Place {
  unsigned lane, bit;
};

/// Indexed by row and column. The four k of a group share a place in `a` and in
/// `positions`.
struct Layout {
  using Map = std::function<Place(unsigned, unsigned)>;
  Map a, positions, b, d;
};

struct Variant {
  unsigned m, k;
  std::string a, b, d;
  /// Selects the position set, and on RDNA4 the signs.
  std::string modifiers;
};
} // namespace

static unsigned bitsOf(llvm::StringRef type) {
  return type.ends_with("8") ? 8 : type.ends_with("16") ? 16 : 32;
}

static U32 encode(int value, const std::string &type) {
  using llvm::APFloat;
  if (type.starts_with("i"))
    return value;
  bool isFnuz = runsOn(Gfx942);
  const llvm::fltSemantics *format = &APFloat::IEEEsingle();
  if (type == "f16")
    format = &APFloat::IEEEhalf();
  else if (type == "bf16")
    format = &APFloat::BFloat();
  else if (type == "fp8")
    format = isFnuz ? &APFloat::Float8E4M3FNUZ() : &APFloat::Float8E4M3FN();
  else if (type == "bf8")
    format = isFnuz ? &APFloat::Float8E5M2FNUZ() : &APFloat::Float8E5M2();
  APFloat number((F64(value)));
  bool losesInfo;
  number.convert(*format, APFloat::rmNearestTiesToEven, &losesInfo);
  return number.bitcastToAPInt().getZExtValue();
}

/// Runs the real instruction on random operands placed by `layout`.
static void check(const Variant &variant, const Layout &layout) {
  auto [m, k, typeA, typeB, typeD, modifiers] = variant;
  constexpr unsigned positions = 2, a = 4, b = 8, d = 16;
  unsigned bits = bitsOf(typeA), bitsD = bitsOf(typeD);
  auto range = [](unsigned first, unsigned totalBits) {
    return "v[" + std::to_string(first) + ":" +
           std::to_string(first + totalBits / 32 / waveSize() - 1) + "], ";
  };
  std::string text =
      (runsOn(Cdna) ? "v_smfmac_" : "v_swmmac_") + typeD + "_" +
      std::to_string(m) + "x" + std::to_string(m) + "x" + std::to_string(k) +
      "_" + typeA +
      (typeA.ends_with("p8") || typeA == "bf8" ? "_" + typeB : "") + " " +
      range(d, m * m * bitsD) + range(a, m * k / 2 * bits) +
      range(b, m * k * bits) + "v2 " + modifiers;
  SCOPED_TRACE(text);
  Registers registers(text);
  auto put = [&](unsigned first, Place place, unsigned width, U32 value) {
    registers(first + place.bit / 32, place.lane) |=
        (value & ~0U >> (32 - width)) << place.bit % 32;
  };

  std::mt19937_64 random = makeRandom();
  auto draw = [&] { return int(random() % 9) - 4; };
  std::vector<int> dense(k * m), expected(m * m);
  for (unsigned at = 0; at < k * m; ++at)
    put(b, layout.b(at / m, at % m), bits, encode(dense[at] = draw(), typeB));
  for (unsigned at = 0; at < m * m; ++at)
    put(d, layout.d(at / m, at % m), bitsD,
        encode(expected[at] = draw(), typeD));
  for (unsigned i = 0; i < m; ++i)
    for (unsigned group = 0; group < k; group += 4) {
      U32 pair = std::array{0x4, 0x8, 0xC, 0x9, 0xD, 0xE}[random() % 6];
      put(positions, layout.positions(i, group), 4, pair);
      Place place = layout.a(i, group);
      for (U32 position : {pair & 3, pair >> 2}) {
        int value = draw();
        put(a, place, bits, encode(value, typeA));
        place.bit += bits;
        for (unsigned j = 0; j < m; ++j)
          expected[i * m + j] += value * dense[(group + position) * m + j];
      }
    }

  ASSERT_TRUE(registers.run());
  for (unsigned at = 0; at < m * m; ++at) {
    auto [lane, bit] = layout.d(at / m, at % m);
    ASSERT_EQ(registers(d + bit / 32, lane) >> bit % 32 & ~0U >> (32 - bitsD),
              encode(expected[at], typeD))
        << "at " << at / m << ", " << at % m;
  }
}

/// Reads one of AMD's tables, whose cells are `vR{L}` or `vR{L}.[hi:lo]`.
static Layout::Map readTable(const std::string &name) {
  std::string folder = std::getenv("SPARSELT_LAYOUT_TABLES");
  std::string text = readFile(folder + "/" + name + ".csv");
  std::vector<std::vector<Place>> rows;
  for (llvm::StringRef line : llvm::split(text, '\n')) {
    rows.emplace_back();
    for (llvm::StringRef cell : llvm::split(line, ',')) {
      unsigned reg, lane, low = 0;
      // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion)
      if (std::sscanf(cell.str().c_str(), "v%u{%u}.[%*u:%u]", &reg, &lane,
                      &low) >= 2)
        rows.back().push_back({lane, 32 * reg + low});
    }
  }
  return [rows](unsigned row, unsigned column) {
    return rows.at(row + 1).at(column);
  };
}

static Layout readLayout(const std::string &instruction, unsigned set) {
  return {readTable(instruction + ".A"),
          readTable(instruction + ".idx" + std::to_string(set)),
          readTable(instruction + ".B"), readTable(instruction + ".D")};
}

/// The variants that share the layout of f16, or of i8.
static std::vector<Variant> variantsOf(unsigned bits, unsigned m, unsigned k,
                                       const std::string &modifiers) {
  if (bits == 16)
    return {{m, k, "f16", "f16", "f32", modifiers},
            {m, k, "bf16", "bf16", "f32", modifiers}};
  std::vector<Variant> variants = {
      runsOn(Cdna)
          ? Variant{m, k, "i8", "i8", "i32", modifiers}
          : Variant{m, k, "iu8", "iu8", "i32", modifiers + " neg_lo:[1,1,0]"}};
  for (const char *a : {"fp8", "bf8"})
    for (const char *b : {"fp8", "bf8"})
      variants.push_back({m, k, a, b, "f32", modifiers});
  return variants;
}

TEST_F(Matrix, FollowsAmdsTables) {
  if (!std::getenv("SPARSELT_LAYOUT_TABLES"))
    GTEST_SKIP() << "SPARSELT_LAYOUT_TABLES is not set";
  const struct {
    Archs archs;
    const char *instruction;
    unsigned bits, m, k;
  } tables[] = {
      {Cdna, "gfx942.v_smfmac_f32_16x16x32_f16", 16, 16, 32},
      {Cdna, "gfx942.v_smfmac_f32_32x32x16_f16", 16, 32, 16},
      {Cdna, "gfx942.v_smfmac_i32_16x16x64_i8", 8, 16, 64},
      {Cdna, "gfx942.v_smfmac_i32_32x32x32_i8", 8, 32, 32},
      {Rdna, "gfx1201-w32.v_swmmac_f32_16x16x32_f16", 16, 16, 32},
      {Rdna, "gfx1201-w32.v_swmmac_i32_16x16x32_iu8", 8, 16, 32},
  };
  for (auto [archs, instruction, bits, m, k] : tables)
    for (unsigned set = 0; set < 2 && runsOn(archs); ++set) {
      Layout layout = readLayout(instruction, set);
      std::string modifier =
          (archs == Cdna ? "abid:" : "index_key:") + std::to_string(set);
      std::vector<Variant> variants = variantsOf(bits, m, k, modifier);
      for (const Variant &variant :
           std::span(variants).first(set ? 1 : variants.size()))
        check(variant, layout);
    }
}

/// No table covers the shapes below. A lane of A holds consecutive k, and B is
/// `stacked` operands of that kind, one after the other.
static Layout cdnaLayout(unsigned bits, unsigned m, unsigned k, unsigned set,
                         unsigned stacked) {
  unsigned groups = 64 / m, perLane = k / groups, depth = k / stacked,
           perPart = perLane / stacked;
  return {[=](unsigned i, unsigned at) {
            return Place{at / perLane * m + i, at % perLane / 2 * bits};
          },
          [=](unsigned i, unsigned at) {
            return Place{at / perLane * m + i, set * perLane + at % perLane};
          },
          [=](unsigned at, unsigned j) {
            return Place{at % depth / perPart * m + j,
                         (at / depth * perPart + at % perPart) * bits};
          },
          [=](unsigned i, unsigned j) {
            return Place{i / 4 % groups * m + j,
                         32 * (i / 4 / groups * 4 + i % 4)};
          }};
}

TEST_F(Matrix, PositionSets) {
  if (!runsOn(Cdna))
    GTEST_SKIP() << "only CDNA has abid";
  check({16, 32, "f16", "f16", "f32", "abid:3"}, cdnaLayout(16, 16, 32, 3, 1));
  check({16, 32, "f16", "f16", "f32", "cbsz:1 abid:3"},
        cdnaLayout(16, 16, 32, 0, 1));
}

TEST_F(Matrix, WideShapes) {
  if (!runsOn(Gfx950))
    GTEST_SKIP() << "only gfx950 has them";
  for (unsigned bits : {16, 8})
    for (unsigned m : {16, 32}) {
      unsigned k = 16384 / bits / m;
      for (const Variant &variant : variantsOf(bits, m, k, "abid:1"))
        check(variant, cdnaLayout(bits, m, k, bits == 16, 2));
    }
}

TEST_F(Matrix, NarrowResults) {
  if (!runsOn(Rdna))
    GTEST_SKIP() << "only RDNA4 has them";
  auto place = [](unsigned other, unsigned at, unsigned bitsPerK) {
    return Place{at / 8 % 2 * 16 + other, (at / 16 * 8 + at % 8) * bitsPerK};
  };
  Layout layout{[=](unsigned i, unsigned at) { return place(i, at, 8); },
                [=](unsigned i, unsigned at) { return place(i, at, 1); },
                [=](unsigned at, unsigned j) { return place(j, at, 16); },
                [=](unsigned i, unsigned j) { return place(j, i, 16); }};
  for (const char *type : {"f16", "bf16"})
    check({16, 32, type, type, type}, layout);
}

TEST_F(Matrix, UnsignedAndSaturating) {
  if (!runsOn(Rdna))
    GTEST_SKIP() << "only RDNA4 has them";
  Registers registers("v_swmmac_i32_16x16x32_iu8 v[16:23], v[4:5], v[8:11], v2 "
                      "neg_lo:[0,1,0] clamp");
  for (unsigned lane = 0; lane < 32; ++lane) {
    registers(2, lane) = 0x4444;
    for (unsigned reg = 4; reg < 12; ++reg)
      registers(reg, lane) = 0xFFFFFFFF;
    registers(17, lane) = INT32_MIN + 5;
  }
  ASSERT_TRUE(registers.run());
  EXPECT_EQ(I32(registers(16, 0)), 16 * 255 * -1);
  EXPECT_EQ(I32(registers(17, 0)), INT32_MIN);
}
