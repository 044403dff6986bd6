package dev.parley.handler.internal;

import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Blocks one thread that has no host: lingers, then sleeps, running the thread's sources meanwhile.
 *
 * <p>Invariant: an interrupt is never lost. It is set aside while the thread must sleep on, and put back at the end.
 */
abstract sealed class DefaultHandler extends WaitingPolicy implements Runnable permits ThreadRecord {
    private static final long FIRST_POLL_NANOS = 10_000;
    private static final long LAST_POLL_NANOS = 1_000_000;

    final Thread thread;

    /** Counted by the thread itself: up before it clears its flag, and down after it sets it again. */
    private volatile int interruptsSetAside;

    /** A wait that an interrupter is about to abort itself. Written by it, before it sets the flag and after. */
    private volatile @Nullable Wait leftToInterrupter;

    DefaultHandler(Thread thread) {
        super(thread);
        this.thread = thread;
    }

    /** Wakes the thread. */
    @Override
    public final void run() {
        LockSupport.unpark(thread);
    }

    /** Keeps the thread from aborting that wait first, and so waking its host after the interrupter has moved on. */
    void leaveToInterrupter(@Nullable Wait wait) {
        leftToInterrupter = wait;
    }

    /** Tells whether the thread is interrupted, even if it has set that aside for now. */
    public final boolean isInterrupted() {
        // The flag moves both ways, so one look at each could miss it.
        return thread.isInterrupted() || interruptsSetAside > 0 || thread.isInterrupted();
    }

    /** Clears the flag and returns whether it was set, in which case {@link #restoreFlag} must follow. */
    @SuppressWarnings("NonAtomicVolatileUpdate")
    final boolean setFlagAside() {
        if (!thread.isInterrupted()) {
            return false;
        }
        interruptsSetAside++;
        return Thread.interrupted();
    }

    @SuppressWarnings("NonAtomicVolatileUpdate")
    final void restoreFlag() {
        thread.interrupt();
        interruptsSetAside--;
    }

    /** Lingers, and then asks to be woken. Returns false if the wait is settled by then. */
    final boolean mustSleep(Wait wait) {
        return !linger(wait, 1) && wait.watch(this);
    }

    /** Returns once {@code wait} is settled. An interrupt aborts {@code interruptible}, and stays set. */
    final void block(Wait wait, @Nullable Wait interruptible, long nanos, @Nullable Family family) {
        if (!mustSleep(wait)) {
            return;
        }
        Family sources = family != null && family.hasSources() ? family : null;
        String name = thread.getName();
        String waitingName = wait.named() ? name + " [" + wait.operation() + "]" : null;
        if (waitingName != null) {
            thread.setName(waitingName);
        }
        try {
            sleep(wait, interruptible, nanos, sources);
        } finally {
            if (waitingName != null && waitingName.equals(thread.getName())) {
                thread.setName(name);
            }
        }
    }

    /** Sleeps until a wait that the thread already watches is settled. */
    final void sleep(Wait wait, @Nullable Wait interruptible, long nanos, @Nullable Family sources) {
        long start = nanos == Wait.FOREVER ? 0 : System.nanoTime();
        long pollNanos = FIRST_POLL_NANOS;
        boolean interrupted = false;
        try {
            while (!wait.isSettled()) {
                long left = nanos == Wait.FOREVER ? nanos : nanos - (System.nanoTime() - start);
                if (thread.isInterrupted()) {
                    if (interruptible != null && interruptible != leftToInterrupter) {
                        interruptible.abort(Wait.INTERRUPTED);
                    }
                    interrupted = interrupted ? Thread.interrupted() : setFlagAside();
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
                restoreFlag();
            }
        }
    }

    final boolean isInPool() {
        return thread instanceof ForkJoinWorkerThread;
    }

    /** Looks once more first, since a source may have used up the wake-up in a sleep of its own. */
    private void sleepUnlessSettled(Wait wait, long nanos) {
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

    private static int poll(Family sources, Wait wait) {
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
