//===- Options.cpp - The command line -------------------------------------===//

#include "Input/Options.h"

#include "Input/Suite.h"
#include "Support/Error.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"

namespace cl = llvm::cl;
using llvm::StringRef;

namespace sparselt::bench {

StringRef getName(Role role) {
  constexpr StringRef names[] = {
      "ours",   "exact",           "plain", "unchecked", "searched",
      "sparse", "sparse-searched", "dense", "copy",      "schedule"};
  return names[int(role)];
}

namespace {

cl::OptionCategory problemFlags("Problem (a list, as in -n 16,64, runs each)");
cl::OptionCategory runFlags("Run");
cl::OptionCategory contestantFlags("Contestants");
cl::OptionCategory timingFlags("Timing");
cl::OptionCategory checkFlags("Checks");
cl::OptionCategory ignoredFlags("hipsparselt-bench's, without effect here");

Options options;

/// Flags are registered globally, so they live for ever.
template <typename T, typename... Modifiers>
cl::Option &addFlag(cl::OptionCategory &category, StringRef name, T &target,
                    StringRef help, Modifiers... modifiers) {
  return *new cl::opt<T, true>(name, cl::location(target), cl::desc(help),
                               cl::cat(category), modifiers...);
}

cl::Option &addAlias(StringRef name, cl::Option &flag) {
  new cl::alias(name, cl::aliasopt(flag), cl::desc("Short form"),
                cl::NotHidden);
  return flag;
}

void addTimingFlags() {
  Budget &budget = options.budget;
  addAlias("i", addFlag(timingFlags, "iters", options.launches,
                        "Least launches in a replay (12)"));
  addAlias("j", addFlag(timingFlags, "cold_iters", options.coldLaunches,
                        "Launches before any timing (1)"));
  addFlag(timingFlags, "rotating", options.rotatingMegabytes,
          "Megabytes of weight copies to rotate over (200)");
  addFlag(timingFlags, "flush", options.flushes,
          "Overwrite the caches before each replay");
  addFlag(timingFlags, "host_timer", options.usesHostTimer,
          "Time plain calls on the host's clock, not graphs on the GPU's");
  addFlag(timingFlags, "warmup_time", budget.warmupTime,
          "Milliseconds of untimed replays (0, but one replay)");
  addFlag(timingFlags, "min_replays", budget.minReplays, "Least replays (9)");
  addFlag(timingFlags, "max_replays", budget.maxReplays, "Most replays (27)");
  addFlag(timingFlags, "min_time", budget.minTime,
          "Least milliseconds for a contestant (0)");
  addFlag(timingFlags, "max_time", budget.maxTime,
          "Milliseconds after which a contestant stops in any case (1000)");
  addFlag(timingFlags, "candidate_time", options.candidateTime,
          "The same for each schedule of a search (20)");
  addFlag(timingFlags, "noise", budget.noise,
          "Relative deviation under which replays stop early (0.03)");
}

void addContestantFlags() {
  addFlag(contestantFlags, "search", options.searches,
          "Time all listed schedules, and enter the fastest");
  addFlag(contestantFlags, "all_schedules", options.showsCandidates,
          "Search, and print the time of each schedule");
  addFlag(contestantFlags, "exact_fp8", options.hasExactFp8,
          "Do not opt in to fp8's fast accumulation");
  addFlag(contestantFlags, "search_iters", options.peerSearchIterations,
          "Iterations in the sparse peer's search (its own default)");
  addFlag(contestantFlags, "sparse_library", options.sparseLibrary,
          "Path of cuSPARSELt or hipSPARSELt");
  addFlag(contestantFlags, "dense_library", options.denseLibrary,
          "Path of cuBLASLt or hipBLASLt");
}

void addCheckFlags() {
  Tolerances &tolerances = options.tolerances;
  addFlag(checkFlags, "atol", tolerances.absolute,
          "Absolute error to allow beyond that of the sums (0)");
  addFlag(checkFlags, "rtol", tolerances.relative, "Relative error, too (0)");
  addFlag(checkFlags, "max_norm_error", tolerances.norm,
          "Also fail above this relative error of the 2-norm");
  addFlag(checkFlags, "max_ulps", tolerances.ulps,
          "Also fail above this many units in the last place");
}

void addRunFlags() {
  addFlag(runFlags, "filter", options.filter,
          "Run problems whose name or label matches this regular expression");
  addFlag(runFlags, "function_filter", options.functionFilter,
          "Run problems whose function contains this text");
  addFlag(runFlags, "list", options.onlyLists, "Print the problems and stop");
  addFlag(runFlags, "device", options.device, "Which GPU (0)");
  addFlag(runFlags, "csv", options.csv, "Write every result to this file");
  addFlag(runFlags, "log_function_name", options.printsFunction,
          "Print the function's name as a column");

  for (const char *name : {"any_stride", "c_noalias_d", "HMM"})
    new cl::opt<bool>(StringRef(name), cl::cat(ignoredFlags));
  for (const char *name : {"algo", "compute_type", "func_version", "workspace"})
    new cl::opt<std::string>(StringRef(name), cl::cat(ignoredFlags));
}

/// Returns the values of each field that the command line will have set.
auto &addProblemFlags() {
  static std::map<const Field *, std::string> values;
  for (const Field &field : getFields()) {
    auto *flag = new cl::opt<std::string>(
        field.name, cl::desc(field.help), cl::cat(problemFlags),
        cl::value_desc("value"),
        field.isSwitch ? cl::ValueOptional : cl::ValueRequired);
    flag->setCallback([&field](const std::string &text) {
      values[&field] = field.isSwitch && text.empty() ? "1" : text;
    });
    if (!field.alias.empty())
      addAlias(field.alias, *flag);
  }
  return values;
}

std::vector<Settings>
expandFlags(const std::map<const Field *, std::string> &values) {
  std::vector<Settings> product(1);
  for (const auto &[field, text] : values) {
    std::string origin = "--" + field->name.str();
    bool isList =
        !llvm::is_contained({"name", "label", "schedules"}, field->name);
    std::vector<Settings> choices;
    for (StringRef value : llvm::split(text, isList ? ',' : '\0'))
      choices.push_back({{field, {value.str(), origin}}});
    product = cross(product, choices);
  }
  return product;
}

/// Lets --all-schedules stand for --all_schedules, and so on.
std::string useUnderscores(std::string argument) {
  if (argument.starts_with("--") && !argument.starts_with("--help"))
    std::replace(argument.begin() + 2, llvm::find(argument, '='), '-', '_');
  return argument;
}

} // namespace

Options parseOptions(int argc, char **argv) {
  auto &fieldValues = addProblemFlags();
  addRunFlags();
  addContestantFlags();
  addTimingFlags();
  addCheckFlags();
  static cl::list<std::string> suites("yaml", cl::cat(runFlags),
                                      cl::desc("Run the problems in this file"),
                                      cl::value_desc("file"));
  static unsigned verify = 1;
  cl::Option &verifyFlag = addAlias(
      "v", addFlag(checkFlags, "verify", verify,
                   "0 checks nothing; 1 also prints the check's columns"));
  auto role = [](Role role, StringRef help) {
    return cl::OptionEnumValue{getName(role), int(role), help};
  };
  static cl::list<Role> roles(
      "contestants", cl::CommaSeparated, cl::cat(contestantFlags),
      cl::desc("Who runs (all that are present)"),
      cl::values(
          role(Role::Ours, "sparselt without a search"),
          role(Role::Exact, "the same with exact fp8 sums"),
          role(Role::Plain, "the same without bias and activation"),
          role(Role::Unchecked, "the same without knowing the longest row"),
          role(Role::Sparse, "the sparse peer's default"),
          role(Role::SparseSearched, "the sparse peer's search result"),
          role(Role::Dense, "the dense peer"),
          role(Role::Copy, "a copy, beside packing and SpMV")));

  cl::HideUnrelatedOptions({&problemFlags, &runFlags, &contestantFlags,
                            &timingFlags, &checkFlags, &ignoredFlags});
  cl::SetVersionPrinter([](llvm::raw_ostream &out) {
    out << "sparselt-bench " << sparseltGetVersion() << "\n";
  });
  auto arguments =
      llvm::map_to_vector(llvm::ArrayRef(argv, argc), useUnderscores);
  auto pointers = llvm::map_to_vector(
      arguments, [](const std::string &text) { return text.c_str(); });
  cl::ParseCommandLineOptions(
      argc, pointers.data(),
      "Times and checks sparselt beside the vendor's libraries\n");

  if (!options.launches || !options.budget.maxReplays)
    fail(SPARSELT_INVALID_ARGUMENT,
         "--iters and --max_replays must be at least 1");
  options.verifies = verify;
  options.printsVerification = verify && verifyFlag.getNumOccurrences();
  options.searches |= options.showsCandidates;
  options.roles = roles;
  if (roles.empty())
    options.roles = {Role::Ours,      Role::Exact,  Role::Plain,
                     Role::Unchecked, Role::Sparse, Role::SparseSearched,
                     Role::Dense,     Role::Copy};

  options.isSuite = !suites.empty();
  options.problems.resize(!options.isSuite);
  for (const std::string &suite : suites)
    llvm::append_range(options.problems, readSuite(suite));
  options.problems = cross(options.problems, expandFlags(fieldValues));
  return options;
}

} // namespace sparselt::bench
