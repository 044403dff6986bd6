package dev.parley.limit;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What does not change in a limiter's life. A null {@code maxWait} means for ever, and null bounds a fixed limit. */
record Settings(
        String name,
        OverLimit overLimit,
        int maxWaiting,
        @Nullable Duration maxWait,
        long protectNanos,
        @Nullable Bounds bounds,
        boolean reclaimOnThreadEnd,
        boolean ownThread) {

    /** How far an adaptive limit may move. */
    record Bounds(int min, int max) {}

    boolean isAdaptive() {
        return bounds != null;
    }

    /** Gives the nearest limit that is allowed. */
    int within(int limit) {
        return bounds == null ? limit : Math.clamp(limit, bounds.min, bounds.max);
    }
}
