package dev.parley.handler.internal.system;

import dev.parley.handler.Cancel;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Notices, from the timer thread, threads that have ended and objects that are unreachable. Joining would cost a thread
 * for each, and on JDK 21 a virtual thread that joins a platform thread pins its carrier.
 *
 * <p>Invariant: whoever removes a watch from its set decides whether it fires.
 */
public final class DeathSweeper {
    private static final long PERIOD_MILLIS = 50;
    private static final Set<DeathSweeper> WATCHES = ConcurrentHashMap.newKeySet();
    private static final Set<Phantom> PHANTOMS = ConcurrentHashMap.newKeySet();
    private static final ReferenceQueue<Object> UNREACHABLE = new ReferenceQueue<>();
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

    /** Has a worker run the action soon after the collector has found the object unreachable. */
    public static Cancel whenUnreachable(Object object, Runnable action) {
        Phantom watch = new Phantom(object, action);
        try {
            PHANTOMS.add(watch);
        } finally {
            Reference.reachabilityFence(object);
        }
        SWEEPS.start();
        return watch;
    }

    @SuppressWarnings("ModifyCollectionInEnhancedForLoop") // The set is concurrent.
    private static boolean sweep() {
        for (DeathSweeper watch : WATCHES) {
            if (watch.thread.getState() == Thread.State.TERMINATED && WATCHES.remove(watch)) {
                Workers.add(watch.job);
            }
        }
        while (UNREACHABLE.poll() instanceof Phantom watch) {
            if (PHANTOMS.remove(watch)) {
                Workers.add(watch.job);
            }
        }
        return !WATCHES.isEmpty() || !PHANTOMS.isEmpty();
    }

    private static final class Phantom extends PhantomReference<Object> implements Cancel {
        private final Workers.Job job;

        Phantom(Object object, Runnable action) {
            super(object, UNREACHABLE);
            this.job = new Workers.Job(action);
        }

        @Override
        public boolean tryCancel() {
            return PHANTOMS.remove(this);
        }
    }
}
