package dev.parley.events.engine;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Waiters that one step claims under a lock and answers after it. All are claimed before any hears, so that none can
 * make a second event ready for a waiter that prefers this one. Confined to one thread.
 */
final class Claimed {
    private final List<Branch> branches = new ArrayList<>();

    void add(Branch branch) {
        branches.add(branch);
    }

    /** Empties a queue, claiming those that are still waiting. The caller holds its lock, and forgets its head. */
    void takeAll(@Nullable Branch queue) {
        Branch head = queue;
        while (head != null) {
            Branch branch = head;
            head = Branch.remove(head, branch);
            if (branch.claim()) {
                add(branch);
            }
        }
    }

    /** Comes before any wake-up, since a claimed sync spins and waking one may run its wraps. */
    void publish(@Nullable Object result) {
        branches.forEach(branch -> branch.publish(result));
    }

    /** Wakes them, and returns how many they are. */
    int wake() {
        branches.forEach(Branch::wakeSync);
        return branches.size();
    }
}
