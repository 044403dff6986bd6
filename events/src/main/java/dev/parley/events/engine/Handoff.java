package dev.parley.events.engine;

import dev.parley.handler.internal.SystemEnvironment;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Passes work that holds a value to a user's executor, and sees that it runs. If the executor refuses it, it runs in the
 * caller. An executor may also drop it unseen, so once somebody has tried to end its future, it waits in the queue for
 * only half a second more, and then runs on a shared thread.
 *
 * <p>Invariants: the monitor guards the fields. It has one piece of work at a time, which runs where it is taken.
 */
final class Handoff implements Executor {
    private static final long GRACE_NANOS = 500_000_000;

    private final Executor executor;
    private @Nullable Runnable queued;
    private boolean hurried;

    Handoff(Executor executor) {
        this.executor = executor;
    }

    @Override
    public void execute(Runnable work) {
        try {
            synchronized (this) {
                queued = work;
                limitWait();
            }
            executor.execute(this::runQueued);
        } catch (Throwable refused) {
            runQueued();
        }
    }

    synchronized void hurry() {
        if (!hurried) {
            hurried = true;
            limitWait();
        }
    }

    private void limitWait() {
        if (hurried && queued != null) {
            SystemEnvironment.INSTANCE.schedule(GRACE_NANOS, this::runQueued);
        }
    }

    private void runQueued() {
        Runnable work;
        synchronized (this) {
            work = queued;
            queued = null;
        }
        if (work != null) {
            work.run();
        }
    }
}
