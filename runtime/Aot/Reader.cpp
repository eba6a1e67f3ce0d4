//===- Reader.cpp - From a list to its problems ---------------------------===//

#include "Aot/Fields.h"
#include "Aot/ProblemList.h"
#include "IR/KernelSource.h"
#include "IR/Text.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <map>
#include <utility>

using namespace sparselt;

using Words = std::vector<std::string_view>;

static constexpr int64_t kMaxNumber = 1 << 30;
/// Ranking the schedules of more token counts would take minutes.
static constexpr int64_t kMaxRange = 1 << 20;

template <typename... Pieces>
[[noreturn]] static void refuse(const Pieces &...pieces) {
  fail(SPARSELT_INVALID_ARGUMENT, "%s", concat(pieces...).c_str());
}

/// Keeps empty parts.
static Words split(std::string_view text, std::string_view separators) {
  Words parts;
  for (size_t end = 0; end != text.npos; text.remove_prefix(end + 1)) {
    end = text.find_first_of(separators);
    parts.push_back(text.substr(0, end));
  }
  return parts;
}

/// Takes `separator` and what follows it off `text`, and returns the latter.
static std::optional<std::string_view> takeAfter(std::string_view &text,
                                                 std::string_view separator) {
  size_t position = text.find(separator);
  if (position == text.npos)
    return std::nullopt;
  return std::exchange(text, text.substr(0, position))
      .substr(position + separator.size());
}

static int64_t parseNumber(std::string_view text, std::string_view name,
                           int64_t most = kMaxNumber) {
  int64_t number = -1;
  const char *end =
      std::from_chars(text.data(), text.data() + text.size(), number).ptr;
  if (end != text.data() + text.size() || number < 0 || number > most)
    refuse("expected a number from 0 to ", most, " for ", name, ", but got '",
           text, "'");
  return number;
}

/// The one of the enumerators from `first` to `last` that is called `text`.
template <typename Enum, typename GetName>
static Enum parseName(std::string_view text, const char *what, Enum first,
                      Enum last, GetName getName) {
  Strings names;
  for (int value = int(first); value <= int(last); ++value)
    if (names.emplace_back(getName(Enum(value))) == text)
      return Enum(value);
  refuse("unknown ", what, " '", text, "'; expected one of ", join(names));
}

static sparseltType parseType(std::string_view text) {
  return parseName(text, "type", SPARSELT_F16, SPARSELT_COMPLEX_F64,
                   fields::getTypeName);
}

namespace {
class Reader {
public:
  explicit Reader(std::span<const std::string_view> words) {
    for (std::string_view name : words) {
      std::optional<std::string_view> value = takeAfter(name, "=");
      if (!value || value->empty())
        refuse("expected NAME=VALUE, but got '", name, value ? "='" : "'");
      if (!unread.emplace(name, *value).second)
        refuse(name, " is given twice");
    }
  }

  std::string_view require(std::string_view name) {
    std::string_view value = take(name);
    if (value.empty())
      refuse(name, "=... is missing");
    return value;
  }
  void finish() const {
    if (!unread.empty())
      refuse("unknown field '", unread.begin()->first, "'");
  }

  void text(std::string_view name, std::string &value) { value = take(name); }
  void size(std::string_view name, int64_t &value, int64_t most = kMaxNumber) {
    value = name == "n" ? tokens : parseNumber(require(name), name, most);
  }
  void number(std::string_view name, auto &value) {
    if (std::string_view text = take(name); !text.empty())
      value = parseNumber(text, name);
  }
  void flag(std::string_view name, uint32_t &flags, uint32_t bit) {
    if (std::string_view text = take(name);
        !text.empty() && parseNumber(text, name, 1))
      flags |= bit;
  }
  void batch(int64_t &count) { number("batch", count = 1); }
  void type(sparseltType &value) { value = parseType(require("type")); }
  void format(sparseltRowFormat &value) {
    value = parseName(require("format"), "format", SPARSELT_CSR,
                      SPARSELT_SLICED_ELL,
                      [](int index) { return fields::kFormats[index]; });
  }
  void activation(sparseltActivation &value) {
    if (std::string_view text = take("activation"); !text.empty())
      value = parseName(text, "activation", SPARSELT_IDENTITY, SPARSELT_ABS,
                        [](int index) { return fields::kActivations[index]; });
  }
  void matrix(std::string_view name, sparseltMatrix &value,
              const sparseltMatrix &usual);
  void operands(std::map<std::string, sparseltOperand> &named,
                const sparseltMatrix &usual);

  /// The one of the line's token counts that is being read.
  int64_t tokens = 0;

private:
  std::string_view take(std::string_view name) {
    auto node = unread.extract(name);
    return node ? node.mapped() : "";
  }

