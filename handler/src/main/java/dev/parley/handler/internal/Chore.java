package dev.parley.handler.internal;

import java.util.function.BooleanSupplier;

/**
 * A step of Parley's own that the timer repeats for as long as it says that there is more to do. Whoever adds work calls
 * {@link #start} afterwards. A full heap costs it one round.
 */
final class Chore extends SharedTimer.Alarm {
    private final long periodNanos;
    private final BooleanSupplier step;

    /** Is set only while a step that has not begun is sure to come. It spares most callers the timer's monitor. */
    private volatile boolean coming;

    Chore(long periodMillis, BooleanSupplier step) {
        this.periodNanos = periodMillis * 1_000_000;
        this.step = step;
    }

    void start() {
        if (!coming) {
            synchronized (this) {
                SharedTimer.set(this, periodNanos);
                coming = true;
            }
        }
    }

    @Override
    void ring() {
        synchronized (this) {
            coming = false;
        }
        boolean more = true;
        try {
            more = step.getAsBoolean();
        } finally {
            if (more) {
                start();
            }
        }
    }
}
