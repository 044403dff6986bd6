package dev.parley.limit;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What does not change in a limiter's life. A null {@code maxWait} means for ever. */
record Settings(
        String name,
        OverLimit overLimit,
        int maxWaiting,
        @Nullable Duration maxWait,
        Duration protectFor,
        boolean ownThread) {}
