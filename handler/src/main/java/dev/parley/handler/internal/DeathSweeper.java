package dev.parley.handler.internal;

import dev.parley.handler.Cancel;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Notices threads' deaths from the timer thread. Joining would cost a thread for each, and on JDK 21 a virtual thread
 * that joins a platform thread pins its carrier.
 *
 * <p>Invariants: whoever removes a watch from the set decides whether it fires. A sweep is scheduled whenever the set
 * is not empty, and stops coming when it is.
 */
public final class DeathSweeper {
    private static final long PERIOD_NANOS = 50_000_000;
    private static final Set<DeathSweeper> WATCHES = ConcurrentHashMap.newKeySet();
    private static final AtomicBoolean SCHEDULED = new AtomicBoolean();

    private final Thread thread;
    private final Runnable action;

    private DeathSweeper(Thread thread, Runnable action) {
        this.thread = thread;
        this.action = action;
    }

    /** Runs the action soon after the thread has ended. */
    public static Cancel watch(Thread thread, Runnable action) {
        DeathSweeper watch = new DeathSweeper(thread, action);
        WATCHES.add(watch);
        scheduleSweep();
        return () -> WATCHES.remove(watch);
    }

    private static void scheduleSweep() {
        if (!SCHEDULED.get() && !SCHEDULED.getAndSet(true)) {
            SystemEnvironment.INSTANCE.schedule(PERIOD_NANOS, DeathSweeper::sweep);
        }
    }

    @SuppressWarnings("ModifyCollectionInEnhancedForLoop") // The set is concurrent.
    private static void sweep() {
        SCHEDULED.set(false);
        for (DeathSweeper watch : WATCHES) {
            if (watch.thread.getState() == Thread.State.TERMINATED && WATCHES.remove(watch)) {
                Failures.runReporting(watch.action);
            }
        }
        if (!WATCHES.isEmpty()) {
            scheduleSweep();
        }
    }
}
