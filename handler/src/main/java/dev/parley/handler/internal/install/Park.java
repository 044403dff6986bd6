package dev.parley.handler.internal.install;

import dev.parley.handler.Cancel;
import dev.parley.handler.CannotSuspendException;
import dev.parley.handler.host.Waiting;
import dev.parley.handler.internal.wait.Checks;
import dev.parley.handler.internal.wait.Failures;
import dev.parley.handler.internal.wait.ThreadRecord;
import dev.parley.handler.internal.wait.Wait;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * One wait's passage through a handler, which is trusted with nothing but the timing.
 *
 * <p>Invariants: whatever the handler does, the wait is settled when {@link #await} ends, and if it was resumed nothing
 * is thrown. A wake-up is stored only while the wait is unsettled, and the store is emptied after it settles; both
 * under the monitor, so each fires once.
 */
final class Park implements Waiting {
    private final ThreadRecord record;
    private final Installation host;
    private final Wait wait;

    /** Guarded by the monitor. */
    private @Nullable List<Runnable> wakes;

    /** Confined to the waiting thread. */
    private boolean bypassed;

    Park(ThreadRecord record, Installation host, Wait wait) {
        this.record = record;
        this.host = host;
        this.wait = wait;
    }

    @Override
    public boolean ready() {
        return wait.isSettled();
    }

    @Override
    public void onResume(Runnable wake) {
        Checks.notNull(wake, "onResume", "wake-up");
        synchronized (this) {
            if (!ready()) {
                if (wakes == null) {
                    wakes = new ArrayList<>(1);
                }
                wakes.add(wake);
                return;
            }
        }
        wake.run();
    }

    @Override
    public String operation() {
        return wait.operation();
    }

    @Override
    public boolean external() {
        return wait.external();
    }

    @Override
    public String toString() {
        return operation();
    }

    /** Drops a wake-up that is no longer wanted. */
    synchronized void forget(Runnable wake) {
        if (wakes != null) {
            wakes.remove(wake);
        }
    }

    ThreadRecord record() {
        return record;
    }

    /** Cancels the wait for good, because its installation is closing. */
    void revoke() {
        if (record.coroutine() != null) {
            record.unwind();
        }
        wait.cancel();
    }

    void await(boolean interruptible, long nanos) {
        Cancel timer = null;
        try {
            if (!host.handler().canPark()) {
                throw new CannotSuspendException(operation(), host.refusal());
            }
            if (!host.accept(this)) {
                revoke();
                withdraw();
            } else if (wait.watch(this::fire)) {
                timer = nanos == Wait.FOREVER ? null : host.environment().schedule(nanos, wait::timeOut);
                park(interruptible);
            }
        } catch (Throwable failure) {
            giveUp(failure);
        } finally {
            // If the wait was sat out past the handler, its settler woke the thread and not the handler.
            if (bypassed) {
                fire();
            }
            host.release(this);
            if (timer != null) {
                Failures.runReporting(timer::tryCancel);
            }
        }
    }

    private void park(boolean interruptible) {
        boolean interrupted = false;
        try {
            while (!ready()) {
                if (interrupted ? Thread.interrupted() : record.interrupts().takeForPark()) {
                    interrupted = true;
                    if (interruptible && wait.interrupt()) {
                        return;
                    }
                }
                try {
                    host.handler().park(this, wait::cancel);
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                    continue;
                }
                if (withdraw()) {
                    throw new ReturnedEarly(operation());
                }
            }
        } finally {
            if (interrupted) {
                record.interrupts().restoreAfterPark();
            }
        }
    }

    private void giveUp(Throwable failure) {
        boolean ours = failure instanceof CancellationException || failure instanceof CannotSuspendException;
        withdraw();
        if (!wait.isCancelled()) {
            if (!ours) {
                Failures.report(failure);
            }
        } else if (failure instanceof CannotSuspendException || failure instanceof ReturnedEarly) {
            throw Failures.unchecked(failure);
        } else if (!ours) {
            throw new IllegalStateException(
                    operation() + " failed because its handler threw; nothing was sent or taken", failure);
        }
    }

    private boolean withdraw() {
        if (ready()) {
            return false;
        }
        bypassed = true;
        return record.withdraw(wait);
    }

    private void fire() {
        List<Runnable> due;
        synchronized (this) {
            due = wakes;
            wakes = null;
        }
        if (due != null) {
            due.forEach(Failures::runReporting);
        }
    }

    private static final class ReturnedEarly extends IllegalStateException {
        private static final long serialVersionUID = 1L;

        ReturnedEarly(String operation) {
            super(operation + " failed because its handler returned from park too soon; nothing was sent or taken."
                    + " Return only once Waiting.ready() is true.");
        }
    }
}
