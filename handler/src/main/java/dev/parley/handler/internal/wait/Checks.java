package dev.parley.handler.internal.wait;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Argument checks whose errors name the operation. */
public final class Checks {
    private Checks() {}

    /** Returns the value, or refuses a null. */
    public static <T> T notNull(@Nullable T value, String operation, String what) {
        if (value == null) {
            throw new NullPointerException(operation + ": the " + what + " must not be null");
        }
        return value;
    }

    /** Converts to nanoseconds: zero for a negative duration, and {@link Wait#FOREVER} for a huge one. */
    public static long nanos(Duration duration, String operation) {
        return Math.max(0, TimeUnit.NANOSECONDS.convert(notNull(duration, operation, "duration")));
    }
}
