package dev.parley.handler.internal.wait;

import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Blocks the calling thread past any host: it lingers, and then sleeps, running its sources meanwhile. */
final class Sleep {
    private static final long FIRST_POLL_NANOS = 10_000;
    private static final long LAST_POLL_NANOS = 1_000_000;

    private Sleep() {}

    /** Lingers, and then asks to be woken. Returns false if the wait is settled by then. */
    static boolean mustSleep(ThreadRecord self, Wait wait) {
        return !self.policy().linger(wait, 1) && wait.watch(self);
    }

    /** Returns once {@code wait} is settled. An interrupt aborts {@code interruptible}, and stays set. */
    static void block(
            ThreadRecord self, Wait wait, @Nullable Wait interruptible, long nanos, @Nullable SourceGroup sourceGroup) {
        if (!mustSleep(self, wait)) {
            return;
        }
        Thread thread = self.thread();
        SourceGroup sources = sourceGroup != null && sourceGroup.hasSources() ? sourceGroup : null;
        String name = thread.getName();
        String waitingName = wait.named() ? name + " [" + wait.operation() + "]" : null;
        if (waitingName != null) {
            thread.setName(waitingName);
        }
        try {
            sleep(self, wait, interruptible, nanos, sources);
        } finally {
            if (waitingName != null && waitingName.equals(thread.getName())) {
                thread.setName(name);
            }
        }
    }

    /** Sleeps until a wait that the thread already watches is settled. */
    static void sleep(
            ThreadRecord self, Wait wait, @Nullable Wait interruptible, long nanos, @Nullable SourceGroup sources) {
        InterruptState interrupts = self.interrupts();
        long start = nanos == Wait.FOREVER ? 0 : System.nanoTime();
        long pollNanos = FIRST_POLL_NANOS;
        boolean interrupted = false;
        try {
            while (!wait.isSettled()) {
                long left = nanos == Wait.FOREVER ? nanos : nanos - (System.nanoTime() - start);
                if (self.thread().isInterrupted()) {
                    if (interruptible != null && !interrupts.isLeftToInterrupter(interruptible)) {
                        interruptible.abort(Wait.INTERRUPTED);
                    }
                    interrupted = interrupted ? Thread.interrupted() : interrupts.take();
                } else if (left <= 0 && wait.timeOut()) {
                    return;
                } else if (sources != null) {
                    pollNanos = poll(sources, wait) > 0 ? FIRST_POLL_NANOS : Math.min(2 * pollNanos, LAST_POLL_NANOS);
                    sleepUnlessSettled(wait, Math.min(left, pollNanos));
                } else {
                    sleepUnlessSettled(wait, left);
                }
            }
        } finally {
            if (interrupted) {
                interrupts.restore();
            }
        }
    }

    static boolean isInPool() {
        return Thread.currentThread() instanceof ForkJoinWorkerThread;
    }

    /** Looks once more first, since a source may have used up the wake-up in a sleep of its own. */
    private static void sleepUnlessSettled(Wait wait, long nanos) {
        if (wait.isSettled()) {
            return;
        }

        try {
            if (isInPool()) {
                ForkJoinPool.managedBlock(new Nap(wait, nanos));
                return;
            }
        } catch (InterruptedException | RejectedExecutionException ignored) {
            // The pool is stopping, or has all the threads that it may have. The wait goes on without a stand-in.
        }
        park(wait, nanos);
    }

    private static void park(Wait wait, long nanos) {
        if (nanos == Wait.FOREVER || nanos <= 0) {
            LockSupport.park(wait);
        } else {
            LockSupport.parkNanos(wait, nanos);
        }
    }

    private static int poll(SourceGroup sources, Wait wait) {
        try {
            return sources.poll();
        } catch (Throwable failure) {
            if (wait.cancel()) {
                throw failure;
            }
            Failures.report(failure);
            return 0;
        }
    }

    /** One sleep of a pool's thread, during which the pool may run another. */
    private record Nap(Wait awaited, long nanos) implements ForkJoinPool.ManagedBlocker {
        @Override
        public boolean block() {
            park(awaited, nanos);
            return true;
        }

        @Override
        public boolean isReleasable() {
            return awaited.isSettled();
        }
    }
}
