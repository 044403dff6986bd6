package dev.parley.limit;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;

/**
 * The counts that callers keep outside the manager. A full manager does not hear of those who wait on its channel, so
 * their number is bounded here; and these can be read with no wait.
 *
 * <p>Invariants: a caller is counted as asking before its request is sent, and as holding until its release has been
 * sent. The two counts share a word, so their sum is exact. Every field is atomic.
 */
final class Tally {
    private static final long ONE_ASKING = 1L << Integer.SIZE;

    final LongAdder rejected = new LongAdder();
    final LongAdder evicted = new LongAdder();
    final LongAdder reclaimed = new LongAdder();

    private final LongAdder admitted = new LongAdder();
    private final AtomicLong present = new AtomicLong();
    private final int maxWaiting;
    private volatile int limit;

    Tally(int limit, int maxWaiting) {
        this.limit = limit;
        this.maxWaiting = maxWaiting;
    }

    int limit() {
        return limit;
    }

    void resize(int places) {
        limit = places;
    }

    /** Counts one more as asking, unless too many would then be left without a place. */
    boolean ask() {
        return askWithin(maxWaiting);
    }

    /** Counts one more as holding, if there is a place that nobody holds or has asked for. */
    boolean walkIn() {
        boolean free = askWithin(0);
        if (free) {
            enter();
        }
        return free;
    }

    boolean hasFreePlace() {
        return unplaced(present.get()) < 0;
    }

    void stopAsking() {
        present.addAndGet(-ONE_ASKING);
    }

    void enter() {
        present.addAndGet(1 - ONE_ASKING);
        admitted.increment();
    }

    void leave() {
        present.decrementAndGet();
    }

    Stats stats() {
        long now = present.get();
        int waiting = Math.min(asking(now), maxWaiting);
        return new Stats(limit, holding(now), waiting, admitted.sum(), rejected.sum(), evicted.sum(), reclaimed.sum());
    }

    private boolean askWithin(int bound) {
        for (long now = present.get(); unplaced(now) < bound; now = present.get()) {
            if (present.compareAndSet(now, now + ONE_ASKING)) {
                return true;
            }
        }
        return false;
    }

    /** Gives how many are asking beyond the places that are not held; it is negative if some are to spare. */
    private int unplaced(long word) {
        return asking(word) - Math.max(0, limit - holding(word));
    }

    private static int asking(long word) {
        return (int) (word >>> Integer.SIZE);
    }

    private static int holding(long word) {
        return (int) word;
    }
}
