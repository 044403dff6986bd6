package dev.parley.limit;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;

/**
 * The counts that callers keep outside the manager. A full manager does not hear of those who wait on its channel, so
 * their number is bounded here; and these can be read with no wait.
 *
 * <p>Invariants: a caller is counted as asking before its request is sent, and as holding until its release has been
 * sent. A spare is a place that its holder has left without telling the manager, which goes on counting it as taken;
 * spares are left and taken only while nobody is asking, and never once that is forbidden. All these share a word, so
 * their sums are exact. Every field is atomic.
 */
final class Tally {
    private static final int BITS = 28;

    /** The most that can be holding and asking at once, whatever the settings. */
    private static final int MAX_PRESENT = (1 << BITS) - 1;

    private static final int MAX_SPARES = 127;
    private static final long ONE_ASKING = 1L << BITS;
    private static final long ONE_SPARE = ONE_ASKING << BITS;
    private static final long NO_MORE_SPARES = Long.MIN_VALUE;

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

    /** Turns a holder's place into a spare, unless somebody is asking for it. */
    boolean leaveSpare() {
        for (long now = present.get(); maySpare(now) && spares(now) < MAX_SPARES; now = present.get()) {
            if (present.compareAndSet(now, now - 1 + ONE_SPARE)) {
                return true;
            }
        }
        return false;
    }

    /** Counts one more as holding a spare, unless somebody is asking or a shrink has done away with the place. */
    boolean takeSpare() {
        for (long now = present.get(); spares(now) > 0 && maySpare(now) && holding(now) < limit; now = present.get()) {
            if (present.compareAndSet(now, now + 1 - ONE_SPARE)) {
                admitted.increment();
                return true;
            }
        }
        return false;
    }

    /** Makes every place pass through the manager from now on. */
    void forbidSpares() {
        present.updateAndGet(now -> now | NO_MORE_SPARES);
    }

    boolean hasSpares() {
        return spares(present.get()) > 0;
    }

    /** Gives the spares back to the manager, and returns how many they were. */
    int sweepSpares() {
        return spares(present.getAndUpdate(now -> now - spares(now) * ONE_SPARE));
    }

    Stats stats() {
        long now = present.get();
        int waiting = Math.min(asking(now), maxWaiting);
        return new Stats(limit, holding(now), waiting, admitted.sum(), rejected.sum(), evicted.sum(), reclaimed.sum());
    }

    private boolean askWithin(int bound) {
        for (long now = present.get();
                unplaced(now) < bound && asking(now) + holding(now) < MAX_PRESENT;
                now = present.get()) {
            if (present.compareAndSet(now, now + ONE_ASKING)) {
                return true;
            }
        }
        return false;
    }

    /** Gives how many are asking beyond the places that are not held; it is negative if some are left over. */
    private int unplaced(long word) {
        return asking(word) - Math.max(0, limit - holding(word));
    }

    private static boolean maySpare(long word) {
        return (word & NO_MORE_SPARES) == 0 && asking(word) == 0;
    }

    private static int asking(long word) {
        return (int) (word >> BITS) & MAX_PRESENT;
    }

    private static int holding(long word) {
        return (int) word & MAX_PRESENT;
    }

    private static int spares(long word) {
        return (int) (word >> (2 * BITS)) & MAX_SPARES;
    }
}
