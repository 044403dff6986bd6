package dev.parley.events;

import dev.parley.events.internal.commit.Branch;
import dev.parley.events.internal.commit.Claimed;
import dev.parley.handler.internal.wait.SpinLock;
import dev.parley.handler.internal.wait.StackRoom;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Guards a primitive's state together with the {@link OfferQueue}s that wait on it. Whoever changes the state also
 * serves the waiters, as it unlocks, so nobody barges and nobody retries.
 *
 * <p>It is a spin lock, and is not reentrant: hold it for a few instructions, and neither wait nor sync under it.
 */
public final class OfferLock {
    // Invariants:
    // - The lock guards every field. Whenever it is free no queue is due, and nothing is claimed.
    // - All whom one hold serves are claimed before any has its result, and all have theirs before any is woken.
    // - Lock order: this, then an event set, then the words of syncs.
    private final SpinLock lock = new SpinLock();

    private @Nullable Served firstDue;
    private @Nullable Served lastDue;
    private @Nullable Branch claimed;

    /** A queue, as its lock sees it. */
    abstract static class Served {
        private @Nullable Served nextDue;

        /** Serves the first live waiter, and returns false if none can be served. */
        abstract boolean serveOne();
    }

    /** Makes a lock. */
    public OfferLock() {}

    /** Makes a change under the lock, and serves the queues that it signals. */
    public void run(Runnable change) {
        call(() -> {
            change.run();
            return this;
        });
    }

    /** Does the same, and gives what the change yields. */
    public <R> R call(Supplier<R> change) {
        StackRoom.require();
        lock();
        try {
            return change.get();
        } finally {
            unlock();
        }
    }

    /**
     * Throws {@link StackOverflowError} unless the stack has room for a hold. {@link #run} and {@link #call} ask this.
     */
    public static void requireStackRoom() {
        StackRoom.require();
    }

    /** Takes the lock, for a caller that must not allocate. Call {@link #unlock} in a {@code finally} block. */
    public void lock() {
        lock.lock();
    }

    /**
     * Claims the waiters of each queue that has been signalled, and performs their operations. The caller holds the
     * lock. Unlocking does this too.
     *
     * @return how many syncs it has committed; they hear of that once the lock is free
     */
    public int serve() {
        int served = 0;
        for (Served queue = firstDue; queue != null; queue = firstDue) {
            if (queue.serveOne()) {
                served++;
            } else {
                firstDue = queue.nextDue;
                queue.nextDue = null;
                lastDue = firstDue == null ? null : lastDue;
            }
        }
        return served;
    }

    /** Serves the waiters, releases the lock, and then completes their syncs, which may run their wraps. */
    public void unlock() {
        requireHeld("unlock");
        try {
            serve();
        } finally {
            Branch all = claimed;
            if (all != null) {
                claimed = null;
            }
            lock.unlock();
            Claimed.publish(all);
            Claimed.wake(all);
        }
    }

    void requireHeld(String operation) {
        if (!lock.isLocked()) {
            throw new IllegalStateException(operation + " found the OfferLock free. Do that within its run or call.");
        }
    }

    void makeDue(Served queue) {
        if (queue.nextDue != null || lastDue == queue) {
            return;
        }
        if (lastDue == null) {
            firstDue = queue;
        } else {
            lastDue.nextDue = queue;
        }
        lastDue = queue;
    }

    void completeLater(Branch branch, Object result) {
        branch.value = result;
        claimed = Claimed.add(claimed, branch);
    }
}
