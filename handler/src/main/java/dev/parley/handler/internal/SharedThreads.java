package dev.parley.handler.internal;

import dev.parley.handler.Cancel;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The threads that the whole JVM shares. The timer keeps time and runs no user's code; the workers run whatever has
 * nobody else to run it. All are platform threads, so they run while every carrier is busy, and all end when idle.
 *
 * <p>Invariant: no job stays behind slow ones. There are as many workers as cores, and whenever their queue has not
 * moved between two looks, twice as many.
 */
final class SharedThreads {
    static final long IDLE_MILLIS = 500;

    private static final int CORES = Runtime.getRuntime().availableProcessors();
    private static final long LOOK_MILLIS = 5;

    private static final ScheduledThreadPoolExecutor TIMER =
            new ScheduledThreadPoolExecutor(1, factory("parley-timer"));

    private static final ThreadPoolExecutor WORKERS = new ThreadPoolExecutor(
            CORES,
            Integer.MAX_VALUE,
            IDLE_MILLIS,
            TimeUnit.MILLISECONDS,
            new LinkedBlockingQueue<>(),
            factory("parley-worker"));

    private static final Chore GROWTH = new Chore(
            LOOK_MILLIS, SharedThreads::growIfStuck, () -> !WORKERS.getQueue().isEmpty());

    /** The job that was first in the queue at the last look. Confined to the timer. */
    private static @Nullable Runnable lastHead;

    static {
        TIMER.setRemoveOnCancelPolicy(true);
        TIMER.setKeepAliveTime(IDLE_MILLIS, TimeUnit.MILLISECONDS);
        TIMER.allowCoreThreadTimeOut(true);
        WORKERS.allowCoreThreadTimeOut(true);
    }

    private SharedThreads() {}

    /** Makes sure that this class is loaded. It starts no thread. */
    static void load() {}

    /** Has a worker run the action. If this throws, the action will not run. */
    static void execute(Runnable action) {
        Once job = new Once(action);
        try {
            WORKERS.execute(job);
            GROWTH.start();
        } catch (Throwable failure) {
            if (job.tryCancel()) {
                throw failure;
            }
        }
    }

    /** Has a worker run the action after a delay. */
    static Cancel schedule(long delayNanos, Runnable action) {
        Once job = new Once(action);
        Future<?> due = TIMER.schedule(() -> executeSurely(job), delayNanos, TimeUnit.NANOSECONDS);
        return () -> {
            boolean inTime = job.tryCancel();
            due.cancel(false);
            return inTime;
        };
    }

    /** Does what {@link #execute} does for a shared thread, which has nobody to throw at: it tries until it can. */
    static void executeSurely(Runnable action) {
        while (true) {
            try {
                execute(action);
                return;
            } catch (OutOfMemoryError passing) {
                Recovery.pause();
            }
        }
    }

    /** Has the timer itself run a chore, until that throws. */
    @SuppressWarnings("FutureReturnValueIgnored") // It ends itself.
    static void repeat(Chore chore, long periodMillis) {
        TIMER.scheduleWithFixedDelay(chore, periodMillis, periodMillis, TimeUnit.MILLISECONDS);
    }

    /** Makes threads that take no thread-local, class loader, group or priority from whoever happens to start them. */
    static ThreadFactory factory(String name) {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        return Thread.ofPlatform()
                .name(name)
                .group(root)
                .priority(Thread.NORM_PRIORITY)
                .daemon()
                .inheritInheritableThreadLocals(false)
                .factory();
    }

    private static void growIfStuck() {
        Runnable head = WORKERS.getQueue().peek();
        if (head == null && WORKERS.getCorePoolSize() > CORES) {
            WORKERS.setCorePoolSize(CORES);
        } else if (head != null && head == lastHead) {
            WORKERS.setCorePoolSize(Math.max(CORES, 2 * WORKERS.getPoolSize()));
            WORKERS.prestartCoreThread();
        }
        lastHead = head;
    }

    /** An action that either runs or is cancelled. {@code Future.cancel} cannot say which came first. */
    private static final class Once implements Runnable, Cancel {
        /** Guarded by the monitor. */
        private @Nullable Runnable action;

        Once(Runnable action) {
            this.action = action;
        }

        @Override
        public void run() {
            Runnable taken = take();
            if (taken != null) {
                Failures.runReporting(taken);
            }
        }

        @Override
        public boolean tryCancel() {
            return take() != null;
        }

        private synchronized @Nullable Runnable take() {
            Runnable taken = action;
            action = null;
            return taken;
        }
    }
}
