//===- AddressSpace.h - The memory that kernels may touch -------*- C++ -*-===//

#ifndef SPARSELT_SIM_MACHINE_ADDRESSSPACE_H
#define SPARSELT_SIM_MACHINE_ADDRESSSPACE_H

#include <cstdint>
#include <map>

namespace sparselt::sim {

/// Device addresses are host addresses, so a region is only a permission.
struct Region {
  /// Code objects and kernel arguments are ReadOnly.
  enum Kind { Device, Managed, PinnedHost, RegisteredHost, ReadOnly };
  uint64_t base = 0, size = 0;
  Kind kind = ReadOnly;
  int device = 0;

  bool contains(uint64_t address, uint64_t bytes) const {
    return address - base <= size && bytes <= size - (address - base);
  }
  bool isVisibleTo(int otherDevice) const {
    return device == otherDevice || (kind != Device && kind != ReadOnly);
  }
};

class AddressSpace {
public:
  void add(const Region &region) { regions[region.base] = region; }
  void remove(uint64_t base) { regions.erase(base); }

  /// The last region that starts at or below `address`.
  const Region *findBelow(uint64_t address) const {
    auto above = regions.upper_bound(address);
    return above == regions.begin() ? nullptr : &std::prev(above)->second;
  }

  const Region *find(uint64_t address) const {
    const Region *region = findBelow(address);
    return region && region->contains(address, 1) ? region : nullptr;
  }

  bool overlaps(uint64_t base, uint64_t size) const {
    const Region *last = findBelow(base + size - 1);
    return last && last->base + last->size > base;
  }

  const std::map<uint64_t, Region> &all() const { return regions; }

private:
  std::map<uint64_t, Region> regions;
};

inline uint64_t addressOf(const void *pointer) {
  return reinterpret_cast<uintptr_t>(pointer);
}

inline uint8_t *pointerTo(uint64_t address) {
  return reinterpret_cast<uint8_t *>(address);
}

} // namespace sparselt::sim

#endif // SPARSELT_SIM_MACHINE_ADDRESSSPACE_H
