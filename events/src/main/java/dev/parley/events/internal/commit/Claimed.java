package dev.parley.events.internal.commit;

import org.jspecify.annotations.Nullable;

/**
 * Waiters that one step claims under a lock and answers after it. All are claimed before any hears, so that none can
 * make a second event ready for a waiter that prefers this one.
 *
 * <p>They are in no queue, and form a ring through their forward links, which is known by its last branch. That takes
 * no memory, so a full heap cannot leave one claimed and unanswered.
 */
@SuppressWarnings("NullAway") // Each branch of a ring has a forward link.
public final class Claimed {
    private Claimed() {}

    /** Adds a claimed branch, and gives the ring. */
    public static Branch add(@Nullable Branch last, Branch branch) {
        branch.next = last == null ? branch : last.next;
        if (last != null) {
            last.next = branch;
        }
        return branch;
    }

    /** Publishes the result that each holds, and counts them. It comes before any wake-up, since they spin. */
    public static int publish(@Nullable Branch last) {
        int count = 0;
        for (Branch branch = last; branch != null && (count == 0 || branch != last); count++) {
            branch = branch.next;
            branch.publish(branch.value);
        }
        return count;
    }

    /** Wakes the threads and then the async syncs, whose wraps may be slow. */
    public static void wake(@Nullable Branch last) {
        if (last != null) {
            wakeSome(wakeSome(last, false), true);
        }
    }

    /** Gives the ring of those that it has passed over. */
    private static @Nullable Branch wakeSome(@Nullable Branch last, boolean turnsToo) {
        Branch passedOver = null;
        Branch branch = last == null ? null : last.next;
        while (branch != null) {
            Branch next = branch == last ? null : branch.next;
            branch.next = null;
            if (turnsToo || !branch.isAsync()) {
                branch.wakeSync();
            } else {
                passedOver = add(passedOver, branch);
            }
            branch = next;
        }
        return passedOver;
    }
}
