//===- WaitTracker.h - Results that have not been waited for ----*- C++ -*-===//

#ifndef SPARSELT_SIM_CHECKS_WAITTRACKER_H
#define SPARSELT_SIM_CHECKS_WAITTRACKER_H

#include "Decode/Instruction.h"

namespace sparselt::sim {

/// Names a memory operation by its place in a queue, counted from 1.
struct Ticket {
  Queue queue = Queue::Load;
  U32 number = 0;
};

/// How far each queue of a wave has got.
struct Progress {
  std::array<U32, numQueues> numbers = {};

  U32 &operator[](Queue queue) { return numbers[unsigned(queue)]; }
  U32 operator[](Queue queue) const { return numbers[unsigned(queue)]; }
  bool covers(Ticket ticket) const {
    return ticket.number <= (*this)[ticket.queue];
  }
};

/// Loads take effect at once in the simulator. That cannot be observed, because
/// this class forbids touching their registers until a wait has retired them.
class WaitTracker {
public:
  /// Checks `instruction`, and queues it if it is a memory operation. Returns
  /// the earlier load that it should have waited for, if any.
  const Instruction *issue(const Instruction &instruction) {
    if (pendingLoads != 0)
      if (const Instruction *load = findConflict(instruction))
        return load;
    if (instruction.queue)
      enqueue(instruction);
    return nullptr;
  }

  /// Retires what must be complete once at most `limit` operations remain.
  void wait(Queue queue, unsigned limit);

  Ticket latest(Queue queue) const { return {queue, issued[queue]}; }
  U32 countInFlight(Queue queue) const { return issued[queue] - done[queue]; }
  const Progress &retired() const { return done; }

private:
  const Instruction *findConflict(const Instruction &instruction) const;
  void enqueue(const Instruction &instruction);

  Progress issued, done;
  /// A bit for each queue that may still owe a register.
  unsigned pendingLoads = 0;
  std::array<Ticket, reg::end> tickets = {};
  std::array<const Instruction *, reg::end> producers = {};
};

} // namespace sparselt::sim

#endif // SPARSELT_SIM_CHECKS_WAITTRACKER_H
