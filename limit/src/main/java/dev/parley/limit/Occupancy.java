package dev.parley.limit;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The one count of a limiter's places. The totals that every request changes are here too, so that they pass from core
 * to core together. The limiter's lock guards it.
 */
final class Occupancy {
    private static final long NANOS_PER_SECOND = 1_000_000_000;

    private final Settings settings;

    /** Under kill-old, the holders that have not been evicted, oldest first. */
    private final Ring<Request> evictable = new Ring<>(0L);

    private int limit;
    private long taken;

    /** How many of those taken belong to evicted holders. */
    private long leaving;

    /** Whether the holder came in above the limit, and so stays alone even if that grows. */
    private boolean alone;

    private long admitted;

    // A thousand busy places would overflow a count of nanoseconds within four months, so each spills into seconds.
    private long waitedNanos;
    private long heldNanos;
    private long waitedSeconds;
    private long heldSeconds;

    Occupancy(Settings settings, int limit) {
        this.settings = settings;
        this.limit = limit;
    }

    int limit() {
        return limit;
    }

    void resize(int places) {
        limit = places;
    }

    long taken() {
        return taken;
    }

    boolean isFull() {
        return taken >= limit || alone;
    }

    boolean fits(Request request) {
        return (taken + request.terms.weight() <= limit && !alone) || (taken == 0 && settings.isAdaptive());
    }

    /** A limit of zero is a pause, which a plain request may wait out. */
    boolean canNeverFit(Terms terms) {
        return terms.weight() > Math.max(1, limit) && !settings.isAdaptive();
    }

    void take(Request request) {
        taken += request.terms.weight();
        alone = taken > limit;
    }

    void entered(Request holder, long nanosWaited) {
        admitted++;
        waitedNanos += nanosWaited;
        if (waitedNanos > Long.MAX_VALUE / 2) {
            waitedSeconds += waitedNanos / NANOS_PER_SECOND;
            waitedNanos %= NANOS_PER_SECOND;
        }
        if (settings.overLimit() == OverLimit.KILL_OLD) {
            evictable.add(holder.byAge);
        }
    }

    void left(long nanosHeld) {
        heldNanos += nanosHeld;
        if (heldNanos > Long.MAX_VALUE / 2) {
            heldSeconds += heldNanos / NANOS_PER_SECOND;
            heldNanos %= NANOS_PER_SECOND;
        }
    }

    long admitted() {
        return admitted;
    }

    Duration waited() {
        return Duration.ofSeconds(waitedSeconds, waitedNanos);
    }

    Duration held() {
        return Duration.ofSeconds(heldSeconds, heldNanos);
    }

    /** Gives the holder to evict next, if those evicted so far leave too little room for so many waiting places. */
    @Nullable
    Request victimFor(long wanted) {
        return wanted > 0 && limit > 0 && (alone || taken - leaving + wanted > limit) ? evictable.first() : null;
    }

    void evict(Request holder) {
        holder.evicted = true;
        holder.byAge.remove();
        leaving += holder.terms.weight();
    }

    void giveBack(Request request) {
        taken -= request.terms.weight();
        alone = false;
        leaving -= request.evicted ? request.terms.weight() : 0;
        request.byAge.remove();
    }
}
