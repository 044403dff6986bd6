package dev.parley.handler.internal;

import java.util.function.BooleanSupplier;

/**
 * A step of Parley's own that the timer repeats while there is work for it. An error costs it one round.
 *
 * <p>Invariant: whoever adds work then calls {@link #start}, which reads {@code running}; a round clears that, and then
 * looks for work. So one of them keeps the chore going.
 */
final class Chore implements Runnable {
    /** Ends the repeats. It is made beforehand, since the heap may be full by then. */
    private static final RuntimeException DONE = new Done();

    private final long periodMillis;
    private final Runnable step;
    private final BooleanSupplier hasWork;

    /** Written under the monitor. */
    private volatile boolean running;

    Chore(long periodMillis, Runnable step, BooleanSupplier hasWork) {
        this.periodMillis = periodMillis;
        this.step = step;
        this.hasWork = hasWork;
    }

    void start() {
        if (!running) {
            synchronized (this) {
                if (!running) {
                    SharedThreads.repeat(this, periodMillis);
                    running = true;
                }
            }
        }
    }

    @Override
    public void run() {
        try {
            step.run();
        } catch (Throwable failure) {
            if (!Recovery.isPassing(failure)) {
                Failures.report(failure);
            }
        }
        synchronized (this) {
            running = false;
            running = hasWork.getAsBoolean();
            if (!running) {
                throw DONE;
            }
        }
    }

    /** Has no stack trace, which would keep the classes of whoever came first. */
    private static final class Done extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Done() {
            super(null, null, false, false);
        }
    }
}
