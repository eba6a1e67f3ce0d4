//===- RowRun.h - Enters the contestants of row problems --------*- C++ -*-===//

#ifndef SPARSELT_BENCH_ROWS_ROWRUN_H
#define SPARSELT_BENCH_ROWS_ROWRUN_H

#include "Rows/RowPeer.h"
#include "Run/Harness.h"

namespace sparselt::bench {

class RowRun {
public:
  explicit RowRun(Harness &harness);

  const Peer *getPeer() const { return peer.get(); }

  /// Also notes the number of entries in `problem`.
  void run(Problem &problem, ResultSink report);

private:
  void selectPattern(const Problem &problem);
  Contestant makeOurs(const RowOperands &operands, int64_t longestRow,
                      const std::string &schedule);
  Entry enter(Role role, const Peer *library, const RowOperands &operands,
              llvm::function_ref<Contestant()> make);
  void enterOurs(const RowOperands &operands, std::vector<Entry> &entries,
                 ResultSink report);
  void enterPeer(const RowOperands &operands, std::vector<Entry> &entries);

  Harness &harness;
  const Options &options;
  std::unique_ptr<RowPeer> peer;
  /// Problems in a row often share it.
  reference::Pattern pattern;
  std::tuple<RowProblem::Kind, int64_t, int64_t> patternKey;
};

} // namespace sparselt::bench

#endif // SPARSELT_BENCH_ROWS_ROWRUN_H
