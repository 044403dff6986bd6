package dev.parley.handler.internal.system;

import dev.parley.handler.Cancel;
import org.jspecify.annotations.Nullable;

/**
 * The shared threads that run whatever has nobody else to run it: the actions of timers, of the selector and of the
 * sweeper, and the turns that a borrowed thread has no budget left for.
 *
 * <p>Invariants: the class's monitor guards the static fields. Each queued job has a worker on its way to it, or else
 * the timer is looking at the queue. There are as many workers as cores, and twice as many whenever a job has stood
 * behind slow ones from one look to the next.
 */
public final class Workers {
    private static final int CORES = Runtime.getRuntime().availableProcessors();
    private static final long LOOK_MILLIS = 5;

    /** With so many jobs for each worker between two looks, a backlog is only long, and more workers would not help. */
    private static final int BRISK = 20;

    /** Nor do they help once jobs that compute have filled the cores. */
    private static final int MOST_WHILE_MOVING = 256;

    private static final Runnable LOOP = Workers::loop;
    private static final Chore GROWTH = new Chore(LOOK_MILLIS, Workers::growIfStuck);

    private static @Nullable Job first;
    private static @Nullable Job last;

    private static int queued;
    private static int queuedAtLastLook;
    private static int takenSinceLook;
    private static int idle;
    private static int workers;

    private Workers() {}

    /** Has a worker run the action. If this throws, the action will not run. */
    public static void execute(Runnable action) {
        add(new Job(action));
    }

    /** Has a worker run the action after a delay. */
    public static Cancel schedule(long delayNanos, Runnable action) {
        Job job = new Job(action);
        SharedTimer.set(job, delayNanos);
        return job;
    }

    /** Queues a job, or throws having done nothing. For the timer's thread it needs no memory. */
    static synchronized void add(Job job) {
        if (queued < idle) {
            Workers.class.notify();
        } else if (workers >= CORES || !tryStart()) {
            GROWTH.start();
        }
        if (last == null) {
            first = job;
        } else {
            last.behind = job;
        }
        last = job;
        queued++;
    }

    private static boolean tryStart() {
        try {
            SharedThreads.unstarted("parley-worker", LOOP).start();
            workers++;
            return true;
        } catch (OutOfMemoryError | StackOverflowError passing) {
            return false;
        }
    }

    private static synchronized boolean growIfStuck() {
        boolean slow = takenSinceLook < Math.min(queuedAtLastLook, BRISK * workers) && workers < MOST_WHILE_MOVING;
        boolean stuck = takenSinceLook == 0 && queuedAtLastLook > 0;
        int more = slow || stuck ? Math.min(queued, Math.max(1, workers)) : 0;
        while (more > 0 && tryStart()) {
            more--;
        }
        queuedAtLastLook = queued;
        takenSinceLook = 0;
        return first != null;
    }

    private static void loop() {
        for (Job job = take(); job != null; job = take()) {
            job.run();
        }
    }

    /** Gives null once the worker is to end. */
    @SuppressWarnings("WaitNotInLoop") // A worker that wakes to an empty queue waits again, until its time is up.
    private static synchronized @Nullable Job take() {
        long start = System.nanoTime();
        long left = SharedThreads.IDLE_MILLIS;
        while (first == null && left > 0 && idle < CORES) {
            idle++;
            try {
                Workers.class.wait(left);
            } catch (InterruptedException | OutOfMemoryError ignored) {
                // The last job left the flag set.
            }
            idle--;
            left = SharedThreads.IDLE_MILLIS - (System.nanoTime() - start) / 1_000_000;
        }
        Job job = first;
        if (job == null) {
            workers--;
            return null;
        }
        first = job.behind;
        job.behind = null;
        last = first == null ? null : last;
        queued--;
        takenSinceLook++;
        return job;
    }

    /** An action that either runs or is cancelled, and its place in the timer's heap and the workers' queue. */
    public static final class Job extends SharedTimer.Alarm implements Cancel {
        private @Nullable Job behind;

        /** Guarded by the job's monitor. */
        private @Nullable Runnable action;

        Job(Runnable action) {
            this.action = action;
        }

        @Override
        void ring() {
            add(this);
        }

        @Override
        public boolean tryCancel() {
            SharedTimer.clear(this);
            return takeAction() != null;
        }

        private void run() {
            Runnable taken = takeAction();
            Thread.interrupted();
            if (taken != null) {
                try {
                    taken.run();
                } catch (Throwable failure) {
                    SharedThreads.report(failure);
                }
            }
        }

        private synchronized @Nullable Runnable takeAction() {
            Runnable taken = action;
            action = null;
            return taken;
        }
    }
}
