package dev.parley.handler.internal.system;

import dev.parley.handler.Cancel;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Notices threads' deaths from the timer thread. Joining would cost a thread for each, and on JDK 21 a virtual thread
 * that joins a platform thread pins its carrier.
 *
 * <p>Invariant: whoever removes a watch from the set decides whether it fires.
 */
public final class DeathSweeper {
    private static final long PERIOD_MILLIS = 50;
    private static final Set<DeathSweeper> WATCHES = ConcurrentHashMap.newKeySet();
    private static final Chore SWEEPS = new Chore(PERIOD_MILLIS, DeathSweeper::sweep);

    private final Thread thread;
    private final Workers.Job job;

    private DeathSweeper(Thread thread, Runnable action) {
        this.thread = thread;
        this.job = new Workers.Job(action);
    }

    /** Has a worker run the action soon after the thread has ended. */
    public static Cancel watch(Thread thread, Runnable action) {
        DeathSweeper watch = new DeathSweeper(thread, action);
        WATCHES.add(watch);
        SWEEPS.start();
        return () -> WATCHES.remove(watch);
    }

    @SuppressWarnings("ModifyCollectionInEnhancedForLoop") // The set is concurrent.
    private static boolean sweep() {
        for (DeathSweeper watch : WATCHES) {
            if (watch.thread.getState() == Thread.State.TERMINATED && WATCHES.remove(watch)) {
                Workers.add(watch.job);
            }
        }
        return !WATCHES.isEmpty();
    }
}
