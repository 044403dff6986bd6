package dev.parley.handler.internal.system;

import java.util.function.BooleanSupplier;

/**
 * A step of Parley's own that the timer repeats for as long as it says that there is more to do. Whoever adds work
 * calls {@link #start} afterwards. A full heap costs it one round.
 */
public final class Chore extends SharedTimer.Alarm {
    private final long periodNanos;
    private final BooleanSupplier step;

    /** Is set only while a step that has not begun is sure to come. It spares most callers the timer's monitor. */
    private volatile boolean coming;

    /** Makes a chore whose step returns whether there is more to do. */
    public Chore(long periodMillis, BooleanSupplier step) {
        this.periodNanos = periodMillis * 1_000_000;
        this.step = step;
    }

    /** Makes sure that the step will run. */
    public void start() {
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