  std::map<std::string_view, std::string_view> unread;
};
} // namespace

void Reader::matrix(std::string_view name, sparseltMatrix &value,
                    const sparseltMatrix &usual) {
  value = usual;
  std::string_view text = take(name);
  if (text.empty())
    return;
  if (auto alignment = takeAfter(text, "@")) {
    uintptr_t address = parseNumber(*alignment, "an alignment");
    if (!std::has_single_bit(address))
      refuse("the alignment of ", name, " must be a power of two");
    value.data = reinterpret_cast<void *>(address);
  }
  if (auto list = takeAfter(text, ":")) {
    Words strides = split(*list, ",");
    if (strides.size() != 2 && strides.size() != 3)
      refuse("expected two or three strides for ", name);
    int64_t *places[] = {&value.rowStride, &value.columnStride,
                         &value.batchStride};
    for (size_t i = 0; i < strides.size(); ++i)
      *places[i] = parseNumber(strides[i], "a stride", INT64_MAX);
  }
  value.type = parseType(text);
}

void Reader::operands(std::map<std::string, sparseltOperand> &named,
                      const sparseltMatrix &usual) {
  for (auto [field, text] : std::map(unread)) {
    if (!field.starts_with('.'))
      continue;
    auto &[name, operand] =
        *named.try_emplace(std::string(field.substr(1))).first;
    operand.name = name.c_str();
    if (text == "scalar")
      take(field);
    else
      matrix(field, operand.matrix, usual);
  }
}

static void readMatmul(Reader reader, const ProblemVisitor &visitor) {
  sparseltProblem problem;
  sparseltInitProblem(&problem);
  fields::Pointees pointees;
  Device device{};
  fields::transfer(reader, problem, pointees, device);
  reader.finish();
  auto orNull = [](const std::string &text) {
    return text.empty() ? nullptr : text.c_str();
  };
  problem.schedule = orNull(pointees.schedule);
  problem.epilogue = orNull(pointees.epilogue);
  std::vector<sparseltOperand> operands;
  operands.reserve(pointees.operands.size());
  for (const auto &[name, operand] : pointees.operands)
    operands.push_back(operand);
  problem.operands = operands.data();
  problem.numOperands = operands.size();
  visitor.matmul(problem, device);
}

static void readSpmm(Reader reader, const ProblemVisitor &visitor) {
  sparseltSpmmProblem problem;
  sparseltInitSpmm(&problem);
  std::string schedule;
  fields::transfer(reader, problem, schedule);
  reader.finish();
  problem.schedule = schedule.empty() ? nullptr : schedule.c_str();
  visitor.spmm(problem);
}

static void readLine(std::string_view line, const ProblemVisitor &visitor) {
  takeAfter(line, "#");
  Words words = split(line, " \t\r");
  std::erase(words, "");
  if (words.empty())
    return;
  // An spmm has no Operation, so it takes the number after the last.
  constexpr auto kSpmm = Operation(int(Operation::Quantize) + 1);
  Operation operation = parseName(
      words[0], "operation", Operation::Matmul, kSpmm, [](Operation operation) {
        return operation == kSpmm ? "spmm" : getName(operation);
      });
  Reader reader{std::span(words).subspan(1)};
  if (operation != Operation::Matmul && operation != kSpmm) {
    Packing packing{operation};
    fields::transfer(reader, packing);
    reader.finish();
    return visitor.packing(packing);
  }

  for (std::string_view range : split(reader.require("n"), ",")) {
    std::optional<std::string_view> end = takeAfter(range, "..");
    int64_t first = parseNumber(range, "n");
    int64_t last = end ? parseNumber(*end, "n") : first;
    if (last < first || last - first >= kMaxRange)
      refuse("a range of n must rise, and hold at most ", kMaxRange, " counts");
    for (reader.tokens = first; reader.tokens <= last; ++reader.tokens)
      (operation == kSpmm ? readSpmm : readMatmul)(reader, visitor);
  }
}

void sparselt::readProblems(std::string_view text,
                            const ProblemVisitor &visitor) {
  if (text.contains('\0'))
    refuse("expected text in UTF-8, but found a zero byte");
  int number = 0;
  for (std::string_view line : split(text, "\n")) {
    ++number;
    // Lists get joined, so any line may begin with a byte order mark.
    if (std::string_view mark = "\xEF\xBB\xBF"; line.starts_with(mark))
      line.remove_prefix(mark.size());
    try {
      readLine(line, visitor);
    } catch (const Error &error) {
      fail(error.status, "line %d: %s", number, error.what());
    }
  }
}
