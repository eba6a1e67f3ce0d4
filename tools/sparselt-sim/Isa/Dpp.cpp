//===- Dpp.cpp - Which lane a DPP modifier reads from ---------------------===//

#include "Isa/Valu.h"

using namespace sparselt::sim;

/// Rows have 16 lanes, and banks 4. Negative means that there is no such lane.
using SourceLane = int (*)(int lane, int amount);

static int inRow(int lane, int position) {
  return position < 0 || position > 15 ? -1 : (lane & ~15) + position;
}

static constexpr struct {
  const char *name;
  SourceLane sourceLane;
} controls[] = {
    {"row_shl", [](int lane, int n) { return inRow(lane, lane % 16 + n); }},
    {"row_shr", [](int lane, int n) { return inRow(lane, lane % 16 - n); }},
    {"row_ror", [](int lane, int n) { return inRow(lane, (lane - n) & 15); }},
    {"row_share", [](int lane, int n) { return inRow(lane, n); }},
    {"row_newbcast", [](int lane, int n) { return inRow(lane, n); }},
    {"row_xmask", [](int lane, int n) { return lane ^ n; }},
    {"row_mirror", [](int lane, int) { return lane ^ 15; }},
    {"row_half_mirror", [](int lane, int) { return lane ^ 7; }},
    {"row_bcast",
     [](int lane, int n) {
       return n == 15 ? (lane & ~15) - 1 : (lane & ~31) - 1;
     }},
    {"wave_shl", [](int lane, int) { return lane == 63 ? -1 : lane + 1; }},
    {"wave_shr", [](int lane, int) { return lane - 1; }},
    {"wave_rol", [](int lane, int) { return (lane + 1) & 63; }},
    {"wave_ror", [](int lane, int) { return (lane - 1) & 63; }},
};

static bool decodeSourceLanes(Decoder &decoder, LanePermutation &permutation) {
  for (StringRef name : {"quad_perm", "dpp8"}) {
    llvm::SmallVector<unsigned, 8> picks = decoder.list(name);
    if (picks.empty())
      continue;
    for (unsigned lane = 0; lane < maxLanes; ++lane)
      permutation.from[lane] =
          lane - lane % picks.size() + picks[lane % picks.size()];
    permutation.readsZero = name == "dpp8";
    return true;
  }
  for (const auto &control : controls)
    if (std::optional<StringRef> text = decoder.text(control.name)) {
      int amount = 0;
      text->getAsInteger(0, amount);
      for (unsigned lane = 0; lane < maxLanes; ++lane)
        permutation.from[lane] = control.sourceLane(lane, amount);
      return true;
    }
  return false;
}

std::unique_ptr<LanePermutation> LanePermutation::decode(Decoder &decoder) {
  LanePermutation permutation;
  if (!decodeSourceLanes(decoder, permutation))
    return nullptr;
  permutation.readsZero |= decoder.flag("bound_ctrl");
  permutation.readsInactive = decoder.flag("fi");
  I64 rows = decoder.integer("row_mask").value_or(0xF);
  I64 banks = decoder.integer("bank_mask").value_or(0xF);
  for (unsigned lane = 0; lane < maxLanes; ++lane)
    if (!(rows >> lane / 16 & banks >> lane / 4 % 4 & 1))
      permutation.enabledLanes &= ~(U64(1) << lane);
  return std::make_unique<LanePermutation>(permutation);
}
