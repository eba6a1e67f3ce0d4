//===- Summary.cpp - Ratios over groups of problems -----------------------===//

#include "Report/Summary.h"

#include "Report/Console.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>
#include <set>

using llvm::formatv;
using llvm::StringRef;

namespace sparselt::bench {

void Summary::add(const Problem &problem, llvm::ArrayRef<Result> results) {
  const Result *ours = findResult(results, Role::Ours);
  if (!ours || !ours->isRanked())
    return;
  Row row{problem.name, problem.label};
  for (const Result &other : results)
    if (&other != ours && other.role != Role::Candidate && other.isRanked())
      row.ratios[other.role] = *other.microseconds / *ours->microseconds;
  if (!row.ratios.empty())
    rows.push_back(row);
}

void Summary::print(llvm::raw_ostream &out) const {
  if (rows.empty())
    return;

  // Whole labels come first, and the widest groups last.
  llvm::MapVector<StringRef, std::set<const Row *>> groups;
  std::map<Role, const Row *> lowest;
  for (const Row &row : rows) {
    if (!row.label.empty())
      groups[row.label].insert(&row);
    for (auto [role, ratio] : row.ratios)
      if (!lowest[role] || ratio < lowest[role]->ratios.at(role))
        lowest[role] = &row;
  }
  for (const Row &row : rows)
    for (StringRef rest = row.label; !rest.empty();
         rest = rest.split(' ').second)
      groups[rest].insert(&row);
  for (const Row &row : rows)
    for (StringRef word : llvm::split(row.label, ' '))
      if (!word.empty())
        groups[word].insert(&row);
  for (const Row &row : rows)
    groups["all"].insert(&row);

  out << "\nTheir time over ours: geometric mean (lowest). Above 1, we win.\n"
      << formatv("{0,-22}{1,5}", "group", "count");
  for (Role role : llvm::make_first_range(lowest))
    out << formatv("{0,17}", getName(role));
  out << '\n';

  std::set<std::set<const Row *>> printed;
  for (const auto &[name, members] : groups) {
    if (!printed.insert(members).second && name != "all")
      continue;
    out << formatv("{0,-22}{1,5}", name, members.size());
    for (Role role : llvm::make_first_range(lowest)) {
      double logs = 0, least = INFINITY;
      int count = 0;
      for (const Row *row : members) {
        if (auto found = row->ratios.find(role); found != row->ratios.end()) {
          logs += std::log(found->second);
          least = std::min(least, found->second);
          ++count;
        }
      }
      std::string cell = "-";
      if (count)
        cell = formatv("{0:f2} ({1:f2})", std::exp(logs / count), least);
      out << formatv("{0,17}", cell);
    }
    out << '\n';
  }
  for (auto [role, row] : lowest)
    out << formatv("lowest against {0}: {1:f2} on {2}\n", getName(role),
                   row->ratios.at(role), row->name);
}

} // namespace sparselt::bench
