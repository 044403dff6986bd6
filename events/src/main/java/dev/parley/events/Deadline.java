package dev.parley.events;

import dev.parley.events.internal.primitive.Timeout;
import dev.parley.handler.Environment;
import dev.parley.handler.Suspension;
import dev.parley.handler.internal.wait.Checks;
import dev.parley.handler.internal.wait.Wait;
import java.time.Duration;

/**
 * A fixed moment on the host's clock. Unlike {@link Event#timeout}, which starts afresh at each sync, one deadline can
 * bound a whole loop of them. Immutable.
 */
public final class Deadline {
    private final Environment clock = Suspension.environment();
    private final long start = clock.nanoTime();
    private final long nanos;

    private Deadline(long nanos) {
        this.nanos = nanos;
    }

    /**
     * Sets a deadline.
     *
     * @param duration how long from now; zero or less has passed already, and a huge one never does
     * @return the deadline
     */
    public static Deadline after(Duration duration) {
        return new Deadline(Checks.nanos(duration, "Deadline.after"));
    }

    /** {@return an event that is ready from the deadline on} */
    public Event<Unit> event() {
        return new Timeout("deadline", nanos, all -> nanosLeft());
    }

    /** {@return the time until the deadline, or zero once it has passed} */
    public Duration remaining() {
        return Duration.ofNanos(nanosLeft());
    }

    /** {@return whether the time is up} */
    public boolean hasPassed() {
        return nanosLeft() == 0;
    }

    @Override
    public String toString() {
        return "deadline(" + Duration.ofNanos(nanos) + ")";
    }

    private long nanosLeft() {
        return nanos == Wait.FOREVER ? nanos : Math.max(0, nanos - (clock.nanoTime() - start));
    }
}
