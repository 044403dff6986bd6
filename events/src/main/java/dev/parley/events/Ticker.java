package dev.parley.events;

import dev.parley.handler.Cancel;
import dev.parley.handler.Environment;
import dev.parley.handler.Suspension;
import dev.parley.handler.internal.wait.Checks;
import dev.parley.handler.internal.wait.Recovery;
import dev.parley.handler.internal.wait.Wait;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.SequencedSet;
import org.jspecify.annotations.Nullable;

/**
 * Ticks at whole multiples of a period on the host's clock, so it does not drift. Each tick goes to one sync, the one
 * that has waited longest. A late sync gets one tick at once, and the others that were missed are skipped. A ticker
 * holds no timer while nobody waits, and needs no closing.
 */
public final class Ticker {
    // Invariants: the monitor of `ticks` guards the mutable fields. There is a timer exactly while an offer waits.
    private final Environment clock = Suspension.environment();
    private final long start = clock.nanoTime();
    private final long period;
    private final Ticks ticks = new Ticks();
    private final SequencedSet<Offer<Long>> waiting = new LinkedHashSet<>();
    private final Runnable serveWaiting = this::serveWaiting;
    private @Nullable Cancel timer;

    /** The number of the last tick that was delivered. It may be read without the monitor. */
    private volatile long delivered;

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
     * Describes a wait for the next tick. Losing a choice uses none up.
     *
     * @return an event that yields the tick's number, counted from 1, in which a gap shows ticks that were skipped or
     *     went to others
     */
    public Event<Long> event() {
        return ticks;
    }

    @Override
    public String toString() {
        return "ticker(" + Duration.ofNanos(period) + ")";
    }

    private long elapsed() {
        return clock.nanoTime() - start;
    }

    private long nanosLeft() {
        return Math.max(0, period - (elapsed() - delivered * period));
    }

    private void serveWaiting() {
        serve(null);
    }

    /** Queues the newcomer, if there is one, gives out the tick that is due, and sets the timer for the next. */
    private void serve(@Nullable Offer<Long> newcomer) {
        Offer<Long> winner = null;
        Long tick = elapsed() / period;
        try {
            synchronized (ticks) {
                if (newcomer != null) {
                    waiting.add(newcomer);
                }
                while (winner == null && tick > delivered && !waiting.isEmpty()) {
                    Offer<Long> first = waiting.removeFirst();
                    winner = first.claim() ? first : null;
                }
                delivered = winner == null ? delivered : tick;
                if (newcomer == null || winner != null) {
                    dropTimer();
                }
                if (timer == null && !waiting.isEmpty() && period != Wait.FOREVER) {
                    timer = clock.schedule(nanosLeft(), () -> Recovery.runOrRetry(serveWaiting));
                }
            }
        } finally {
            if (winner != null) {
                winner.complete(tick);
            }
        }
    }

    private void dropTimer() {
        if (timer != null) {
            timer.tryCancel();
            timer = null;
        }
    }

    private final class Ticks extends Primitive<Long> {
        @Override
        public boolean mayBeReady() {
            return elapsed() / period > delivered;
        }

        @Override
        public void offer(Offer<Long> offer) {
            if (!offer.timesOutWithin(nanosLeft())) {
                serve(offer);
            }
        }

        @Override
        public synchronized void withdraw(Offer<Long> offer) {
            waiting.remove(offer);
            if (waiting.isEmpty()) {
                dropTimer();
            }
        }

        @Override
        public String toString() {
            return Ticker.this.toString();
        }
    }
}
