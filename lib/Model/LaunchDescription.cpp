//===- LaunchDescription.cpp - How to run compiled code -------------------===//

#include "sparselt/Model/LaunchDescription.h"

#include <algorithm>
#include <iomanip>
#include <sstream>

using namespace sparselt;

void LaunchDescription::evaluate(std::span<int64_t> slots,
                                 const void *workspace) const {
  auto compute = [&](const Formula &formula) -> int64_t {
    using enum Formula::Kind;
    if (formula.kind == Constant)
      return formula.lhs;
    if (formula.kind == Workspace)
      return reinterpret_cast<int64_t>(workspace);
    uint64_t lhs = slots[formula.lhs], rhs = slots[formula.rhs];
    switch (formula.kind) {
    case Add:
      return lhs + rhs;
    case Mul:
      return lhs * rhs;
    case CeilDiv:
      return lhs && rhs ? (lhs - 1) / rhs + 1 : 0;
    case Min:
      return std::min(lhs, rhs);
    default:
      return std::max(lhs, rhs);
    }
  };
  std::ranges::transform(formulas, slots.begin() + numInputs, compute);
}

namespace {

constexpr std::string_view kFormulaNames[] = {
    "constant", "workspace", "add", "mul", "ceildiv", "min", "max"};

/// Lists a description's fields once, for both directions. `IO` writes or reads
/// keywords, numbers, slots and counted lists.
template <typename IO>
void transfer(IO &io, LaunchDescription &description) {
  int version = LaunchDescription::kVersion;
  io.field("sparselt-launch", version);
  io.require(version == LaunchDescription::kVersion);
  io.field("\ntarget", description.target);
  io.field("\ninputs", description.numInputs);

  size_t numSlots = description.numInputs;
  auto slot = [&](auto &value) {
    io.slot(value);
    io.require(size_t(value) < numSlots);
  };
  io.list("\nformulas", description.formulas, [&](Formula &formula) {
    io.keyword("\n  %" + std::to_string(numSlots));
    io.keyword(" =");
    io.choice(formula.kind, kFormulaNames);
    if (formula.kind == Formula::Kind::Constant) {
      io.value(formula.lhs);
    } else if (formula.kind != Formula::Kind::Workspace) {
      slot(formula.lhs);
      slot(formula.rhs);
    }
    ++numSlots;
  });
  io.keyword("\nworkspace-bytes");
  slot(description.workspaceBytes);

  auto argument = [&](KernelArgument &entry) {
    constexpr std::string_view kinds[] = {"scalar", "tensor-map"};
    size_t kind = entry.index();
    io.keyword("\n   ");
    io.choice(kind, kinds);
    if (kind != entry.index())
      entry = TensorMapArgument{};
    if (auto *scalar = std::get_if<ScalarArgument>(&entry)) {
      io.value(scalar->bytes);
      io.require(scalar->bytes > 0 && scalar->bytes <= 8);
      slot(scalar->value);
      return;
    }
    auto &map = std::get<TensorMapArgument>(entry);
    slot(map.address);
    io.field(" element", map.elementBytes);
    io.field(" swizzle", map.swizzleBytes);
    io.field(" promotion", map.promotionBytes);
    io.list(" sizes", map.sizes, slot);
    io.list(" strides", map.strides, slot);
    io.list(" box", map.box, slot);
    io.require(map.sizes.size() <= 5 && map.box.size() == map.sizes.size() &&
               map.strides.size() + 1 == map.sizes.size());
  };
  io.list("\nlaunches", description.launches, [&](Launch &launch) {
    io.field("\n  kernel", launch.kernel);
    io.keyword("\n  grid");
    std::ranges::for_each(launch.grid, slot);
    io.field(" threads", launch.threads);
    io.field(" cluster", launch.cluster);
    io.field(" shared", launch.sharedBytes);
    io.field(" persistent", launch.persistent);
    io.field(" overlaps", launch.overlapsPrevious);
    io.require(launch.threads > 0 && launch.cluster > 0);
    io.list("\n  arguments", launch.arguments, argument);
  });
  io.keyword("\nend");
}

struct Writer {
  std::ostringstream stream;

  void require(bool) {}
  void keyword(std::string_view text) { stream << text; }
  void value(auto number) { stream << ' ' << number; }
  void value(const std::string &text) { stream << ' ' << std::quoted(text); }
  void slot(int64_t number) { stream << " %" << number; }
  void choice(auto which, std::span<const std::string_view> names) {
    stream << ' ' << names[size_t(which)];
  }
  void field(std::string_view name, const auto &content) {
    keyword(name);
    value(content);
  }
  void list(std::string_view name, auto &entries, auto transferEntry) {
    field(name, entries.size());
    std::ranges::for_each(entries, transferEntry);
  }
};

struct Reader {
  std::istringstream stream;

  void require(bool condition) {
    if (!condition)
      stream.setstate(std::ios::failbit);
  }
  void keyword(std::string_view text) {
    size_t start = text.find_first_not_of(" \n");
    if (start == std::string_view::npos)
      return;
    std::string word;
    stream >> word;
    require(word == text.substr(start));
  }
  void value(auto &number) { stream >> number; }
  void value(std::string &text) { stream >> std::quoted(text); }
  void slot(auto &number) {
    char sigil = 0;
    stream >> sigil >> number;
    require(sigil == '%');
  }
  template <typename T>
  void choice(T &which, std::span<const std::string_view> names) {
    std::string word;
    stream >> word;
    auto found = std::ranges::find(names, word);
    require(found != names.end());
    which = T(stream ? found - names.begin() : 0);
  }
  void field(std::string_view name, auto &content) {
    keyword(name);
    value(content);
  }
  void list(std::string_view name, auto &entries, auto transferEntry) {
    size_t count = 0;
    field(name, count);
    while (stream && entries.size() < count)
      transferEntry(entries.emplace_back());
  }
};

} // namespace

std::string sparselt::toString(const LaunchDescription &description) {
  LaunchDescription copy = description;
  Writer writer;
  writer.stream.imbue(std::locale::classic());
  transfer(writer, copy);
  return writer.stream.str() + "\n";
}

std::optional<LaunchDescription>
sparselt::parseLaunchDescription(std::string_view text) {
  Reader reader{std::istringstream(std::string(text))};
  reader.stream.imbue(std::locale::classic());
  LaunchDescription description;
  transfer(reader, description);
  if (!reader.stream)
    return std::nullopt;
  return description;
}
