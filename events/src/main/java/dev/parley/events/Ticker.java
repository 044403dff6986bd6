package dev.parley.events;

import dev.parley.handler.Environment;
import dev.parley.handler.Suspension;
import dev.parley.handler.internal.Checks;
import dev.parley.handler.internal.Wait;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Ticks at whole multiples of a period on the host's clock, so it does not drift. A late sync gets one tick at once,
 * and the others that it missed are skipped. A ticker holds no timer between syncs, and needs no closing.
 */
public final class Ticker {
    private final Environment clock = Suspension.environment();
    private final long start = clock.nanoTime();
    private final long period;

    /** The number of the last tick that was delivered. It only grows. */
    private final AtomicLong delivered = new AtomicLong();

    private final Event<Long> event = new Alarm(this, this::nanosLeft).wrap(unit -> deliver());

    private Ticker(long period) {
        this.period = period;
    }

    /**
     * Starts a ticker, whose first tick comes one period from now.
     *
     * @param period the time between ticks; positive
     * @return the ticker
     */
    public static Ticker every(Duration period) {
        long nanos = Checks.nanos(period, "Ticker.every");
        if (nanos == 0) {
            throw new IllegalArgumentException("Ticker.every: the period must be positive, not " + period);
        }
        return new Ticker(nanos);
    }

    /**
     * Describes a wait for the next tick. Losing a choice uses none up; a tick goes to every sync that is waiting for
     * it.
     *
     * @return an event that yields the tick's number, counted from 1, in which a gap shows skipped ticks
     */
    public Event<Long> event() {
        return event;
    }

    @Override
    public String toString() {
        return "ticker(" + Duration.ofNanos(period) + ")";
    }

    private long nanosLeft() {
        long last = delivered.get() * period;
        return period == Wait.FOREVER ? period : Math.max(0, period - (clock.nanoTime() - start - last));
    }

    private long deliver() {
        return delivered.accumulateAndGet((clock.nanoTime() - start) / period, Math::max);
    }
}
