package dev.parley.limit;

import dev.parley.limit.LimitExceededException.Reason;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;

/**
 * The running totals behind {@link Stats}, but for those that {@link Occupancy} keeps. The limiter's lock guards them.
 */
@SuppressWarnings("EnumOrdinal") // Counting in arrays needs no memory, which leaving must not.
final class Figures {
    private final long[] refusals = new long[Reason.values().length];
    private final long[] exits = new long[Exit.values().length];
    long evicted;
    long limitChanges;

    void left(Exit exit) {
        if (exit != Exit.DONE) {
            exits[exit.ordinal()]++;
        }
    }

    void refused(Reason reason) {
        refusals[reason.ordinal()]++;
    }

    Stats stats(Occupancy places, int waiting) {
        Map<Reason, Long> byReason = new EnumMap<>(Reason.class);
        for (Reason reason : EnumSet.complementOf(EnumSet.of(Reason.EVICTED))) {
            byReason.put(reason, refusals[reason.ordinal()]);
        }
        long leaked = exits[Exit.LEAKED.ordinal()];
        return new Stats(
                places.limit(),
                (int) places.taken(),
                waiting,
                places.admitted(),
                Arrays.stream(refusals).sum(),
                evicted,
                exits[Exit.RECLAIMED.ordinal()] + leaked,
                leaked,
                exits[Exit.DROPPED.ordinal()],
                limitChanges,
                places.waited(),
                places.held(),
                Collections.unmodifiableMap(byReason));
    }
}
