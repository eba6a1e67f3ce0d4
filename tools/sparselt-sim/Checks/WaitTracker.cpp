//===- WaitTracker.cpp - Results that have not been waited for ------------===//

#include "Checks/WaitTracker.h"

using namespace sparselt::sim;

const Instruction *
WaitTracker::findConflict(const Instruction &instruction) const {
  for (RegisterRange range : instruction.reads)
    for (unsigned r = range.first; r < range.first + range.count; ++r)
      if (!done.covers(tickets[r]))
        return producers[r];

  // A later load of the same in-order queue is sure to land second.
  bool isInOrder = instruction.queue && instruction.queue != Queue::Scalar;
  for (RegisterRange range : instruction.writes)
    for (unsigned r = range.first; r < range.first + range.count; ++r)
      if (!done.covers(tickets[r]) &&
          !(isInOrder && tickets[r].queue == instruction.queue))
        return producers[r];
  return nullptr;
}

void WaitTracker::enqueue(const Instruction &instruction) {
  Queue queue = *instruction.queue;
  Ticket ticket{queue, ++issued[queue]};
  for (RegisterRange range : instruction.writes) {
    std::fill_n(&tickets[range.first], range.count, ticket);
    std::fill_n(&producers[range.first], range.count, &instruction);
    pendingLoads |= 1U << unsigned(queue);
  }
}

void WaitTracker::wait(Queue queue, unsigned limit) {
  // Scalar loads return in any order, so only an empty queue proves anything.
  if (queue == Queue::Scalar && limit != 0)
    return;
  if (issued[queue] - done[queue] > limit)
    done[queue] = issued[queue] - limit;
  if (done[queue] == issued[queue])
    pendingLoads &= ~(1U << unsigned(queue));
}
